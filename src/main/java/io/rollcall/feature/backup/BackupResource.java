package io.rollcall.feature.backup;

import io.quarkus.logging.Log;
import io.rollcall.platform.http.WholeAnswer;
import io.rollcall.platform.http.auth.Role;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.InputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/v1/apps/{app}/backup")
@Tag(name = "Apps")
public final class BackupResource {
    private static final String GZIP = "application/gzip";
    private static final DateTimeFormatter FILE_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /**
     * What the restored file said of itself.
     *
     * @param backupOf the name that the app had then
     * @param exact whether Redis had every acknowledged event when the backup began
     */
    public record Restored(String name, String backupOf, Instant takenAt, boolean exact) {}

    private final Backups backups;
    private final Restores restores;

    BackupResource(Backups backups, Restores restores) {
        this.backups = backups;
        this.restores = restores;
    }

    @GET
    @RolesAllowed(Role.BACKUP)
    @Operation(
            summary = "Download the whole app as one portable file",
            description = "A failure midway breaks the connection.")
    @APIResponse(responseCode = "200", description = "The file", content = @Content(mediaType = GZIP))
    public RestResponse<StreamingOutput> backUp(@RestPath String app, @Context RoutingContext context) {
        Backups.Begun backup = backups.begin(app);
        String name = "%s-%s.rollcall.gz"
                .formatted(app, FILE_TIME.format(backup.header().takenAt()));
        StreamingOutput file = WholeAnswer.orBrokenConnection(context, out -> {
            try {
                backups.write(backup, out);
            } catch (RuntimeException e) {
                Log.warnf("The backup of app %s failed: %s", app, e.getMessage());
                throw e;
            }
        });
        return RestResponse.ResponseBuilder.ok(file, GZIP)
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"" + name + "\"")
                .header("Rollcall-Exact", backup.header().exact())
                .build();
    }

    @PUT
    @Consumes(MediaType.WILDCARD)
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Restore a backup into an app that is missing or empty")
    @RequestBody(content = @Content(mediaType = GZIP))
    public Restored restore(@RestPath String app, InputStream body) {
        Part.Header header = restores.restore(app, body);
        return new Restored(app, header.app(), header.takenAt(), header.exact());
    }
}
