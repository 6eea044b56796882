package io.rollcall.platform.http.openapi;

import io.quarkus.arc.Unremovable;
import io.quarkus.smallrye.openapi.runtime.OpenApiConstants;
import io.quarkus.smallrye.openapi.runtime.OpenApiDocumentService;
import io.smallrye.openapi.runtime.io.Format;
import jakarta.annotation.Priority;
import jakarta.enterprise.inject.Alternative;
import jakarta.inject.Singleton;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Serves the OpenAPI document as the build wrote it. Quarkus would parse it and write it out again at every start,
 * which takes longer than all the rest of a native start, and no setting turns that off.
 */
@Alternative
@Priority(1)
@Singleton
@Unremovable
final class BuiltOpenApi extends OpenApiDocumentService {
    @SuppressWarnings("StaticAssignmentInConstructor")
    BuiltOpenApi() {
        // Quarkus makes this bean, and then looks here for a document to parse.
        OpenApiConstants.classLoader = new ClassLoader() {
            @Override
            public @Nullable InputStream getResourceAsStream(String name) {
                return null;
            }
        };
    }

    @Override
    public byte[] getDocument(String documentName, Format format) {
        String resource = OpenApiConstants.BASE_NAME + "." + format.name();
        return Uncheck.get(() -> IOUtils.resourceToByteArray(resource, BuiltOpenApi.class.getClassLoader()));
    }
}
