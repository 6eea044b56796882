package io.rollcall.feature.access;

import io.rollcall.feature.access.ip.Ip;
import io.rollcall.feature.access.lists.Verdict;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.http.AnyParameters;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}/access")
@Tag(name = "Blacklist and whitelist")
public final class AccessResource {
    private final ListCaches caches;
    private final GateClients clients;

    AccessResource(ListCaches caches, GateClients clients) {
        this.caches = caches;
        this.clients = clients;
    }

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    @RolesAllowed(Role.READ)
    @Operation(summary = "Check an address, a user or both")
    public Uni<Verdict> check(@RestPath String app, @RestQuery @Nullable String ip, @RestQuery @Nullable String user) {
        Ip address = address(ip);
        UserId id = user(user);
        if (address == null && id == null) {
            throw new BadInput("The check names nobody; give ip, user or both");
        }
        return verdict(app, address, id);
    }

    /** {@link GatePaths} brings every other method, and every path below, here. */
    @GET
    @Path("gate")
    @Produces(MediaType.WILDCARD)
    @AnyParameters
    @RolesAllowed(Role.READ)
    @Operation(summary = "Answer a proxy with 200 or 403, for any method and any path below")
    @APIResponse(responseCode = "200", description = "Allowed")
    @APIResponse(responseCode = "403", description = "Blacklisted")
    public Uni<RestResponse<Void>> gate(
            @RestPath String app,
            @RestQuery @Nullable String ip,
            @RestQuery @Nullable String user,
            @Context HttpServerRequest request) {
        Ip given = address(ip);
        Ip address = given != null ? given : clients.address(request);
        return verdict(app, address, user(user != null ? user : clients.user(request)))
                .map(verdict -> RestResponse.status(
                        verdict.allowed() ? RestResponse.Status.OK : RestResponse.Status.FORBIDDEN));
    }

    private Uni<Verdict> verdict(String app, @Nullable Ip address, @Nullable UserId user) {
        return caches.find(app).map(lists -> lists.check(address, user));
    }

    private static @Nullable Ip address(@Nullable String text) {
        return text == null || text.isBlank() ? null : Ip.parse(text.strip());
    }

    private static @Nullable UserId user(@Nullable String text) {
        return text == null || text.isBlank() ? null : UserId.parse(text);
    }
}
