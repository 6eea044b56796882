package io.rollcall.feature.sdk;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import io.rollcall.platform.http.AnyParameters;
import jakarta.annotation.security.PermitAll;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

/** What posthog-js asks for beside sending events. The answers are the same for every app, and so need no key. */
@Path("/v1/apps/{app}/posthog")
@Produces(APPLICATION_JSON)
@Tag(name = "SDKs")
@PermitAll
public final class PostHogSetupResource {
    @GET
    @Path("array/{key}/config")
    @AnyParameters
    @Operation(summary = "The settings that posthog-js fetches at its start")
    public Map<String, Object> config(
            @RestPath String app, @Parameter(description = "The SDK's key.") @RestPath String key) {
        // Autocapture names every click alike, and Rollcall keeps nothing else of it.
        return Map.of(
                "supportedCompression", List.of("gzip", "gzip-js"),
                "hasFeatureFlags", false,
                "autocapture_opt_out", true,
                "sessionRecording", false,
                "surveys", false,
                "heatmaps", false);
    }

    @POST
    @Path("flags")
    @AnyParameters
    @Operation(summary = "Tell PostHog's SDKs that there are no feature flags")
    public Map<String, Object> flags(@RestPath String app) {
        return Map.of("flags", Map.of(), "featureFlags", Map.of(), "errorsWhileComputingFlags", false);
    }
}
