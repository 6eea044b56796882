package io.rollcall.feature.signin;

import io.rollcall.platform.app.Apps;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.http.body.JsonFile;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

@Path("/v1/apps/{app}/sign-in-imports")
@Tag(name = "Sign-ins")
public final class SignInImportResource {
    private final Apps apps;
    private final SignInImports imports;

    SignInImportResource(Apps apps, SignInImports imports) {
        this.apps = apps;
        this.imports = imports;
    }

    @POST
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Add users' past sign-ins, whatever makeUpDays is")
    @RequestBody(content = @Content(example = "[{\"user\": \"42\", \"days\": [\"2026-01-30\", \"2026-01-31\"]}]"))
    public SignInImports.Imported load(@RestPath String app, @JsonFile List<SignInImports.Entry> entries) {
        return imports.load(apps.get(app), entries);
    }
}
