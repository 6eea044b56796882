package io.rollcall.engine.people;

import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.engine.journal.Instance;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Snapshot;
import io.rollcall.platform.app.Upkeep;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Topology;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Knows which apps have ever had a link, so that the others pay nothing for links. An app is announced {@link #TRUSTED}
 * before its first link, and an instance takes an app to have none only if it has looked more lately than that.
 */
@Singleton
public final class LinkedApps {
    static final String KEY = Partitions.prefix(Partitions.HOME) + "linked-apps";

    private static final Duration TRUSTED = Duration.ofMillis(500);
    private static final long POLL_MILLIS = 200;

    @RegisterForReflection
    record Saved(Set<String> incarnations) {}

    private final RedisCalls calls;
    private final Topology topology;
    private final Snapshot<Saved> copy;

    /** With those whose links have only reached the journal. It is saved, since an outage may outlast a restart. */
    private final Set<String> known = ConcurrentHashMap.newKeySet();

    /** When each app was first seen to be announced, by {@link System#nanoTime}. */
    private final Map<String, Long> announced = new ConcurrentHashMap<>();

    private final Upkeep poller = new Upkeep("linked-apps", 1);
    private volatile long lookedAt = System.nanoTime() - TRUSTED.toNanos();
    private String lastSeen = "";

    LinkedApps(RedisCalls calls, Topology topology, Instance instance) {
        this.calls = calls;
        this.topology = topology;
        copy = instance.snapshot("linked-apps-1.json", Saved.class);
        known.addAll(copy.readOr(new Saved(Set.of())).incarnations());
    }

    /** Whether the app is known to have had a link. This needs no Redis. */
    public boolean has(App app) {
        return known.contains(app.incarnation());
    }

    /** False only if the app certainly has no link. */
    public boolean mayHave(App app) {
        return System.nanoTime() - lookedAt >= TRUSTED.toNanos() || has(app);
    }

    /** Notes that a link of the app is about to be taken, even if Redis cannot be told. */
    public void note(App app) {
        known.add(app.incarnation());
    }

    /** Ends when no instance can take the app to have no link. Only its first links have to wait for that. */
    public Uni<Void> announce(App app) {
        note(app);
        Long since = announced.get(app.incarnation());
        if (since == null) {
            return calls.send(Call.evenAtMaxmemory(Command.SADD, KEY).arg(app.incarnation()))
                    .invoke(() -> announced.putIfAbsent(app.incarnation(), System.nanoTime()))
                    .chain(() -> announce(app));
        }
        long left = since + TRUSTED.toNanos() - System.nanoTime();
        Uni<Void> done = Uni.createFrom().voidItem();
        return left <= 0 ? done : done.onItem().delayIt().by(Duration.ofNanos(left));
    }

    void start(@Observes StartupEvent start) {
        poller.every(POLL_MILLIS, this::poll);
    }

    void stop(@Observes ShutdownEvent stop) {
        poller.shutdownNow();
    }

    private void poll() {
        copy.save(new Saved(Set.copyOf(known)));
        look();
    }

    /** The set only grows, unless Redis loses writes. */
    private void look() {
        long asked = System.nanoTime();
        String seen = calls.await(Call.of(Command.SCARD, KEY)) + " " + topology.disruptions();
        if (!seen.equals(lastSeen)) {
            for (Response incarnation : calls.await(Call.of(Command.SMEMBERS, KEY))) {
                known.add(incarnation.toString());
                announced.putIfAbsent(incarnation.toString(), System.nanoTime());
            }
            lastSeen = seen;
        }
        lookedAt = asked;
    }
}
