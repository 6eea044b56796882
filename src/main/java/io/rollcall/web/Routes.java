package io.rollcall.web;

import org.jboss.resteasy.reactive.server.core.CurrentRequestManager;
import org.jboss.resteasy.reactive.server.handlers.ClassRoutingHandler;
import org.jboss.resteasy.reactive.server.mapping.RequestMapper;

/** Quarkus answers 405 only for the last resource class whose path matches, and every app's path matches several. */
final class Routes {
    private Routes() {}

    /** Whether the path of the request under way has a route, by any method. */
    static boolean pathExists() {
        var request = CurrentRequestManager.get();
        String path = request.getPathWithoutPrefix();
        var classes = new RequestMapper<>(request.getDeployment().getClassMappers());
        for (var match = classes.map(path); match != null; match = classes.continueMatching(path, match)) {
            String rest = match.remaining.isEmpty() ? "/" : match.remaining;
            if (match.value.handlers[0] instanceof ClassRoutingHandler routes
                    && routes.getMappers().values().stream().anyMatch(method -> method.map(rest) != null)) {
                return true;
            }
        }
        return false;
    }
}
