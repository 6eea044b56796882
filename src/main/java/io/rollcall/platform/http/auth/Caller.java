package io.rollcall.platform.http.auth;

import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.util.function.Predicate;

/** Who sent the current request, for a route whose answer depends on that. */
@Singleton
public record Caller(Keys keys, CurrentVertxRequest request) {
    /** Tests an app's name. Call this in the resource method itself; the result can be used on any thread. */
    public Predicate<String> readableApps() {
        Key key = keys.shownBy(request.getCurrent().request());
        return key == null ? app -> keys.none() : app -> key.forApp(app).allows(Role.READ);
    }

    /** What the caller may do in an app. Call this in the resource method itself. */
    public Grant grantIn(String app) {
        HttpServerRequest current = request.getCurrent().request();
        Key key = keys.shownBy(current);
        return key != null ? key.forApp(app) : keys.none() ? Grant.withNoKeys(current) : Grant.NONE;
    }
}
