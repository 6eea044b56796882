package io.rollcall.feature.sdk;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;
import static java.util.Objects.requireNonNullElse;

import io.rollcall.platform.app.App;
import io.rollcall.platform.http.AnyParameters;
import io.rollcall.platform.http.browser.IngestPaths;
import io.vertx.core.http.HttpServerRequest;
import jakarta.annotation.security.PermitAll;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

/** What Segment's and RudderStack's SDKs for pages ask for beside sending events. It tells nothing, and so needs no key. */
@Path("/v1/apps/{app}/segment")
@Produces(APPLICATION_JSON)
@Tag(name = "SDKs")
@PermitAll
public final class SegmentSetupResource {
    /** With no {@code apiHost} in these, the SDK would send its events to Segment. */
    @GET
    @Path("v1/projects/{key}/settings")
    @AnyParameters
    @Operation(summary = "The settings that analytics-next fetches at its start")
    public Map<String, Object> settings(
            @RestPath String app,
            @Parameter(description = "The SDK's key.") @RestPath String key,
            @Context HttpServerRequest request) {
        String host = requireNonNullElse(request.getHeader("X-Forwarded-Host"), String.valueOf(request.authority()));
        String apiHost =
                host + (app.equals(IngestPaths.BY_KEY) ? "" : "/v1/apps/" + App.escape(app) + "/segment") + "/v1";
        String protocol = "https".equals(request.getHeader("X-Forwarded-Proto")) ? "https" : request.scheme();
        return Map.of(
                "integrations", Map.of("Segment.io", Map.of("apiKey", key, "apiHost", apiHost, "protocol", protocol)),
                "metrics", Map.of("sampleRate", 0, "host", apiHost));
    }

    @POST
    @Path("v1/m")
    @AnyParameters
    @Operation(summary = "Drop the metrics that analytics-next reports about itself")
    public Map<String, Object> metrics(@RestPath String app) {
        return Map.of("success", true);
    }

    @GET
    @Path("sourceConfig")
    @AnyParameters
    @Operation(summary = "The settings that RudderStack's SDK fetches at its start")
    public Map<String, Object> source(@RestPath String app) {
        return Map.of(
                "source", Map.of("id", "rollcall", "enabled", true, "config", Map.of(), "destinations", List.of()));
    }
}
