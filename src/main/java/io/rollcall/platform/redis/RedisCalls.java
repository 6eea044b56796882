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
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sends each call to its partition's master over a shared, pipelined connection. It follows redirections and reloads
 * flushed scripts, but never repeats a call that may have run. Every call ends: with a reply, with {@link RedisDown},
 * or with an {@link IllegalStateException} for a command that Redis rejects.
 */
@Singleton
public final class RedisCalls {
    private static final int RETRY_MILLIS = 20;
    private static final int SCANNED_AT_ONCE = 256;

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
        scan(Command.HSCAN, key, pairs -> {
            for (int i = 0; i < pairs.size(); i += 2) {
                reader.accept(pairs.get(i).toString(), pairs.get(i + 1).toString());
            }
        });
    }

    /** The same for the members of a set. */
    public void scanSet(String key, Consumer<String> reader) {
        scan(Command.SSCAN, key, members -> members.forEach(member -> reader.accept(member.toString())));
    }

    /** Asks about some keys of every partition, with one command for each lane, and blocks for the lanes' replies. */
    public Stream<Response> awaitEverywhere(Command command, IntFunction<List<String>> keys) {
        return awaitEverywhere(lane -> Call.to(lane, command), keys);
    }

    /** The same for any call, such as a script's, which {@code start} begins for a lane. */
    public Stream<Response> awaitEverywhere(IntFunction<Call> start, IntFunction<List<String>> keys) {
        List<Call> calls = IntStream.range(0, topology.lanes()).mapToObj(start).toList();
        Partitions.all()
                .forEach(partition -> calls.get(topology.laneOf(partition)).args(keys.apply(partition)));
        return awaitAll(calls).stream();
    }

    /** Sends a call to each lane, and blocks. */
    public void awaitInEachLane(IntFunction<Call> call) {
        awaitAll(IntStream.range(0, topology.lanes()).mapToObj(call).toList());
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

    private void scan(Command command, String key, Consumer<Response> reader) {
        String cursor = "0";
        do {
            Response page = await(Call.of(command, key)
                    .arg(cursor)
                    .arg("COUNT")
                    .arg(SCANNED_AT_ONCE)
                    .bulk());
            reader.accept(page.get(1));
            cursor = page.get(0).toString();
        } while (!cursor.equals("0"));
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
        boolean again = call.turnedAway;
        call.turnedAway = true;
        ErrorReply error = ErrorReply.of(reply);
        String code = error.code();
        if (System.nanoTime() - start < deadlineNanos) {
            if (code.equals("MOVED")) {
                // Nodes that do not yet agree send a call to and fro.
                Future<Node> next = topology.moved(call.partition, Discovery.redirection(error.text(), node));
                return attempt(call, again ? pause().compose(over -> next) : next, false, start);
            } else if (code.equals("ASK")) {
                return attempt(call, topology.reach(Discovery.redirection(error.text(), node)), true, start);
            } else if (code.equals("TRYAGAIN")) {
                return attempt(call, pause().compose(over -> topology.master(call.partition)), false, start);
            }
        }
        // Past the deadline too: the call may only have waited its turn behind others.
        if (code.equals("NOSCRIPT") && call.script != null) {
            return node.send(call.traffic, call.script.load())
                    .recover(e -> Future.failedFuture(
                            e instanceof ErrorType ? ErrorReply.of(e.toString()).failure(call) : e))
                    .compose(loaded -> attempt(call, node, false, start));
        }
        return Future.failedFuture(error.failure(call));
    }

    private Future<Void> pause() {
        return Future.future(over -> vertx.setTimer(RETRY_MILLIS, id -> over.complete()));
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
