package io.rollcall.platform.http;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.app.App;
import io.rollcall.platform.app.StoreVersion;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.http.RequestThreads.Pool;
import io.rollcall.platform.http.auth.AuditLog;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.http.auth.RoleCheck;
import io.rollcall.platform.http.auth.SenderKeys;
import io.rollcall.platform.http.body.BodyKind;
import io.rollcall.platform.http.body.Uploads;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.ext.Provider;
import java.lang.reflect.Method;
import java.util.concurrent.Executor;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestFilter;
import org.jboss.resteasy.reactive.server.vertx.VertxResteasyReactiveRequestContext;
import org.jspecify.annotations.Nullable;

/** Gives each route its one filter, made from its signature. It checks the key, then the URL, and reads the body. */
@Provider
public final class RouteChecks implements DynamicFeature {
    /** What filters need of the settings. They are made while a native image is built, before there are any. */
    @Singleton
    record Configured(
            RoleCheck roles,
            SenderKeys senders,
            Uploads uploads,
            Downloads downloads,
            RequestThreads threads,
            StoreVersion version,
            AuditLog audit) {}

    private final Routes routes;
    private final Instance<Configured> lookup;
    private volatile @Nullable Configured configured;

    RouteChecks(Routes routes, Instance<Configured> lookup) {
        this.routes = routes;
        this.lookup = lookup;
    }

    @Override
    public void configure(ResourceInfo route, FeatureContext features) {
        routes.add(route.getResourceClass(), route.getResourceMethod());
        features.register(new Filter(route.getResourceClass(), route.getResourceMethod()));
    }

    private Configured configured() {
        Configured found = configured;
        if (found == null) {
            found = lookup.get();
            configured = found;
        }
        return found;
    }

    private final class Filter implements ResteasyReactiveContainerRequestFilter {
        private final @Nullable String role;
        private final @Nullable QueryParameters parameters;
        private final BodyKind body;
        private final boolean download;
        private final boolean waitsForUpgrade;
        private final Pool pool;

        /** The route's path, if its calls are logged. */
        private final @Nullable String audited;

        Filter(Class<?> resource, Method route) {
            boolean lenient = route.isAnnotationPresent(AnyParameters.class);
            BodyKind declared = BodyKind.of(route);
            this.role = RoleCheck.roleOf(route);
            this.parameters = lenient ? null : new QueryParameters(route);
            this.body = lenient && declared == BodyKind.NONE ? BodyKind.IGNORED : declared;
            this.download = Downloads.isDownload(route);
            boolean beyondWrite = role != null && Role.isBeyondWrite(role);
            this.waitsForUpgrade = beyondWrite && !resource.isAnnotationPresent(WorksDuringUpgrade.class);
            this.audited = beyondWrite ? Routes.template(resource, route) : null;
            if (download) {
                this.pool = Pool.DOWNLOAD;
            } else if (body == BodyKind.STREAMED) {
                this.pool = Pool.UPLOAD;
            } else {
                this.pool = Role.ADMIN.equals(role) ? Pool.ADMIN : Pool.REQUEST;
            }
        }

        @Override
        public void filter(ResteasyReactiveContainerRequestContext filtered) {
            var context = (VertxResteasyReactiveRequestContext) filtered.getServerRequestContext();
            Configured beans = configured();
            if (audited != null) {
                audit(audited, context, beans.audit());
            }
            if (role != null) {
                beans.roles().require(role, context.getContext());
            }
            if (parameters != null) {
                checkUrl(context.getContext(), parameters);
            }
            if (waitsForUpgrade) {
                beans.version().require();
            }
            // Quarkus has brought a route that blocks to one of its workers.
            Executor threads = context.isOnIoThread() ? null : beans.threads().admit(pool);
            if (download) {
                beans.downloads().admit(context, Role.BACKUP.equals(role));
            }
            boolean unchecked = role == null
                    && body == BodyKind.EVENTS
                    && !beans.senders().admitsByHeader(context.vertxServerRequest());
            beans.uploads().receive(unchecked ? BodyKind.UNCHECKED_EVENTS : body, context, threads);
        }
    }

    private static void audit(String template, VertxResteasyReactiveRequestContext context, AuditLog log) {
        String app = context.getPathParameter("app", false);
        String list = context.getPathParameter("list", false);
        String route = list == null ? template : template.replaceFirst("\\{list[^}]*}", App.escape(list));
        context.registerCompletionCallback(failure -> log.note(route, app, context.getContext(), failure != null));
    }

    private static void checkUrl(RoutingContext routing, QueryParameters parameters) {
        HttpServerRequest request = routing.request();
        String flaw = Urls.flaw(request.uri());
        if (flaw != null) {
            throw new BadInput(flaw);
        }
        // The router drops an empty or dotted last part, which would turn "users/.." into the app itself.
        if (HttpMethod.DELETE.equals(request.method())
                && routing.normalizedPath().endsWith("/")) {
            throw new BadInput("The path %s ends in a slash or in dots; end it with what is to be deleted"
                    .formatted(quote(request.path())));
        }
        if (request.query() != null) {
            parameters.check(routing.queryParams(), request.headers());
        }
    }
}
