package io.rollcall.platform.app;

import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Stamps;
import io.rollcall.platform.redis.Topology;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import jakarta.inject.Singleton;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * A stamp in each lane that changes when an app does, or when something is deleted. A script that writes events
 * compares it, so no instance can write by settings or tombstones that are out of date.
 */
@Singleton
public final class Revisions {
    private static final Script PAUSE = new Script("platform/app/pause.lua");

    /** In case the instance that paused the writes dies. */
    private static final int MAX_PAUSED_SECONDS = 10;

    private static final String FIELD = "revision";

    private final RedisCalls calls;
    private final Topology topology;
    private final AtomicBoolean owed = new AtomicBoolean();

    Revisions(RedisCalls calls, Topology topology) {
        this.calls = calls;
        this.topology = topology;
    }

    /** The hash that holds a lane's revision, beside each instance's mark in its journal. */
    public static String laneKey(int lane) {
        return Partitions.prefix(lane) + "lane";
    }

    /** Blocks until every lane has a new revision. */
    public void advance() {
        String revision = Stamps.random();
        calls.awaitAll(IntStream.range(0, topology.lanes())
                .mapToObj(lane -> Call.evenAtMaxmemory(Command.HSET, laneKey(lane))
                        .arg(FIELD)
                        .arg(revision))
                .toList());
    }

    /** Notes that the catalog may have changed with no new revision, since Redis failed just then. */
    void owe() {
        owed.set(true);
    }

    /** Blocks, and advances if that is owed. */
    void catchUp() {
        if (owed.getAndSet(false)) {
            try {
                advance();
            } catch (RedisDown e) {
                owe();
                throw e;
            }
        }
    }

    public Uni<String> current() {
        return calls.send(Call.of(Command.HGET, laneKey(Partitions.HOME)).arg(FIELD))
                .map(reply -> reply == null ? "" : reply.toString());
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

    private void pause(int seconds) {
        calls.awaitAll(IntStream.range(0, topology.lanes())
                .mapToObj(lane -> PAUSE.on(lane).arg(laneKey(lane)).arg(seconds))
                .toList());
    }
}
