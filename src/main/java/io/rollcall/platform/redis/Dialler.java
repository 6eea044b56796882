package io.rollcall.platform.redis;

import io.netty.util.NetUtil;
import io.vertx.core.Future;
import io.vertx.core.impl.ContextInternal;
import io.vertx.core.net.NetClientOptions;
import io.vertx.redis.client.ProtocolVersion;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisClientType;
import io.vertx.redis.client.RedisOptions;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Makes a client for one connection out of the options that Quarkus built: credentials, TLS, database and the rest.
 *
 * @param sharded whether the operator has said that several shards stand behind one address
 */
record Dialler(Loops loops, RedisOptions options, long deadlineMillis, boolean sharded) {
    private static final int BULK_READ_BYTES = 256 << 10;
    private static final int MAX_WAITING = 32_768;
    private static final Executor OWN_THREAD = lookup -> {
        Thread thread = new Thread(lookup, "rollcall-dns");
        thread.setDaemon(true);
        thread.start();
    };

    /** Where nodes and the topology keep their state. */
    ContextInternal loop() {
        return loops.main();
    }

    /** The configured servers, as {@code host:port} or a socket's path, and so without their passwords. */
    List<String> seeds() {
        return options.getEndpoints().stream().map(Dialler::addressOf).toList();
    }

    /**
     * The URI to connect to for an address. Vert.x would look a name up on the event loop, with the JDK's blocking call,
     * and the native image has no other resolver. So that is done here, on a thread that nothing else needs.
     */
    Future<String> locate(String address) {
        URI model = URI.create(options.getEndpoints().stream()
                .filter(endpoint -> addressOf(endpoint).equals(address))
                .findFirst()
                .orElseGet(options::getEndpoint));
        if (model.getRawAuthority() == null) {
            return loop().succeededFuture(model.toString());
        }
        boolean tls = model.getScheme().equals("rediss")
                || options.getNetClientOptions().isSsl();
        // Behind Sentinel, as in a Cluster, every release has kept its keys in database 0.
        String path = options.getType() == RedisClientType.STANDALONE ? model.getRawPath() : "";
        return Future.fromCompletionStage(
                        CompletableFuture.supplyAsync(() -> hostToDial(hostOf(address), tls), OWN_THREAD), loop())
                .map(host -> model.getScheme() + "://"
                        + (model.getRawUserInfo() == null ? "" : model.getRawUserInfo() + "@")
                        + host
                        + address.substring(hostOf(address).length())
                        + path
                        + (model.getRawQuery() == null ? "" : "?" + model.getRawQuery()));
    }

    /** A client stays with the event loop on which it is made, and so does the future. */
    Future<Redis> client(Future<String> uri, boolean master, Traffic traffic) {
        ContextInternal loop = loops.carrying(traffic);
        NetClientOptions net = new NetClientOptions(options.getNetClientOptions());
        if (traffic == Traffic.BULK) {
            // The client copies all that it has of a reply at each read, so a segment should come in one.
            net.setReceiveBufferSize(BULK_READ_BYTES);
        }
        return loop.succeededFuture()
                .compose(start -> uri)
                .map(located -> Redis.createClient(
                        loop.owner(),
                        new RedisOptions(options)
                                .setNetClientOptions(net)
                                .setType(RedisClientType.STANDALONE)
                                // A copy shares its list of endpoints, which setConnectionString would overwrite.
                                .setEndpoints(List.of(located))
                                .setPreferredProtocolVersion(ProtocolVersion.RESP2)
                                .setMaxPoolSize(1)
                                .setMaxWaitingHandlers(master ? MAX_WAITING : 64)
                                .setPoolCleanerInterval(-1)));
    }

    /** Blocks. TLS needs the name, to check the certificate against; the JDK has then just cached its address. */
    private String hostToDial(String host, boolean tls) {
        if (options.getNetClientOptions().getProxyOptions() != null) {
            return host;
        }
        InetAddress found;
        try {
            found = InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new RedisDown("DNS does not know the name: " + e.getMessage());
        }
        if (!tls) {
            return Discovery.host(NetUtil.toAddressString(found));
        }
        if (!NetUtil.isValidIpV4Address(host) && !NetUtil.isValidIpV6Address(host)) {
            return host;
        }
        // Some Clusters announce their nodes by IP address, and have a certificate for the configured name alone.
        List<String> names = seeds().stream().map(Dialler::hostOf).distinct().toList();
        return names.contains(host)
                ? host
                : names.stream()
                        .filter(name -> leadsTo(name, found))
                        .findFirst()
                        .orElse(host);
    }

    private static boolean leadsTo(String name, InetAddress address) {
        try {
            return InetAddress.getByName(name).equals(address);
        } catch (UnknownHostException e) {
            return false;
        }
    }

    private static String hostOf(String address) {
        return address.replaceFirst(":\\d+$", "");
    }

    private static String addressOf(String endpoint) {
        URI uri = URI.create(endpoint);
        String authority = Objects.requireNonNullElse(uri.getRawAuthority(), uri.getRawPath());
        return authority.substring(authority.lastIndexOf('@') + 1);
    }
}
