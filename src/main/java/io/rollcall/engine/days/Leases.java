package io.rollcall.engine.days;

import io.quarkus.logging.Log;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Stamps;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Lets one thread of all instances at a time compact, move, edit or expire an app's days. Methods block. */
@Singleton
public record Leases(RedisCalls calls, Vertx vertx) {
    private static final Script LEASE = new Script("engine/days/lease.lua");
    private static final Duration TERM = Duration.ofSeconds(12);
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration HELD_OFF = Duration.ofSeconds(3);
    private static final Duration PAUSE = Duration.ofMillis(25);

    /** For upkeep: the lease, unless someone has it or waits for it. */
    public Optional<Lease> tryTake(String subject) {
        return take(subject, "try");
    }

    /** For a request: waits for the lease, longer than a dead holder's would last. */
    public Lease await(String subject) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (System.nanoTime() - deadline < 0) {
            Optional<Lease> lease = take(subject, "wait");
            if (lease.isPresent()) {
                return lease.get();
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        throw new Busy("this app's days are being converted or rewritten; try again when that is over");
    }

    /** Keeps upkeep from taking a lease while some work runs, and for a few seconds more. Requests can still take it. */
    public void holdOff(String subject, Runnable work) {
        Supplier<Call> holding = () -> Call.evenAtMaxmemory(Command.PSETEX, key(subject) + ":held-off")
                .arg(HELD_OFF.toMillis())
                .arg("");
        calls.await(holding.get());
        long renewal = vertx.setPeriodic(HELD_OFF.toMillis() / 4, timer -> calls.submit(holding.get()));
        try {
            work.run();
        } finally {
            vertx.cancelTimer(renewal);
        }
    }

    private static String key(String subject) {
        return Partitions.prefix(Partitions.HOME) + "lease-" + subject;
    }

    private Optional<Lease> take(String subject, String verb) {
        String key = key(subject);
        String holder = Stamps.random();
        return calls.await(call(key, holder, verb)).toBoolean()
                ? Optional.of(new Lease(key, holder))
                : Optional.empty();
    }

    private static Call call(String key, String holder, String verb) {
        return LEASE.on(Partitions.HOME).arg(key).arg(holder).arg(verb).arg(TERM.toMillis());
    }

    /** It renews itself until it is closed. */
    public final class Lease implements AutoCloseable {
        private final String key;
        private final String holder;
        private final long renewal;

        private Lease(String key, String holder) {
            this.key = key;
            this.holder = holder;
            renewal = vertx.setPeriodic(TERM.toMillis() / 4, timer -> calls.submit(call(key, holder, "renew")));
        }

        /** Whether a request is waiting for it. */
        public boolean isWanted() {
            return calls.await(Call.of(Command.EXISTS, key + ":wanted")).toBoolean();
        }

        /** Fails if the lease ran out at any time, as it can in an outage. */
        public void requireUnbroken() {
            if (!calls.await(call(key, holder, "renew")).toBoolean()) {
                throw new Busy("Redis was away for so long that days may have moved meanwhile; send the request again");
            }
        }

        @Override
        public void close() {
            vertx.cancelTimer(renewal);
            try {
                calls.await(call(key, holder, "leave"));
            } catch (RedisDown e) {
                Log.debugf("A lease is left to run out: %s", e.reason());
            }
        }
    }
}
