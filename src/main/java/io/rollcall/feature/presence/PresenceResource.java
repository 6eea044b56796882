package io.rollcall.feature.presence;

import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

@Path("/v1/apps/{app}/presence")
@Tag(name = "Presence")
public final class PresenceResource {
    public record Online(boolean online) {}

    public record OnlineCount(long count) {}

    private final Apps apps;
    private final Presence presence;
    private final QueryExecutor queries;

    PresenceResource(Apps apps, Presence presence, QueryExecutor queries) {
        this.apps = apps;
        this.presence = presence;
        this.queries = queries;
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "How many users are online")
    public Uni<OnlineCount> count(@RestPath String app) {
        return queries.runLive(() -> new OnlineCount(presence.count(apps.get(app))));
    }

    @GET
    @Path("{user}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "Whether a user is online")
    public Uni<Online> online(@RestPath String app, @RestPath String user) {
        UserId id = UserId.parse(user);
        return apps.recent(app).chain(found -> presence.online(found, id)).map(Online::new);
    }

    @PUT
    @Path("{user}")
    @RolesAllowed(Role.WRITE)
    @Operation(summary = "Log a user in, or send their heartbeat; also an event")
    public Uni<Online> beat(@RestPath String app, @RestPath String user) {
        UserId id = UserId.parse(user);
        return apps.recent(app).chain(found -> presence.beat(found, id)).replaceWith(new Online(true));
    }

    @DELETE
    @Path("{user}")
    @RolesAllowed(Role.WRITE)
    @Operation(summary = "Log a user out")
    public Uni<Online> leave(@RestPath String app, @RestPath String user) {
        UserId id = UserId.parse(user);
        return apps.recent(app).chain(found -> presence.leave(found, id)).replaceWith(new Online(false));
    }
}
