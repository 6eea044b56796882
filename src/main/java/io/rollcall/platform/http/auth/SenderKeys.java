package io.rollcall.platform.http.auth;

import static io.rollcall.platform.errors.Refusal.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Problem;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.http.browser.IngestPaths;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a key wherever an analytics SDK puts it: a Bearer token, the user name of Basic, or a field of the body. */
@Singleton
public record SenderKeys(Keys keys, Apps apps) {
    /** The app that a request sends to, and whether its sender is trusted with more than a web page is. */
    public record Sender(App app, boolean mayWrite) {}

    /** Whether the sender is known before its body is read. */
    public boolean admitsByHeader(HttpServerRequest request) {
        String secret = inHeader(request);
        return keys.none() || (secret != null && keys.find(secret) != null);
    }

    /**
     * Refuses the request unless its key may send events to the app. Redis is asked about an app only after that.
     *
     * @param name an app's, or {@link IngestPaths#BY_KEY}
     */
    public Uni<Sender> require(String name, HttpServerRequest request, @Nullable String inBody) {
        List<String> shown =
                Stream.of(inHeader(request), inBody).filter(Objects::nonNull).toList();
        boolean byKey = name.equals(IngestPaths.BY_KEY);
        if (keys.none()) {
            boolean mayWrite = Grant.withNoKeys(request).allows(Role.WRITE);
            return (byKey ? appNamed(shown) : apps.recent(name)).map(app -> new Sender(app, mayWrite));
        }
        Key key = shown.stream()
                .map(keys::find)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> unknown(shown));
        String chosen = byKey ? appOf(key) : name;
        Grant grant = key.forApp(chosen);
        if (!grant.allows(Role.INGEST)) {
            throw new Problem.Raised(
                    403,
                    "This key may not send events to app %s; use an ingest key for that app".formatted(quote(chosen)));
        }
        return apps.recent(chosen).map(app -> new Sender(app, grant.allows(Role.WRITE)));
    }

    private Uni<App> appNamed(List<String> shown) {
        return apps.recent(shown.isEmpty() ? App.DEFAULT : shown.get(0))
                .onFailure(Refusal.class)
                .recoverWithUni(() -> apps.recent(App.DEFAULT));
    }

    private static String appOf(Key key) {
        List<String> own = key.appsAllowing(Role.INGEST);
        if (own.size() > 1) {
            throw new BadInput(
                    "This key is for several apps; put the app in the SDK's host, or give each app its own key");
        }
        return own.isEmpty() ? App.DEFAULT : own.get(0);
    }

    private static Problem.Raised unknown(List<String> shown) {
        String cause = shown.isEmpty()
                ? "This route needs a key"
                : "The request holds no known key (the app: of a setting is no part of it)";
        return new Problem.Raised(401, cause + "; give the SDK an ingest key as its write key or project key");
    }

    private static @Nullable String inHeader(HttpServerRequest request) {
        String authorization = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (authorization == null) {
            return null;
        }
        String credentials =
                authorization.substring(authorization.indexOf(' ') + 1).strip();
        if (!authorization.regionMatches(true, 0, "Basic ", 0, "Basic ".length())) {
            return credentials;
        }
        try {
            return new String(Base64.getDecoder().decode(credentials), UTF_8).split(":", 2)[0];
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }
}
