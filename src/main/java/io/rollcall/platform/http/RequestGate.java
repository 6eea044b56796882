package io.rollcall.platform.http;

import static java.util.Objects.requireNonNullElse;

import io.quarkus.vertx.http.runtime.security.SecurityHandlerPriorities;
import io.rollcall.platform.errors.Problem;
import io.rollcall.platform.http.auth.OpenGuard;
import io.rollcall.platform.http.browser.CrossOrigin;
import io.rollcall.platform.http.browser.IngestPaths;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** What every request meets before a route is chosen. */
@Singleton
record RequestGate(OpenGuard guard, CrossOrigin pages, Problems problems, Listeners listeners) {
    private static final int FIRST = -SecurityHandlerPriorities.CORS - 1;

    void install(@Observes Router router) {
        router.route().order(FIRST).handler(this::admit);
    }

    private void admit(RoutingContext context) {
        HttpServerRequest request = context.request();
        listeners.note(request);
        String route = IngestPaths.fromRoot(requireNonNullElse(request.path(), ""));
        if (route != null) {
            context.reroute(request.query() == null ? route : route + "?" + request.query());
            return;
        }
        String origin = CrossOrigin.foreignOrigin(request);
        String sender = origin != null && CrossOrigin.isIngest(context) ? origin : null;
        Problem objection = guard.objection(context, sender == null ? origin : null);
        if (objection == null && sender != null) {
            objection = pages.open(context, sender);
        }
        if (objection != null) {
            problems.send(context, objection);
        } else if (sender != null && HttpMethod.OPTIONS.equals(request.method())) {
            CrossOrigin.answerPreflight(context);
        } else {
            dropHeadersThatSayNothing(request.headers());
            context.next();
        }
    }

    private static void dropHeadersThatSayNothing(MultiMap headers) {
        String type = headers.get(HttpHeaders.CONTENT_TYPE);
        if (type != null && isClientsDefault(type)) {
            headers.remove(HttpHeaders.CONTENT_TYPE);
        }
        // A generated client asks for the one JSON type that a route declares, even if only its errors have it.
        if ("application/problem+json".equals(headers.get(HttpHeaders.ACCEPT))) {
            headers.remove(HttpHeaders.ACCEPT);
        }
    }

    /** What curl, fetch and others send when their user names no type. It says nothing about the body. */
    private static boolean isClientsDefault(String type) {
        return type.startsWith("application/x-www-form-urlencoded")
                || type.startsWith("text/plain")
                || type.startsWith("application/octet-stream");
    }
}
