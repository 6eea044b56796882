package io.rollcall.feature.events;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import io.rollcall.engine.ingest.Durability;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.http.browser.Crawlers;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponseSchema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestPath;

@Path("/v1/apps/{app}/events")
@Tag(name = "Recording")
public final class EventsResource {
    private static final String JSON_LINES = "application/x-ndjson";

    private final Apps apps;
    private final PostedEvents events;

    EventsResource(Apps apps, PostedEvents events) {
        this.apps = apps;
        this.events = events;
    }

    @POST
    @Produces(APPLICATION_JSON)
    @RolesAllowed(Role.INGEST)
    @Operation(summary = "Record one event, an array of them, or one a line")
    @RequestBody(ref = "Events")
    @APIResponseSchema(
            value = Receipt.class,
            responseCode = "200",
            responseDescription = "The accepted events are in Redis.")
    @APIResponse(responseCode = "202", description = "They are in the journal, and will reach Redis by themselves.")
    public Uni<Receipt> record(
            @RestPath String app,
            @RestHeader("Content-Type") String type,
            @Context HttpServerRequest request,
            byte[] body) {
        boolean jsonLines = isJsonLines(type);
        return apps.recent(app)
                .chain(found -> events.take(found, body, jsonLines, Crawlers.sent(request)))
                .map(outcome -> {
                    // A RestResponse would be built and copied for every event.
                    request.response().setStatusCode(outcome.durability() == Durability.IN_REDIS ? 200 : 202);
                    return outcome.receipt();
                });
    }

    static boolean isJsonLines(String type) {
        return type.startsWith(JSON_LINES) || type.startsWith("application/jsonl");
    }
}
