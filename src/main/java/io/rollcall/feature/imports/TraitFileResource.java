package io.rollcall.feature.imports;

import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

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
            @Parameter(description = "The columns to take. Default: all that have few values.") @RestQuery List<String> trait,
            @RestQuery @Nullable String charset,
            @RestQuery @Nullable String sheet,
            @RestQuery @Nullable String maxBadPercent,
            @RestQuery @Nullable String dryRun,
            @Parameter(description = "With dryRun, true says that the body is only the start of a file.") @RestQuery @Nullable String cut,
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
