package io.rollcall.platform.redis;

import io.vertx.core.Future;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * One server. While it is down, calls fail at once and it is dialled again in the background. Calls come from any
 * thread; everything else runs on the dialler's event loop.
 */
final class Node {
    static final int TICK_MILLIS = 250;
    private static final int TICKS_PER_CHECK = 2;
    private static final Logger LOG = Logger.getLogger(Node.class);

    private final Dialler dialler;
    private final String address;
    private final boolean master;
    private final Runnable onChange;
    private final ReplicaWaits replicaWaits;

    private volatile Future<List<Link>> links;
    private volatile ServerInfo info = ServerInfo.UNKNOWN;
    private volatile Optional<String> objection = Optional.empty();
    private Future<String> located = Future.succeededFuture();
    private @Nullable List<Future<Redis>> clients;
    private boolean closed;
    private int ticks;

    private Node(Dialler dialler, String address, boolean master, Runnable onChange) {
        this.dialler = dialler;
        this.address = address;
        this.master = master;
        this.onChange = onChange;
        replicaWaits = new ReplicaWaits(this, dialler.deadlineMillis());
        links = Future.failedFuture(new RedisDown(address + ": not connected yet"));
    }

    /** A server that holds data. {@code onChange} runs whenever it goes down, comes up or is another process. */
    static Node master(Dialler dialler, String address, Runnable onChange) {
        return new Node(dialler, address, true, onChange).dialled();
    }

    /** A sentinel or Cluster node that is only asked who the masters are. */
    static Node guide(Dialler dialler, String address) {
        return new Node(dialler, address, false, () -> {}).dialled();
    }

    String address() {
        return address;
    }

    ServerInfo info() {
        return info;
    }

    /** What the operator must change before this master can be used, if anything. */
    Optional<String> objection() {
        return objection;
    }

    /** Ends when the first attempt to connect has; failed while the node is down. */
    Future<?> connected() {
        return links;
    }

    Future<Response> send(Traffic traffic, Request request) {
        return with(traffic, link -> link.send(request));
    }

    Future<Response> with(Traffic traffic, Function<Link, Future<Response>> use) {
        Future<List<Link>> current = links;
        // A finished future would still hop to its own event loop before it ran the function.
        return current.succeeded()
                ? use.apply(current.result().get(traffic.ordinal()))
                : current.compose(opened -> use.apply(opened.get(traffic.ordinal())));
    }

    Future<Void> replicated(int partition) {
        return info.replicas() == 0 ? Future.succeededFuture() : replicaWaits.next(partition);
    }

    void tick() {
        ticks++;
        List<Future<Redis>> current = clients;
        if (current == null) {
            dial();
        } else if (links.succeeded() && ticks % TICKS_PER_CHECK == 0) {
            vet(links.result().get(0)).onFailure(e -> down(current, RedisDown.reasonOf(e)));
        }
    }

    void close() {
        closed = true;
        if (clients != null) {
            down(clients, "no longer in use");
        }
    }

    private Node dialled() {
        links = dial();
        return this;
    }

    private Future<List<Link>> dial() {
        // A slow lookup is left to end, and serves a later attempt.
        if (located.isComplete()) {
            located = dialler.locate(address);
        }
        Future<String> uri = located.timeout(dialler.deadlineMillis(), TimeUnit.MILLISECONDS)
                .recover(e -> Future.failedFuture(located.isComplete() ? e : new RedisDown("no answer from DNS")));
        List<Traffic> kinds = master ? List.of(Traffic.values()) : List.of(Traffic.QUICK);
        List<Future<Redis>> attempt = kinds.stream()
                .map(traffic -> dialler.client(uri, master, traffic))
                .toList();
        clients = attempt;
        Consumer<String> onBreak = why -> dialler.loop().emit(broken -> down(attempt, why));
        List<Future<Link>> opening = kinds.stream()
                .map(traffic -> attempt.get(traffic.ordinal())
                        .compose(Redis::connect)
                        .map(connection -> new Link(dialler.loops().carrying(traffic), connection, onBreak)))
                .toList();
        // Without a context, the timeout would fire on another thread.
        return uri.compose(found -> dialler.loop()
                        .succeededFuture()
                        .compose(start -> Future.all(opening))
                        .map(all -> all.<Link>list())
                        .compose(opened -> vet(opened.get(0)).map(opened))
                        .timeout(dialler.deadlineMillis(), TimeUnit.MILLISECONDS))
                .transform(result -> result.succeeded()
                        ? up(attempt, result.result())
                        : Future.failedFuture(down(attempt, RedisDown.reasonOf(result.cause()))));
    }

    private Future<Void> vet(Link link) {
        if (!master) {
            return Future.succeededFuture();
        }
        return Fitness.info(link)
                .compose(seen -> {
                    boolean replaced = !seen.runId().equals(info.runId());
                    info = seen;
                    if (replaced) {
                        onChange.run();
                    }
                    return seen.replica()
                            ? Future.failedFuture("it is a replica, not a master")
                            : Fitness.objection(link, seen, dialler);
                })
                .compose(found -> {
                    objection = found;
                    return found.map(Future::<Void>failedFuture).orElseGet(Future::succeededFuture);
                });
    }

    @SuppressWarnings("ReferenceEquality")
    private Future<List<Link>> up(List<Future<Redis>> attempt, List<Link> opened) {
        if (clients != attempt) {
            return Future.failedFuture(new RedisDown(address + ": the connection was closed"));
        }
        onChange.run();
        if (links.failed()) {
            LOG.infof("Redis at %s is back", address);
        }
        opened.forEach(link -> link.watch(dialler.deadlineMillis()));
        links = Future.succeededFuture(opened);
        return links;
    }

    @SuppressWarnings("ReferenceEquality")
    private RedisDown down(List<Future<Redis>> failed, String why) {
        RedisDown cause = new RedisDown(address + ": " + why);
        if (clients == failed) {
            Future<List<Link>> before = links;
            clients = null;
            links = Future.failedFuture(cause);
            if (!before.failed() && !closed) {
                LOG.warn(cause.detail());
                onChange.run();
            }
            if (before.succeeded()) {
                before.result().forEach(link -> link.fail(cause));
            }
            failed.forEach(client -> client.onSuccess(Redis::close));
        }
        return cause;
    }
}
