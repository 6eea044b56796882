package io.rollcall.feature.imports;

import io.rollcall.feature.imports.traits.TraitImports;
import io.rollcall.feature.imports.traits.TraitOptions;
import io.rollcall.feature.imports.traits.TraitReport;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.files.bytes.SizeLimits;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.auth.Role;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}")
@Tag(name = "Traits")
public final class TraitFileResource {
    private final Apps apps;
    private final Imports imports;
    private final TraitImports traits;

    TraitFileResource(Apps apps, Imports imports, TraitImports traits) {
        this.apps = apps;
        this.imports = imports;
        this.traits = traits;
    }

    @POST
    @Path("traits")
    @Consumes(MediaType.WILDCARD)
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Set users' traits from a file, which is read as an import is")
    @RequestBody(content = @Content(mediaType = "text/csv", example = "user,plan\n42,pro\n"))
    public TraitReport loadTraits(
            @RestPath String app,
            @RestQuery @Nullable String user,
            @Parameter(description = "The columns to take. Default: all that have few values.") @RestQuery
                    List<String> trait,
            @RestQuery @Nullable String charset,
            @RestQuery @Nullable String sheet,
            @RestQuery @Nullable String maxBadPercent,
            @RestQuery @Nullable String dryRun,
            @Parameter(description = "With dryRun, true says that the body is only the start of a file.")
                    @RestQuery
                    @Nullable
                    String cut,
            @Parameter(hidden = true) @RestHeader @Nullable Long contentLength,
            InputStream body) {
        App found = apps.get(app);
        var options = new TraitOptions(
                user,
                trait.stream().filter(column -> !column.isEmpty()).toList(),
                ImportRequest.charsetNamed(charset),
                sheet,
                ImportRequest.percent(maxBadPercent),
                Params.bool("dryRun", dryRun),
                ImportRequest.isCut(cut, dryRun));
        SizeLimits sizes = imports.sizes(contentLength);
        return imports.inTurn(() -> traits.load(found, options, body, sizes));
    }
}
