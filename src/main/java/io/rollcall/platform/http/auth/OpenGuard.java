package io.rollcall.platform.http.auth;

import static io.rollcall.platform.errors.Refusal.quote;

import io.netty.util.NetUtil;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.rollcall.platform.errors.Problem;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/**
 * Protects a service that has no keys. Loopback keeps other machines out, but not a web page in the user's browser: that
 * can post to it from another origin, or point a name of its own at 127.0.0.1 and read it too.
 */
@Singleton
public final class OpenGuard {
    // A proxy's sub-request carries its client's Origin, and often an upstream's name as its Host.
    private static final Pattern GATE = Pattern.compile("/v1/apps/[^/]+/access/gate(/.*)?");

    private final boolean active;
    private final boolean beyondLoopback;
    private final List<String> hosts;

    OpenGuard(Keys keys, AuthSettings settings) {
        this.active = keys.none();
        this.beyondLoopback = settings.open();
        this.hosts =
                settings.hosts().orElse(List.of()).stream().map(String::strip).toList();
    }

    void requireLoopback(@Observes @Priority(0) StartupEvent start) throws UnknownHostException {
        String host = ConfigProvider.getConfig().getValue("quarkus.http.host", String.class);
        if (active && !beyondLoopback && !InetAddress.getByName(host).isLoopbackAddress()) {
            throw new ConfigurationException(("With no keys, anyone who can reach %s could read and delete everything."
                            + " Set ROLLCALL_AUTH_ADMIN_KEYS, or listen on 127.0.0.1, or set ROLLCALL_AUTH_OPEN=true")
                    .formatted(host));
        }
    }

    /** Null if there is none. {@code origin} is that of another site's page, unless this route is open to such pages. */
    @Nullable
    public Problem objection(RoutingContext context, @Nullable String origin) {
        if (!active) {
            return null;
        }
        HttpServerRequest request = context.request();
        HostAndPort authority = request.authority();
        if (authority != null && !isOurs(authority.host()) && (authority.host().contains(".") || !isGate(context))) {
            return new Problem(
                    403,
                    "This service has no keys, so it does not answer to the host name %s; call it as localhost,"
                                    .formatted(quote(authority.host()))
                            + " add the name to ROLLCALL_AUTH_HOSTS, or set keys");
        }
        if (origin != null && !isGate(context)) {
            return new Problem(
                    403,
                    "This service has no keys, so it does not answer a page from %s; use its own dashboard, or set keys"
                            .formatted(quote(origin)));
        }
        return null;
    }

    private boolean isOurs(String host) {
        return NetUtil.isValidIpV4Address(host)
                || host.equalsIgnoreCase("localhost")
                || NetUtil.isValidIpV6Address(host)
                || (hosts.isEmpty() ? beyondLoopback : hosts.stream().anyMatch(host::equalsIgnoreCase));
    }

    private static boolean isGate(RoutingContext context) {
        return GATE.matcher(context.normalizedPath()).matches();
    }
}
