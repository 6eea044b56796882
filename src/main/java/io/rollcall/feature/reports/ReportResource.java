package io.rollcall.feature.reports;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.http.Answers;
import io.rollcall.platform.http.auth.Role;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/v1/apps/{app}/reports")
@Tag(name = "Analysis")
public final class ReportResource {
    record ReportList(List<ObjectNode> reports) {}

    private final Apps apps;
    private final Reports reports;

    ReportResource(Apps apps, Reports reports) {
        this.apps = apps;
        this.reports = reports;
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "List the saved views of the dashboard")
    public ReportList list(@RestPath String app) {
        return new ReportList(reports.all(apps.get(app)));
    }

    @PUT
    @Path("{name}")
    @RolesAllowed(Role.ANALYST)
    @Operation(summary = "Save a view of the dashboard under a name")
    @RequestBody(
            content =
                    @Content(
                            mediaType = APPLICATION_JSON,
                            schema = @Schema(implementation = Object.class),
                            example = "{\"view\": \"retention\", \"query\": \"period=week\"}"))
    public RestResponse<ObjectNode> save(@RestPath String app, @RestPath String name, ObjectNode view) {
        return Answers.of(reports.save(apps.get(app), name, view));
    }

    @GET
    @Path("{name}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "A report as it was saved, with its name")
    public ObjectNode get(@RestPath String app, @RestPath String name) {
        return reports.get(apps.get(app), name);
    }

    @DELETE
    @Path("{name}")
    @RolesAllowed(Role.ANALYST)
    @Operation(summary = "Delete a report")
    public void delete(@RestPath String app, @RestPath String name) {
        reports.delete(apps.get(app), name);
    }
}
