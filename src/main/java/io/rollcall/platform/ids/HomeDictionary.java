package io.rollcall.platform.ids;

import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppDeleted;
import io.rollcall.platform.app.StoreVersion;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Topology;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;

/**
 * Knows whether an app's home dictionary is open. An app's first ids all go there, so that a small app has one segment
 * and few keys. Once it is sealed, later ids are hashed over all partitions, and a look-up tries the home first.
 *
 * <p>If a failover took the seal back, an id could get a position in both places. So every partition is told before the
 * seal is set, and the home is only open for the masters on which it was opened. After a failover it is
 * opened again only if no partition has been told. An app of version 1 has hashed ids, and so is sealed empty.
 */
@Singleton
final class HomeDictionary {
    private static final Script HOME = new Script("platform/ids/home.lua");
    private static final String SEALED = "sealed";

    /** Stands for the masters' id in a call that must give out no position. */
    private static final String NO_MASTERS = "-".repeat(12);

    /** @param mastersId what a script needs to be told */
    record State(boolean open, int size, String mastersId, long disruptions) {
        boolean empty() {
            return size == 0;
        }
    }

    private final RedisCalls calls;
    private final Topology topology;
    private final StoreVersion version;
    private final int room;
    private final Map<String, State> states = new ConcurrentHashMap<>();
    private final Set<String> doubted = ConcurrentHashMap.newKeySet();

    HomeDictionary(RedisCalls calls, Topology topology, StoreVersion version, IdSettings settings) {
        this.calls = calls;
        this.topology = topology;
        this.version = version;
        room = Math.min(settings.home(), Position.SEGMENT_BITS);
    }

    Future<State> state(App app) {
        long disruptions = topology.disruptions();
        State known = states.get(app.incarnation());
        if (known != null && known.disruptions() == disruptions) {
            return Future.succeededFuture(known);
        }
        String mastersId = topology.mastersId();
        return set(app, "")
                .compose(found -> sealed(found) ? Future.succeededFuture(found) : settle(app, found, mastersId))
                .compose(found -> sealed(found) ? replicated(app).map(found) : Future.succeededFuture(found))
                .map(found -> {
                    boolean open = !sealed(found);
                    State state = new State(open, found.get(1).toInteger(), open ? mastersId : NO_MASTERS, disruptions);
                    states.put(app.incarnation(), state);
                    return state;
                });
    }

    /** Has the state read again, since a script found the home full or closed. */
    void doubt(App app) {
        doubted.add(app.incarnation());
        states.remove(app.incarnation());
    }

    void deleted(@Observes AppDeleted deleted) {
        doubted.remove(deleted.app().incarnation());
        states.remove(deleted.app().incarnation());
    }

    private Future<Response> settle(App app, Response found, String mastersId) {
        if (version.number() == 0) {
            // A guess could seal a small app for good.
            return Future.failedFuture(new RedisDown("not connected yet"));
        }
        String[] words = found.get(0).toString().split(" ", -1);
        int most = words.length == 2 ? Integer.parseInt(words[1]) : room;
        // An instance of version 1 would not look at home.
        if (found.get(1).toInteger() >= most || version.number() == 1) {
            return seal(app);
        }
        // A home is first opened when a script finds that it must be, so that asking about a stranger stores nothing.
        String opened = words.length == 2 || doubted.contains(app.incarnation()) ? mastersId + " " + most : "";
        return everywhere(p -> Call.of(Command.EXISTS, app.key(p, "ids", "count")))
                .compose(told -> told.stream().anyMatch(Response::toBoolean) ? seal(app) : set(app, opened));
    }

    private Future<Response> seal(App app) {
        return everywhere(p -> Call.evenAtMaxmemory(Command.SETNX, app.key(p, "ids", "count"))
                        .arg(0))
                .compose(told -> set(app, SEALED));
    }

    private Future<Response> set(App app, String state) {
        return calls.submit(HOME.on(app.home()).arg(app.prefix(app.home())).arg(state));
    }

    private Future<Void> replicated(App app) {
        return Future.fromCompletionStage(calls.replicated(app.home()).subscribeAsCompletionStage());
    }

    private Future<List<Response>> everywhere(IntFunction<Call> call) {
        return Future.all(Partitions.all().mapToObj(call).map(calls::submit).toList())
                .map(all -> all.<Response>list());
    }

    private static boolean sealed(Response found) {
        return found.get(0).toString().equals(SEALED);
    }
}
