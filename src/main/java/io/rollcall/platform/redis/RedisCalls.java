package io.rollcall.platform.redis;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.impl.ContextInternal;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.impl.types.ErrorType;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Sends each call to its partition's master over a shared, pipelined connection. It follows redirections and reloads
 * flushed scripts, but never repeats a call that may have run. Every call ends: with a reply, with {@link RedisDown},
 * or with an {@link IllegalStateException} for a command that Redis rejects.
 */
@Singleton
public final class RedisCalls {
    private static final Set<String> OUTAGES = Set.of(
            "BUSY",
            "CLUSTERDOWN",
            "CONNECTION_CLOSED",
            "LOADING",
            "MASTERDOWN",
            "MISCONF",
            "NOREPLICAS",
            "OOM",
            "READONLY",
            "NOAUTH",
            "NOPERM",
            "MOVED",
            "ASK",
            "TRYAGAIN",
            "NOSCRIPT");

    /** How Redis 7.0 and its successors word a {@code NOPERM} that a script meets. */
    private static final Pattern DENIED_IN_SCRIPT =
            Pattern.compile("^ERR (The user executing the script|ACL failure in script)");

    private static final int RETRY_MILLIS = 20;
    private static final int FIELDS_AT_ONCE = 256;

    private final Topology topology;
    private final Vertx vertx;
    private final MeterRegistry meters;
    private final long deadlineNanos;
    private final WriteCounts writeCounts;
    private final Map<String, Timer> timers = new ConcurrentHashMap<>();

    RedisCalls(Topology topology, Vertx vertx, MeterRegistry meters, RedisSettings settings) {
        this.topology = topology;
        this.vertx = vertx;
        this.meters = meters;
        deadlineNanos = settings.deadline().toNanos();
        writeCounts = new WriteCounts(this, topology);
    }

    public WriteCounts writeCounts() {
        return writeCounts;
    }

    /** The reply, which is null for Redis's nil. */
    public Uni<Response> send(Call call) {
        return uni(() -> submit(call));
    }

    /** Like {@link #send}, but blocks. */
    public Response await(Call call) {
        return await(dispatch(call, Promise.promise()));
    }

    /** Sends the calls together, and blocks for their replies. */
    public List<Response> awaitAll(List<Call> calls) {
        return await(Future.all(calls.stream()
                        .map(call -> dispatch(call, Promise.promise()))
                        .toList()))
                .list();
    }

    /** Blocks for work that is under way, and throws what that failed with. */
    public <T> T await(Future<T> work) {
        return uni(() -> work).await().indefinitely();
    }

    /** Like {@link #durably}, but blocks. */
    public Response awaitDurably(Call call) {
        Response reply = await(call);
        awaitReplica(call.partition);
        return reply;
    }

    /** Like {@link #replicated(int)}, but blocks. */
    public void awaitReplica(int partition) {
        replicated(partition).await().indefinitely();
    }

    /** Like {@link #replicated()}, but blocks. */
    public void awaitReplicas() {
        replicated().await().indefinitely();
    }

    /** Gives each field of a hash and its value, a page at a time, and blocks. A field may come twice. */
    public void scanHash(String key, BiConsumer<String, String> reader) {
        String cursor = "0";
        do {
            Response page = await(Call.of(Command.HSCAN, key)
                    .arg(cursor)
                    .arg("COUNT")
                    .arg(FIELDS_AT_ONCE)
                    .bulk());
            Response pairs = page.get(1);
            for (int i = 0; i < pairs.size(); i += 2) {
                reader.accept(pairs.get(i).toString(), pairs.get(i + 1).toString());
            }
            cursor = page.get(0).toString();
        } while (!cursor.equals("0"));
    }

    /** Like {@link #send}, but also waits until a replica, where there is one, has the write. */
    public Uni<Response> durably(Call call) {
        return send(call).call(() -> replicated(call.partition));
    }

    /** Ends when a replica of the partition's master, where there is one, has every write acknowledged so far. */
    public Uni<Void> replicated(int partition) {
        return uni(() -> topology.master(partition).compose(node -> node.replicated(partition)));
    }

    /** The same for every partition. */
    public Uni<Void> replicated() {
        return Uni.combine()
                .all()
                .unis(topology.onePartitionPerMaster().stream()
                        .map(this::replicated)
                        .toList())
                .discardItems();
    }

    /**
     * A check for work of many calls, which fails once a master has restarted or failed over. Redis may then have lost
     * the earlier calls' writes, and given their positions to other users, without any call having failed.
     */
    public Runnable failoverCheck() {
        String mastersId = topology.mastersId();
        return () -> {
            if (!topology.mastersId().equals(mastersId)) {
                throw new RedisDown("it restarted or failed over meanwhile; send the request again");
            }
        };
    }

    /**
     * Sends at once, for paths that are too hot for a {@link Uni} a call. The reply comes on the caller's Vert.x context
     * or, if it has none, on the connection's own thread.
     */
    public Future<Response> submit(Call call) {
        ContextInternal caller = ContextInternal.current();
        return dispatch(call, caller == null ? Promise.promise() : caller.promise());
    }

    /** A caller that blocks gives a promise with no context, and so is woken without a detour over its event loop. */
    Future<Response> dispatch(Call call, Promise<Response> reply) {
        long start = System.nanoTime();
        Future<Response> sent = attempt(call, topology.master(call.partition), false, start);
        Future<Response> done = call.irreplaceable ? counted(call, sent) : sent;
        done.onComplete(result -> {
            timer(call.name).record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
            reply.handle(result);
        });
        return reply.future();
    }

    /** A write that was turned away and sent again has run after its increment, and so needs another. */
    private Future<Response> counted(Call write, Future<Response> sent) {
        return Future.all(sent, writeCounts.count(write))
                .compose(both -> write.turnedAway ? writeCounts.count(write).map(sent.result()) : sent);
    }

    private Future<Response> attempt(Call call, Future<Node> target, boolean asking, long start) {
        return target.succeeded()
                ? attempt(call, target.result(), asking, start)
                : target.compose(node -> attempt(call, node, asking, start));
    }

    private Future<Response> attempt(Call call, Node node, boolean asking, long start) {
        return node.with(
                        call.traffic,
                        link -> asking ? link.send(Request.cmd(Command.ASKING), call.request) : link.send(call.request))
                .recover(failure -> failure instanceof ErrorType error
                        ? recover(call, node, error.toString(), start)
                        : Future.failedFuture(failure));
    }

    private Future<Response> recover(Call call, Node node, String reply, long start) {
        call.turnedAway = true;
        // After ASKING, the client reports an error under its place in the batch.
        String unbatched = reply.replaceFirst("^ERR \\[\\d+] ", "");
        String error = DENIED_IN_SCRIPT.matcher(unbatched).replaceFirst("NOPERM $1");
        String code = error.split("\\s", 2)[0];
        if (System.nanoTime() - start < deadlineNanos) {
            if (code.equals("MOVED")) {
                return attempt(call, topology.moved(call.partition, Discovery.redirection(error, node)), false, start);
            } else if (code.equals("ASK")) {
                return attempt(call, topology.reach(Discovery.redirection(error, node)), true, start);
            } else if (code.equals("TRYAGAIN")) {
                Promise<Void> pause = Promise.promise();
                vertx.setTimer(RETRY_MILLIS, id -> pause.complete());
                return attempt(call, pause.future().compose(over -> topology.master(call.partition)), false, start);
            }
        }
        // Past the deadline too: the call may only have waited its turn behind others.
        if (code.equals("NOSCRIPT") && call.script != null) {
            return node.send(call.traffic, call.script.load())
                    .recover(e -> Future.failedFuture(e instanceof ErrorType ? translate(call, e.toString()) : e))
                    .compose(loaded -> attempt(call, node, false, start));
        }
        return Future.failedFuture(translate(call, error));
    }

    /** Whether an error says that Redis cannot serve just now, and not that the command is wrong. */
    static boolean passes(String error) {
        return OUTAGES.contains(error.split("\\s", 2)[0]);
    }

    private static RuntimeException translate(Call call, String error) {
        return passes(error)
                ? new RedisDown(error)
                : new IllegalStateException("Redis rejected " + call.name + ": " + error);
    }

    private Timer timer(String command) {
        Timer known = timers.get(command);
        return known != null
                ? known
                : timers.computeIfAbsent(
                        command,
                        name -> Timer.builder("rollcall.redis")
                                .description("Round trips to Redis")
                                .tag("command", name)
                                .serviceLevelObjectives(
                                        Duration.ofMillis(1),
                                        Duration.ofMillis(5),
                                        Duration.ofMillis(25),
                                        Duration.ofMillis(250),
                                        Duration.ofSeconds(1),
                                        Duration.ofSeconds(10))
                                .register(meters));
    }

    private static <T> Uni<T> uni(Supplier<Future<T>> start) {
        return Uni.createFrom().emitter(emitter -> start.get().onComplete(emitter::complete, emitter::fail));
    }
}
