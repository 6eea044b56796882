package io.rollcall.platform.app;

import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Stamps;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Tells instances that what they remember is out of date. Each lane has a revision that changes when any app does, or when
 * anything is deleted. A script that writes events compares it, so no instance can write by old settings or tombstones.
 * Each app has a revision too, which changes only with its own deletions, so that the caches of other apps can stay.
 */
@Singleton
public final class Revisions {
    private static final Script PAUSE = new Script("platform/app/pause.lua");

    /** In case the instance that paused the writes dies. */
    private static final int MAX_PAUSED_SECONDS = 10;

    private static final String FIELD = "revision";
    private static final String OF_APPS = Partitions.prefix(Partitions.HOME) + "revisions";

    /** A deletion changes its app's revision this often while it runs. */
    private static final Duration RENEWED_EVERY = Duration.ofSeconds(4);

    /** So after this long with no change, none is running, even if the last was killed and never said that it had ended. */
    private static final Duration SETTLED_AFTER = Duration.ofSeconds(15);

    /** An app's revision, and when this instance first saw it. */
    public record OfApp(String stamp, long seenAtNanos) {
        /** Where nothing was ever deleted. */
        public static final OfApp FIRST = new OfApp("", 0);

        /** False while a deletion may take out what is being written, so that nothing may be remembered as stored. */
        public boolean settled() {
            return stamp.isEmpty() || System.nanoTime() - seenAtNanos > SETTLED_AFTER.toNanos();
        }
    }

    /** A deletion under way in this instance. */
    public final class Deletion implements AutoCloseable {
        private final App app;
        private volatile long announcedAt;

        private Deletion(App app) {
            this.app = app;
            announce();
        }

        private void announce() {
            announcedAt = System.nanoTime();
            advance(app);
        }

        @Override
        public void close() {
            deletions.remove(this);
            announce();
        }
    }

    private final RedisCalls calls;
    private final StoreVersion version;
    private final AtomicBoolean owed = new AtomicBoolean();
    private final Set<Deletion> deletions = ConcurrentHashMap.newKeySet();
    private final Map<String, OfApp> seen = new ConcurrentHashMap<>();

    Revisions(RedisCalls calls, StoreVersion version) {
        this.calls = calls;
        this.version = version;
    }

    /** The hash that holds a lane's revision, beside each instance's mark in its journal. */
    public static String laneKey(int lane) {
        return Partitions.prefix(lane) + "lane";
    }

    /** Blocks. Whatever takes users or events out of an app must do so inside this. */
    public Deletion deleting(App app) {
        Deletion deletion = new Deletion(app);
        deletions.add(deletion);
        return deletion;
    }

    /** Blocks until an app, and then every lane, has a new revision. */
    public void advance(App app) {
        calls.await(Call.evenAtMaxmemory(Command.HSET, OF_APPS).arg(app.name()).arg(Stamps.random()));
        advance();
    }

    /** An app's revision as it was at most a second ago, or when the apps were last reloaded. */
    public OfApp of(App app) {
        return seen.getOrDefault(app.name(), OfApp.FIRST);
    }

    /** An app's revision in Redis now. An instance of version 2 changes only the lanes'. */
    public Uni<String> current(App app) {
        Call read = version.current() ? Call.of(Command.HGET, OF_APPS).arg(app.name()) : readLanes();
        return calls.send(read).map(reply -> Objects.toString(reply, ""));
    }

    /** The first lane's revision in Redis now. Blocks. */
    public String current() {
        return Objects.toString(calls.await(readLanes()), "");
    }

    /** A slow read may bring an old stamp back, which only counts as one more change. */
    Uni<Void> reload() {
        return calls.send(Call.of(Command.HGETALL, OF_APPS))
                .invoke(pairs -> {
                    for (int i = 0; i < pairs.size(); i += 2) {
                        seen.merge(
                                pairs.get(i).toString(),
                                new OfApp(pairs.get(i + 1).toString(), System.nanoTime()),
                                (known, read) -> known.stamp().equals(read.stamp()) ? known : read);
                    }
                })
                .replaceWithVoid();
    }

    /** Blocks until every lane has a new revision. */
    private void advance() {
        String revision = Stamps.random();
        calls.awaitInEachLane(lane ->
                Call.evenAtMaxmemory(Command.HSET, laneKey(lane)).arg(FIELD).arg(revision));
    }

    /** The same after a change to the catalog. If it fails, {@link #catchUp} makes up for it. */
    void advanceOrOwe() {
        try {
            advance();
        } catch (RedisDown e) {
            owe();
            throw e;
        }
    }

    /** Notes that the catalog may have changed with no new revision, since Redis failed just then. */
    void owe() {
        owed.set(true);
    }

    /** Blocks, and advances if that is owed, or due for a deletion. */
    void catchUp() {
        deletions.stream()
                .filter(deletion -> System.nanoTime() - deletion.announcedAt > RENEWED_EVERY.toNanos())
                .forEach(Deletion::announce);
        if (owed.getAndSet(false)) {
            advanceOrOwe();
        }
    }

    /** Blocks for some short work, during which events and sign-ins of all apps wait. */
    boolean whilePaused(BooleanSupplier work) {
        try {
            pause(MAX_PAUSED_SECONDS);
            return work.getAsBoolean();
        } finally {
            pause(0);
        }
    }

    private static Call readLanes() {
        return Call.of(Command.HGET, laneKey(Partitions.HOME)).arg(FIELD);
    }

    private void pause(int seconds) {
        calls.awaitInEachLane(lane -> PAUSE.on(lane).arg(laneKey(lane)).arg(seconds));
    }
}
