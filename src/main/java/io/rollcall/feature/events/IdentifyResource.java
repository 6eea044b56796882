package io.rollcall.feature.events;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import io.rollcall.engine.ingest.Durability;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.http.auth.Caller;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.http.browser.Crawlers;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.http.HttpServerRequest;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponseSchema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestPath;

@Path("/v1/apps/{app}/identify")
@Tag(name = "Recording")
public final class IdentifyResource {
    private final Apps apps;
    private final PostedLinks links;
    private final Caller caller;

    IdentifyResource(Apps apps, PostedLinks links, Caller caller) {
        this.apps = apps;
        this.links = links;
        this.caller = caller;
    }

    @POST
    @Produces(APPLICATION_JSON)
    @RolesAllowed(Role.INGEST)
    @Operation(summary = "Link an anonymous id to a user, or an array of them")
    @RequestBody(ref = "Links")
    @APIResponseSchema(
            value = PostedLinks.LinkReceipt.class,
            responseCode = "200",
            responseDescription = "The links are in Redis.")
    @APIResponse(responseCode = "202", description = "They are in the journal, and will reach Redis by themselves.")
    public Uni<PostedLinks.LinkReceipt> identify(
            @RestPath String app,
            @RestHeader("Content-Type") String type,
            @Context HttpServerRequest request,
            byte[] body) {
        if (Crawlers.sent(request)) {
            return Uni.createFrom().item(new PostedLinks.LinkReceipt(0, 0, List.of()));
        }
        boolean mayWrite = caller.grantIn(app).allows(Role.WRITE);
        IdLink.Reach reach = mayWrite ? IdLink.Reach.OR_USER : IdLink.Reach.UNLESS_USER;
        return apps.recent(app)
                .emitOn(Infrastructure.getDefaultWorkerPool())
                .map(found -> links.take(found, body, EventsResource.isJsonLines(type), reach))
                .map(taken -> {
                    request.response().setStatusCode(taken.durability() == Durability.IN_REDIS ? 200 : 202);
                    return taken.receipt();
                });
    }
}
