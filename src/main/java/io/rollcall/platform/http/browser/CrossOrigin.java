package io.rollcall.platform.http.browser;

import static io.rollcall.platform.errors.Refusal.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.Problem;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens the ingest routes to the pages that an app lists in {@code origins}. A browser sends some requests without asking
 * first, so it is not enough to leave out the CORS headers: any other page is refused.
 */
@Singleton
public record CrossOrigin(Apps apps) {
    private static final String PREFLIGHT_SECONDS = "7200";

    /** The origin of the page that sent a request, unless that is this service's own, or there is no page. */
    public static @Nullable String foreignOrigin(HttpServerRequest request) {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        HostAndPort authority = origin == null ? null : request.authority();
        if (origin == null || authority == null) {
            return origin;
        }
        String own = authority.port() < 0 ? authority.host() : authority.host() + ":" + authority.port();
        return origin.equalsIgnoreCase("http://" + own) || origin.equalsIgnoreCase("https://" + own) ? null : origin;
    }

    public static boolean isIngest(RoutingContext context) {
        return IngestPaths.appOf(context.normalizedPath()) != null;
    }

    /** Refuses a request from a page that an app does not list. */
    public static void require(App app, HttpServerRequest request) {
        String origin = foreignOrigin(request);
        if (origin != null && !lists(app, origin)) {
            throw new Problem.Raised(403, unlisted(origin));
        }
    }

    /**
     * Lets a page read the answer of an ingest route, or says why it may not send. Where the key chooses the app, any
     * app's list will do here, and the route must then call {@link #require}.
     */
    public @Nullable Problem open(RoutingContext context, String origin) {
        String name = requireNonNull(IngestPaths.appOf(context.normalizedPath()));
        Stream<App> candidates = name.equals(IngestPaths.BY_KEY) ? apps.all().stream() : apps.cached(name).stream();
        if (candidates.noneMatch(app -> lists(app, origin))) {
            return new Problem(403, unlisted(origin));
        }
        context.response()
                .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, origin)
                // A beacon always goes with credentials. Rollcall reads no cookie.
                .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_CREDENTIALS, "true")
                .putHeader(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, "Retry-After")
                .putHeader(HttpHeaders.VARY, "Origin");
        return null;
    }

    /** Answers a browser that asks before it sends. SDKs add headers of their own, so any is allowed. */
    public static void answerPreflight(RoutingContext context) {
        String asked = context.request().getHeader(HttpHeaders.ACCESS_CONTROL_REQUEST_HEADERS);
        context.response()
                .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_METHODS, "GET, POST")
                .putHeader(
                        HttpHeaders.ACCESS_CONTROL_ALLOW_HEADERS,
                        requireNonNullElse(asked, "Authorization, Content-Type"))
                .putHeader(HttpHeaders.ACCESS_CONTROL_MAX_AGE, PREFLIGHT_SECONDS)
                .setStatusCode(204)
                .end();
    }

    private static boolean lists(App app, String origin) {
        List<String> origins = app.settings().origins();
        return origins.contains("*") || origins.contains(origin.toLowerCase(Locale.ROOT));
    }

    private static String unlisted(String origin) {
        return "A page from %s may not send events to this app; add it to the app's origins".formatted(quote(origin));
    }
}
