package io.rollcall.platform.http.auth;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.errors.Problem;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RolesAllowed;
import jakarta.inject.Singleton;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Enforces {@code @RolesAllowed}: the request's key must hold the role for the app in its path. Quarkus Security would
 * do the same with several handlers, an interceptor and a request-scoped bean, which cost more than an access check.
 */
@Singleton
public record RoleCheck(Keys keys) {
    /** Null for {@code @PermitAll}. A route that says nothing fails the start, so that none is open by oversight. */
    public static @Nullable String roleOf(Method route) {
        for (AnnotatedElement place : List.of(route, route.getDeclaringClass())) {
            RolesAllowed roles = place.getAnnotation(RolesAllowed.class);
            if (roles != null && roles.value().length == 1) {
                return roles.value()[0];
            }
            if (place.isAnnotationPresent(PermitAll.class)) {
                return null;
            }
        }
        throw new IllegalStateException(route + " must name the weakest role that may call it, in @RolesAllowed");
    }

    /** Fails with 401 or 403. With no keys configured, {@link OpenGuard} protects the service instead. */
    public void require(String role, RoutingContext context) {
        if (keys.none()) {
            return;
        }
        Key key = keys.shownBy(context.request());
        if (key == null) {
            String cause = context.request().headers().contains(HttpHeaders.AUTHORIZATION)
                    ? "The Authorization header holds no known key (the app: of a setting is no part of it)"
                    : "This route needs a key";
            throw new Problem.Raised(401, cause + "; send one as 'Authorization: Bearer KEY'");
        }
        Grant grant = key.forPath(context.normalizedPath());
        if (!grant.allows(role)) {
            throw new Problem.Raised(403, tooWeak(grant, context));
        }
    }

    private static String tooWeak(Grant grant, RoutingContext context) {
        String route =
                quote(context.request().method() + " " + context.request().path());
        return grant.equals(Grant.NONE)
                ? "This key is for another app, so it does not allow %s; use a key for that app, or one for all apps"
                        .formatted(route)
                : "This key has the role %s, which does not allow %s; /q/openapi names the role that each route needs"
                        .formatted(grant.strongest(), route);
    }
}
