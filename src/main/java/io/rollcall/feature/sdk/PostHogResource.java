package io.rollcall.feature.sdk;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Problem;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.http.AnyParameters;
import io.rollcall.platform.http.auth.Role;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.security.PermitAll;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.LinkedHashMap;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.security.SecurityRequirement;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** The key may be in the body, so {@link SdkIntake} checks it. */
@Path("/v1/apps/{app}/posthog")
@Produces(APPLICATION_JSON)
@Tag(name = "SDKs")
@PermitAll
@SecurityRequirement(name = "key", scopes = Role.INGEST)
public final class PostHogResource {
    private static final String KEY_IN_BODY = "The key may also be the field api_key.";

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record PostHogAnswer(String status, @Nullable SdkShortfall rollcall) {}

    /** The results are by each event's uuid. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record PostHogResults(
            Map<String, PostHogResult> results, @Nullable SdkShortfall rollcall) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record PostHogResult(String result, @Nullable String details) {
        private static final PostHogResult OK = new PostHogResult("ok", null);

        /** An SDK reports a drop as an error, and a warning not at all. */
        static PostHogResult of(Fate fate) {
            return switch (fate) {
                case ACCEPTED, NOT_AN_EVENT -> OK;
                case ANONYMOUS, NO_USER, CRAWLER -> new PostHogResult("warning", fate.label());
                case REJECTED -> new PostHogResult("drop", "invalid_event");
            };
        }
    }

    private final SdkIntake intake;
    private final SdkRefusals refusals;

    PostHogResource(SdkIntake intake, SdkRefusals refusals) {
        this.intake = intake;
        this.refusals = refusals;
    }

    @POST
    @Path("i/v1/analytics/events")
    @AnyParameters
    @Operation(summary = "Record events in version 1 of PostHog's capture API")
    @RequestBody(ref = "PostHogEvents")
    public Uni<PostHogResults> events(@RestPath String app, @Context HttpServerRequest request, byte[] body) {
        return take(app, new PostHogFormat(true, request.getHeader("PostHog-Request-Timestamp")), request, body)
                .map(PostHogResource::results);
    }

    @POST
    @Path("batch")
    @AnyParameters
    @Operation(summary = "Record a batch in version 0 of PostHog's capture API", description = KEY_IN_BODY)
    @RequestBody(ref = "PostHogEvents")
    public Uni<PostHogAnswer> batch(@RestPath String app, @Context HttpServerRequest request, byte[] body) {
        return version0(app, request, body);
    }

    @POST
    @Path("i/v0/e")
    @AnyParameters
    @Operation(summary = "Record one event or many in version 0 of PostHog's capture API", description = KEY_IN_BODY)
    @RequestBody(ref = "PostHogEvents")
    public Uni<PostHogAnswer> event(@RestPath String app, @Context HttpServerRequest request, byte[] body) {
        return version0(app, request, body);
    }

    @POST
    @Path("capture")
    @AnyParameters
    @Operation(summary = "The same as i/v0/e, under its older path", description = KEY_IN_BODY)
    @RequestBody(ref = "PostHogEvents")
    public Uni<PostHogAnswer> capture(@RestPath String app, @Context HttpServerRequest request, byte[] body) {
        return version0(app, request, body);
    }

    @POST
    @Path("e")
    @AnyParameters
    @Operation(summary = "The same as i/v0/e, under the path that posthog-js has", description = KEY_IN_BODY)
    @RequestBody(ref = "PostHogEvents")
    public Uni<PostHogAnswer> fromPage(@RestPath String app, @Context HttpServerRequest request, byte[] body) {
        return version0(app, request, body);
    }

    @ServerExceptionMapper({Refusal.class, Problem.Raised.class})
    Response refuse(RuntimeException failure, RoutingContext context) {
        return refusals.answer(Vendor.POSTHOG, failure, context);
    }

    private Uni<PostHogAnswer> version0(String app, HttpServerRequest request, byte[] body) {
        return take(app, PostHogFormat.VERSION_0, request, body).map(delivery -> {
            int rejected = delivery.count(Fate.REJECTED);
            if (rejected > 0 && rejected == delivery.messages().size()) {
                throw new BadInput("No event was accepted; " + delivery.reason(Fate.REJECTED));
            }
            return new PostHogAnswer("Ok", SdkShortfall.of(delivery));
        });
    }

    private Uni<Delivery> take(String app, PostHogFormat format, HttpServerRequest request, byte[] body) {
        return intake.take(app, format, request, PostHogFormat.json(body, request.getParam("compression")));
    }

    private static PostHogResults results(Delivery delivery) {
        Map<String, PostHogResult> results =
                new LinkedHashMap<>(2 * delivery.messages().size());
        for (int i = 0; i < delivery.messages().size(); i++) {
            String uuid = delivery.messages().get(i).get(SdkField.ID);
            if (uuid != null) {
                results.putIfAbsent(uuid, PostHogResult.of(delivery.fates().get(i)));
            }
        }
        return new PostHogResults(results, SdkShortfall.of(delivery));
    }
}
