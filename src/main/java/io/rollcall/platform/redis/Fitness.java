package io.rollcall.platform.redis;

import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.RedisClientType;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.impl.types.ErrorType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds out whether a master is set up so that counts stay right.
 *
 * <p>Outside a Cluster, one script may touch several partitions. If a proxy hides several shards, such a script gets
 * no error, and writes to the wrong shard. So a marker is stored in some partitions, each by a command that the proxy
 * routes, and one script looks for them all. The markers stay, so that a later resharding is noticed too.
 */
final class Fitness {
    /** The first partitions are spread evenly over all slots. */
    private static final List<String> MARKERS = IntStream.range(0, 16)
            .mapToObj(partition -> Partitions.prefix(partition) + "probe")
            .toList();

    private static final String STORE = "#!lua flags=allow-oom\nreturn redis.call('SET', KEYS[1], '')";
    private static final String COUNT =
            "local n = 0 for _, key in ipairs(ARGV) do n = n + redis.call('EXISTS', key) end return n";

    private static final Optional<String> CLUSTER =
            Optional.of("it is a node of a Cluster; set QUARKUS_REDIS_CLIENT_TYPE=cluster");
    private static final Optional<String> SHARDED = Optional.of("it has several shards behind one address, so some"
            + " events would be stored where no count finds them; set ROLLCALL_REDIS_SHARDED=true");

    private Fitness() {}

    static Future<ServerInfo> info(Link link) {
        Request info = Request.cmd(Command.INFO, "server", "memory", "stats", "replication", "cluster");
        return link.send(info).map(reply -> ServerInfo.parse(reply.toString())).recover(Fitness::withoutInfo);
    }

    /** What must be changed before the master can be used, if anything. */
    static Future<Optional<String>> objection(Link link, ServerInfo info, Dialler dialler) {
        if (info.evictionPolicy().isPresent()) {
            return Future.succeededFuture(info.evictionPolicy()
                    .map(policy -> "its maxmemory-policy is " + policy
                            + ", so it may evict keys and counts would shrink; set it to noeviction"));
        }
        if (dialler.options().getType() == RedisClientType.CLUSTER) {
            return Future.succeededFuture(Optional.empty());
        }
        if (dialler.sharded()) {
            return Future.succeededFuture(CLUSTER.filter(why -> info.cluster()));
        }
        return seesAllMarkers(link)
                .compose(all ->
                        all ? Future.succeededFuture(true) : storeMarkers(link).compose(stored -> seesAllMarkers(link)))
                .map(all -> SHARDED.filter(why -> !all))
                .recover(failure -> failure instanceof ErrorType error
                        ? Future.succeededFuture(objection(error, info))
                        : Future.failedFuture(failure));
    }

    private static Optional<String> objection(ErrorType error, ServerInfo info) {
        if (error.is("MOVED")) {
            return CLUSTER;
        }
        if (new ErrorReply(error.toString()).passes()) {
            // No event can be written either, and the next check will tell.
            return Optional.empty();
        }
        return info.cluster()
                ? CLUSTER
                : Optional.of("it does not let a script use keys that the script has not declared: " + error);
    }

    private static Future<Boolean> seesAllMarkers(Link link) {
        Request count = Request.cmd(Command.EVAL).arg(COUNT).arg(1).arg(MARKERS.get(0));
        MARKERS.forEach(count::arg);
        return link.send(count).map(found -> found.toInteger() == MARKERS.size());
    }

    private static Future<?> storeMarkers(Link link) {
        List<Future<Response>> stored = MARKERS.stream()
                .map(marker -> link.send(Request.cmd(Command.EVAL, STORE, 1, marker)))
                .toList();
        return Future.all(stored);
    }

    private static Future<ServerInfo> withoutInfo(Throwable failure) {
        if (failure instanceof ErrorType error && error.is("NOPERM")) {
            return Future.succeededFuture(ServerInfo.UNKNOWN);
        }
        // INFO takes several sections from 7.0 on.
        boolean old = failure instanceof ErrorType error && error.toString().equals("ERR syntax error");
        return Future.failedFuture(old ? new RedisDown("it is older than Redis 7; upgrade it") : failure);
    }
}
