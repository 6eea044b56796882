package io.rollcall.engine.fleet;

import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.rollcall.engine.deletion.Tombstones;
import io.rollcall.engine.ingest.IngestCounters;
import io.rollcall.engine.ingest.Recorder;
import io.rollcall.engine.ingest.Replay;
import io.rollcall.engine.journal.Journal;
import io.rollcall.platform.app.Upkeep;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.redis.RedisSettings;
import io.rollcall.platform.redis.Topology;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** The journal's upkeep, from start to stop.  */
@Singleton
final class JournalJobs {
    private static final Duration SLACK = Duration.ofMillis(500);
    private static final Duration STARTING = Duration.ofSeconds(5);
    private static final int SMALL_BACKLOG = 10_000;
    private static final Duration DRAINING = Duration.ofSeconds(15);
    private static final Logger LOG = Logger.getLogger(JournalJobs.class);

    private final Recorder recorder;
    private final Replay replay;
    private final Journal journal;
    private final Roster roster;
    private final Exactness exactness;
    private final DataLoss loss;
    private final IngestCounters counters;
    private final Tombstones tombstones;
    private final Topology topology;
    private final RedisCalls calls;
    private final long longestWait;
    private final Upkeep threads = new Upkeep("journal-jobs", 5);
    private boolean wasBehind;

    JournalJobs(
            Recorder recorder,
            Replay replay,
            Journal journal,
            Roster roster,
            Exactness exactness,
            DataLoss loss,
            IngestCounters counters,
            Tombstones tombstones,
            Topology topology,
            RedisCalls calls,
            RedisSettings settings) {
        this.recorder = recorder;
        this.replay = replay;
        this.journal = journal;
        this.roster = roster;
        this.exactness = exactness;
        this.loss = loss;
        this.counters = counters;
        this.tombstones = tombstones;
        this.topology = topology;
        this.calls = calls;
        longestWait = settings.deadline().plus(SLACK).toNanos();
    }

    void start(@Observes StartupEvent start) {
        replay.inherit(journal.checkpoint());
        // The roster says whether this instance may write yet.
        threads.attempt(() -> roster.report(false, topology.mastersId(), counters.pending()));
        // With no backlog this is a few round trips, so the first event gets 200. A backlog must not delay the start.
        if (counters.pending() < SMALL_BACKLOG) {
            CompletableFuture.runAsync(() -> threads.attempt(replay::catchUp), threads)
                    .completeOnTimeout(null, STARTING.toSeconds(), TimeUnit.SECONDS)
                    .join();
        }
        threads.attempt(() -> beat(true));
        threads.every(100, () -> recorder.queue().expire(longestWait));
        threads.every(200, replay::catchUp);
        threads.every(400, () -> beat(false));
        threads.every(400, () -> {
            if (exactness.outage().isEmpty()) {
                tombstones.refresh();
            }
        });
        threads.every(1000, this::trim);
    }

    void stop(@Observes ShutdownEvent stop) throws InterruptedException {
        threads.shutdown();
        try {
            if (threads.awaitTermination(DRAINING.toSeconds(), TimeUnit.SECONDS) && drain()) {
                roster.leave();
                return;
            }
        } catch (RedisDown e) {
            LOG.warn(e.detail());
        }
        LOG.warnf(
                "Stopping before Redis has confirmed all events (%d pending). Start again with the same data directory",
                counters.pending());
    }

    private boolean drain() {
        checkMarks();
        replay.catchUp();
        // Once this instance has left, no one would replay what a failover loses.
        calls.awaitReplicas();
        checkMarks();
        journal.saveCheckpoint(stored());
        loss.look(loss.compare());
        return exactness.drained();
    }

    private void beat(boolean starting) {
        long disruptions = topology.disruptions();
        String mastersId = topology.mastersId();
        // Side by side, since each may wait behind a round of events, and a late report makes counts inexact.
        var compared = loss.compare();
        checkMarks();
        var outage = exactness.outage();
        boolean looked = loss.look(compared);
        if (outage.isPresent() != wasBehind) {
            wasBehind = outage.isPresent();
            outage.ifPresentOrElse(
                    why -> LOG.warnf("Events go to the journal until Redis takes them: %s", why.reason()),
                    () -> LOG.info("Redis takes events again, and has all that the journal holds"));
        }
        boolean drained = exactness.drained() && looked && disruptions == topology.disruptions();
        Roster.View view = roster.report(drained, mastersId, counters.pending());
        if (looked) {
            exactness.checked(disruptions, view, starting);
        }
    }

    private void checkMarks() {
        calls.await(recorder.queue().check(recorder.end()));
    }

    /** Nothing ages in an outage: however long it lasts, Redis may come back without its last writes. */
    private void trim() {
        long stored = stored();
        journal.saveCheckpoint(stored);
        if (exactness.outage().isEmpty()) {
            journal.trim(stored);
        }
    }

    private long stored() {
        return recorder.queue().stored();
    }
}
