package io.rollcall.feature.sdk;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import com.fasterxml.jackson.annotation.JsonInclude;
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
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.security.SecurityRequirement;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** The key may be in the body, so {@link SdkIntake} checks it. */
@Path("/v1/apps/{app}/segment")
@Tag(name = "SDKs")
@PermitAll
@SecurityRequirement(name = "key", scopes = Role.INGEST)
public final class SegmentResource {
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record SegmentAnswer(boolean success, @Nullable SdkShortfall rollcall) {}

    private final SdkIntake intake;
    private final SdkRefusals refusals;

    SegmentResource(SdkIntake intake, SdkRefusals refusals) {
        this.intake = intake;
        this.refusals = refusals;
    }

    @POST
    @Path("v1/{call}")
    @Produces(APPLICATION_JSON)
    @AnyParameters
    @Operation(
            summary = "Record events in the format of Segment's HTTP Tracking API",
            description = "The key may also be the user name of Basic authentication, or the field writeKey.")
    @RequestBody(ref = "SegmentCalls")
    public Uni<SegmentAnswer> track(
            @RestPath String app,
            @Parameter(
                            description =
                                    "batch or import; or, for one message, track, page, screen, identify, group or alias. A first letter will do.")
                    @RestPath
                    String call,
            @Context HttpServerRequest request,
            byte[] body) {
        return take(app, SegmentFormat.of(call), request, body);
    }

    @POST
    @Path("beacon/v1/batch")
    @Produces(APPLICATION_JSON)
    @AnyParameters
    @Operation(summary = "Record a batch that RudderStack's SDK sends as a page closes")
    @RequestBody(ref = "SegmentCalls")
    public Uni<SegmentAnswer> beacon(
            @RestPath String app,
            @Parameter(description = "An ingest key.") @RestQuery @Nullable String writeKey,
            @Context HttpServerRequest request,
            byte[] body) {
        return take(app, new SegmentFormat("batch", writeKey), request, body);
    }

    private Uni<SegmentAnswer> take(String app, SegmentFormat format, HttpServerRequest request, byte[] body) {
        return intake.take(app, format, request, body)
                .map(delivery -> new SegmentAnswer(true, SdkShortfall.of(delivery)));
    }

    @ServerExceptionMapper({Refusal.class, Problem.Raised.class})
    Response refuse(RuntimeException failure, RoutingContext context) {
        return refusals.answer(Vendor.SEGMENT, failure, context);
    }
}
