package io.rollcall.engine.fleet;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.engine.ingest.Replay;
import io.rollcall.engine.journal.Instance;
import io.rollcall.platform.app.Snapshot;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Topology;
import io.rollcall.platform.redis.WriteCounts;
import io.rollcall.platform.time.RealTime;
import io.vertx.redis.client.Response;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The alarm that Redis lacks acknowledged writes which nothing can put back. It stands until an admin clears it.
 *
 * <p>Instances tell each other of it through Redis, and each keeps it on disk, since Redis may lose the alarm too. For
 * the same reason they count the times that it was cleared: an alarm from before the last of those is over. Methods that
 * reach Redis block.
 */
@Singleton
public final class DataLoss {
    static final String KEY = Partitions.prefix(Partitions.HOME) + "loss";

    private static final Script SHARE = new Script("engine/fleet/loss.lua");
    private static final Logger LOG = Logger.getLogger(DataLoss.class);

    /** When a loss was first noticed, and by what sign. */
    @RegisterForReflection
    public record Alarm(Instant since, String cause) {}

    /** @param news whether the alarm was raised here, and Redis has yet to hear of it */
    @RegisterForReflection
    record Saved(
            @Nullable Alarm alarm,
            boolean news,
            long clearings,
            Map<String, Long> writes,
            Map<String, Long> evictions) {}

    private final RedisCalls calls;
    private final WriteCounts writes;
    private final Topology topology;
    private final Snapshot<Saved> file;
    private final Map<String, Long> evictions = new HashMap<>();
    private volatile @Nullable Alarm alarm;
    private volatile long findings;

    private boolean news;
    private long clearings;
    private boolean watching;

    DataLoss(RedisCalls calls, Topology topology, Instance self, MeterRegistry meters) {
        this.calls = calls;
        this.topology = topology;
        writes = calls.writeCounts();
        file = self.snapshot("loss-1.json", Saved.class);
        Saved saved = file.read().orElse(null);
        writes.resume(self.id(), saved == null ? Map.of() : saved.writes());
        if (saved != null) {
            alarm = saved.alarm();
            findings = alarm == null ? 0 : 1;
            news = saved.news();
            clearings = saved.clearings();
            evictions.putAll(saved.evictions());
            watching = true;
        }
        Gauge.builder("rollcall.data.lost", () -> alarm == null ? 0 : 1)
                .description("1 from when Redis is found to have lost data for good, until an admin clears it")
                .register(meters);
    }

    public Optional<Alarm> alarm() {
        return Optional.ofNullable(alarm);
    }

    /** Rises with each sign of a loss that this instance meets, also while the alarm stands. */
    public long findings() {
        return findings;
    }

    /** Ends the alarm on every instance. */
    public synchronized void clear() {
        look(compare());
        share(true);
        LOG.info("The alarm for lost data was cleared");
    }

    /** Begins to read the counters that {@link #look} goes by. */
    CompletableFuture<Boolean> compare() {
        return writes.compare().toCompletionStage().toCompletableFuture();
    }

    /** Looks for signs of a loss, and tells Redis of any. False if some master could not be asked. */
    synchronized boolean look(CompletableFuture<Boolean> compared) {
        boolean whole = compared.join();
        if (writes.takeLoss()) {
            raise("Redis lost writes that skip the journal, such as imports, sign-ins, flags or deletions");
        }
        topology.evictions().forEach((server, evicted) -> {
            Long before = evictions.put(server, evicted);
            // What a server evicted before this instance first met it may have been anyone's.
            if (watching && evicted > (before == null ? 0 : before)) {
                raise("Redis evicted keys; set its maxmemory-policy to noeviction");
            }
        });
        watching |= whole;
        save();
        if (news) {
            share(false);
        }
        return whole;
    }

    /** Learns what the other instances have found or cleared, if Redis's {@code clearings} and {@code since} show news. */
    synchronized void refresh(Response state) {
        Alarm own = alarm;
        if (clearingsIn(state) != clearings
                || !Objects.toString(state.get(1), "")
                        .equals(own == null ? "" : own.since().toString())) {
            share(false);
        }
    }

    void eventsLost(@Observes Replay.EventsLost lost) {
        raise(lost.cause());
    }

    private synchronized void raise(String cause) {
        findings++;
        news = true;
        if (alarm == null) {
            sound(new Alarm(RealTime.CLOCK.instant(), cause));
        }
        save();
    }

    private synchronized void share(boolean clearing) {
        Alarm own = alarm;
        Call call = SHARE.on(Partitions.HOME).arg(KEY).arg(clearings).arg(clearing ? "clear" : news ? "raise" : "keep");
        if (own != null) {
            call.arg(own.since().toString()).arg(own.cause());
        }
        Response state = calls.await(call);
        news = false;
        clearings = clearingsIn(state);
        Alarm shared = state.get(1) == null
                ? null
                : new Alarm(Instant.parse(state.get(1).toString()), state.get(2).toString());
        if (own == null && shared != null) {
            findings++;
            sound(shared);
        }
        alarm = shared;
        save();
    }

    private static long clearingsIn(Response state) {
        return state.get(0) == null ? 0 : state.get(0).toLong();
    }

    private void sound(Alarm raised) {
        alarm = raised;
        LOG.errorf("Data is lost: %s. Counts are not exact until an admin calls DELETE /v1/data-loss", raised.cause());
    }

    private void save() {
        if (watching || alarm != null) {
            file.save(new Saved(alarm, news, clearings, writes.seen(), Map.copyOf(evictions)));
        }
    }
}
