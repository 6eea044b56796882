package io.rollcall.feature.traits;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import com.fasterxml.jackson.databind.JsonNode;
import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.engine.traits.Traits;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.Path;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

@Path("/v1/apps/{app}")
@Tag(name = "Traits")
public final class TraitsResource {
    /** For each trait, the number of users with each value. */
    public record TraitList(Map<String, Map<String, Long>> traits) {}

    private final Apps apps;
    private final QueryExecutor queries;
    private final UserTraits users;
    private final TraitCensus census;
    private final Traits traits;

    TraitsResource(Apps apps, QueryExecutor queries, UserTraits users, TraitCensus census, Traits traits) {
        this.apps = apps;
        this.queries = queries;
        this.users = users;
        this.census = census;
        this.traits = traits;
    }

    @GET
    @Path("users/{user}/traits")
    @RolesAllowed(Role.READ)
    @Operation(summary = "A user's traits")
    public Map<String, String> held(@RestPath String app, @RestPath String user) {
        return users.of(apps.get(app), UserId.parse(user));
    }

    @PATCH
    @Path("users/{user}/traits")
    @RolesAllowed(Role.WRITE)
    @Operation(summary = "Set some of a user's traits; a null removes one")
    @RequestBody(
            content =
                    @Content(
                            mediaType = APPLICATION_JSON,
                            schema = @Schema(type = SchemaType.OBJECT),
                            example = "{\"plan\": \"pro\", \"trial\": null}"))
    public Map<String, String> change(@RestPath String app, @RestPath String user, JsonNode values) {
        return users.change(apps.get(app), UserId.parse(user), values);
    }

    @DELETE
    @Path("traits/{name}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Take a trait from all users")
    @APIResponse(responseCode = "204", description = "It is gone.")
    public void delete(@RestPath String app, @RestPath String name) {
        traits.delete(apps.get(app), name);
    }

    @GET
    @Path("traits")
    @RolesAllowed(Role.READ)
    @Operation(summary = "The traits, with each value's number of users")
    public Uni<TraitList> list(@RestPath String app) {
        return queries.run(() -> new TraitList(census.of(apps.get(app))));
    }
}
