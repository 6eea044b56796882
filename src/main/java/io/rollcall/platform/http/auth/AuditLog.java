package io.rollcall.platform.http.auth;

import static java.util.Objects.requireNonNullElse;

import io.rollcall.platform.app.App;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Logs who asked for what a write key may not. A line names the route as it is declared, and not as it was called, so
 * no user's id is in it and erasure never has to edit a log.
 */
@Singleton
public record AuditLog(Keys keys) {
    private static final Logger LOG = Logger.getLogger("rollcall.audit");
    private static final Pattern DRY_RUN = Pattern.compile("(^|&)dryRun(=(?i:true|1)?)?(&|$)");

    /** For a request that has ended. One with no known key is left out, or anyone could fill the log. */
    public void note(String route, @Nullable String app, RoutingContext context, boolean failed) {
        HttpServerRequest request = context.request();
        Key key = keys.shownBy(request);
        if (key == null && !keys.none()) {
            return;
        }
        // A download has sent its 200 long before it fails.
        int status = context.response().getStatusCode();
        LOG.infof(
                "role=%s key=%s app=%s route=\"%s %s\" status=%s%s",
                key == null ? Role.ADMIN : key.forPath(context.normalizedPath()).strongest(),
                key == null ? "none" : key.fingerprint(),
                app == null ? "-" : App.escape(app),
                request.method(),
                route,
                failed && status < 300 ? "cut-off" : status,
                isDryRun(request) ? " dryRun=true" : "");
    }

    private static boolean isDryRun(HttpServerRequest request) {
        return DRY_RUN.matcher(requireNonNullElse(request.query(), "")).find();
    }
}
