package io.rollcall.engine.ingest;

import io.rollcall.platform.app.Apps;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.time.RealTime;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The events on their way to Redis. One round is in flight at a time, and what arrives meanwhile goes in the next. So there
 * is no timer on an idle service, and little cost per event on a busy one. Small batches pass large ones, which go a part at
 * a time. Whatever goes wrong, the queue falls behind: its events are left to the journal until {@link Replay} hands it back.
 */
public final class WriteQueue {
    /** A round of this weight takes Redis up to 50 ms. */
    private static final int ROUND_WEIGHT = 16_384;

    /** A small batch waits for the round in flight and for its own, so rounds stay short for a while after one has come. */
    private static final int SHORT_ROUND_WEIGHT = 2048;

    private static final long SHORT_ROUNDS_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final int LOOKUP_WEIGHT = 4;
    private static final int LINK_WEIGHT = 8;
    private static final int SMALL_BATCH = 16;

    /** How many times longer a caller may wait while calls are answered: to wait is what slows a flood of events. */
    private static final int PATIENCE = 5;

    private static final Logger LOG = Logger.getLogger(WriteQueue.class);

    /** A batch, with its start and end in the journal. */
    static final class Entry {
        private final PendingAck ack;
        private final DatedEvents events;
        private final long start;
        private final long end;
        private final long nanos = System.nanoTime();
        private int sent;

        Entry(PendingAck ack, DatedEvents events, long start, long end) {
            this.ack = ack;
            this.events = events;
            this.start = start;
            this.end = end;
        }
    }

    private final Apps apps;
    private final IngestCounters counters;
    private final Queue<Entry> small = new ArrayDeque<>();
    private final Queue<Entry> large = new ArrayDeque<>();

    /** The batches that the round in flight completes. */
    private List<Entry> finishing = List.of();

    private boolean inFlight;
    private boolean queueing;
    private @Nullable RoundWriter writer;
    private @Nullable Outage outage = new Outage(RealTime.CLOCK.instant(), "not connected yet");
    private @Nullable Promise<Void> nextCheck;
    private @Nullable Promise<Void> checking;
    private long deferredEvents;
    private long smallAt = System.nanoTime() - SHORT_ROUNDS_NANOS;
    private long offered;
    private long stored;
    private volatile long takenAt = System.nanoTime();

    WriteQueue(Apps apps, IngestCounters counters, long stored) {
        this.apps = apps;
        this.counters = counters;
        this.stored = stored;
    }

    public synchronized Optional<Outage> outage() {
        return Optional.ofNullable(outage);
    }

    /** The journal position before which Redis was last seen to have every event. */
    public synchronized long stored() {
        return stored;
    }

    /** False while batches are left to the journal. */
    synchronized boolean isQueueing() {
        return queueing;
    }

    /** Takes a batch, in the journal's order; {@link #pump} sends it. */
    synchronized void offer(Entry batch) {
        offered = batch.end;
        if (queueing) {
            (batch.events.items() <= SMALL_BATCH ? small : large).add(batch);
            counters.queued(batch.events.size());
        } else {
            defer(batch);
            batch.ack.deferred(batch.end);
        }
    }

    /** Notes events that an earlier run left in the journal. */
    synchronized void inherit(int events) {
        counters.accepted(events);
        deferredEvents += events;
    }

    /** Notes a replay's progress. It also writes events that Redis lost, so only {@link #resume} ends the backlog. */
    synchronized void replayed(int events) {
        long fewer = Math.max(0, Math.min(events, deferredEvents - 1));
        deferredEvents -= fewer;
        counters.stored(fewer);
        counters.replayed(events);
        explain("its backlog is being replayed");
    }

    void pump() {
        RoundWriter current;
        List<DatedEvents.Run> runs = new ArrayList<>();
        long end;
        boolean everyLane;
        synchronized (this) {
            current = writer;
            if (current == null || inFlight || (small.isEmpty() && large.isEmpty() && nextCheck == null)) {
                return;
            }
            finishing = new ArrayList<>();
            long now = System.nanoTime();
            smallAt = small.isEmpty() ? smallAt : now;
            take(small, runs, ROUND_WEIGHT);
            take(large, runs, now - smallAt < SHORT_ROUNDS_NANOS ? SHORT_ROUND_WEIGHT : ROUND_WEIGHT);
            end = Math.min(startOf(small), startOf(large));
            checking = nextCheck;
            nextCheck = null;
            everyLane = checking != null;
            inFlight = true;
        }
        send(current, runs, end, everyLane).onComplete(done -> finish(current), failure -> fail(current, failure));
    }

    /**
     * Ends when Redis is found to still have every event, or the queue is behind.
     *
     * @param end the journal's end, read while no batch could be offered
     */
    public Future<Void> check(long end) {
        Promise<Void> joined;
        synchronized (this) {
            if (writer == null) {
                return Future.succeededFuture();
            }
            offered = Math.max(offered, end);
            joined = nextCheck == null ? Promise.promise() : nextCheck;
            nextCheck = joined;
        }
        pump();
        return joined.future();
    }

    /** Lets no caller wait longer than so many nanoseconds, unless Redis is getting somewhere. */
    public void expire(long most) {
        if (overdue(most)) {
            fallBehind("it is taking events too slowly");
        }
    }

    /** Begins to queue events again, while the replay does its last stretch. */
    synchronized void hold() {
        queueing = true;
    }

    /** Goes on from where the replay ended, unless more events had to be left to the journal meanwhile. */
    void resume(RoundWriter caughtUp) {
        synchronized (this) {
            stored = caughtUp.position();
            if (!queueing) {
                return;
            }
            counters.stored(deferredEvents);
            deferredEvents = 0;
            writer = caughtUp;
            outage = null;
        }
        pump();
    }

    void fallBehind(String reason) {
        List<Entry> left = new ArrayList<>();
        synchronized (this) {
            explain(reason);
            Stream.of(finishing, small, large).forEach(left::addAll);
            for (Entry batch : left) {
                counters.queued(-batch.events.size());
                defer(batch);
            }
            small.clear();
            large.clear();
            finishing = List.of();
            writer = null;
            inFlight = false;
            queueing = false;
            endCheck();
            checking = nextCheck;
            nextCheck = null;
            endCheck();
        }
        // Outside the lock: a caller who is answered may record more at once, and the recorder's lock comes first.
        left.forEach(batch -> batch.ack.deferred(batch.end));
    }

    private void take(Queue<Entry> queue, List<DatedEvents.Run> runs, int most) {
        for (int weight = 0; weight < most && !queue.isEmpty(); ) {
            Entry batch = queue.element();
            int from = batch.sent;
            while (weight < most && batch.sent < batch.events.items()) {
                weight += weightOf(batch.events, batch.sent++);
            }
            runs.add(new DatedEvents.Run(batch.events, from, batch.sent));
            if (batch.sent == batch.events.items()) {
                finishing.add(queue.remove());
            }
        }
    }

    private static int weightOf(DatedEvents batch, int item) {
        if (item >= batch.size()) {
            return LINK_WEIGHT;
        }
        return batch.hasDirectId(item) ? 1 : LOOKUP_WEIGHT;
    }

    private long startOf(Queue<Entry> queue) {
        return queue.isEmpty() ? offered : queue.element().start;
    }

    private synchronized boolean overdue(long most) {
        long now = System.nanoTime();
        long allowed = writer != null && now - takenAt < most ? PATIENCE * most : most;
        return Stream.concat(finishing.stream(), Stream.of(small.peek(), large.peek()))
                .anyMatch(batch -> batch != null && now - batch.nanos > allowed);
    }

    private void explain(String reason) {
        outage = new Outage(outage == null ? RealTime.CLOCK.instant() : outage.since(), reason);
    }

    private void defer(Entry batch) {
        deferredEvents += batch.events.size();
        counters.deferred(batch.events.size());
    }

    private void endCheck() {
        if (checking != null) {
            checking.complete();
            checking = null;
        }
    }

    /** Fails if an app has changed so that its events belong elsewhere; the replay then places them anew. */
    private Future<Void> send(RoundWriter by, List<DatedEvents.Run> runs, long end, boolean everyLane) {
        return Future.<Void>succeededFuture()
                .compose(start -> {
                    for (DatedEvents.Run run : runs) {
                        if (apps.cached(run.of().app.name())
                                .filter(run.of().app::storesLike)
                                .isEmpty()) {
                            throw new RedisDown("an app changed while its events were on their way");
                        }
                    }
                    return by.write(runs, end, everyLane, () -> takenAt = System.nanoTime());
                })
                .recover(failure -> failure instanceof LaneWriter.NewRevision
                        ? Future.fromCompletionStage(apps.reload().subscribeAsCompletionStage())
                                .compose(loaded -> send(by, runs, end, everyLane))
                        : Future.failedFuture(failure));
    }

    private void finish(RoundWriter by) {
        List<Entry> done;
        synchronized (this) {
            if (!writesBy(by)) {
                return;
            }
            done = finishing;
            finishing = List.of();
            inFlight = false;
            stored = by.position();
            endCheck();
        }
        for (Entry batch : done) {
            counters.queued(-batch.events.size());
            counters.stored(batch.events.size());
        }
        pump();
        done.forEach(batch -> batch.ack.stored());
    }

    private void fail(RoundWriter by, Throwable failure) {
        if (!(failure instanceof RedisDown)) {
            LOG.error("Redis rejected events; they stay in the journal", failure);
        }
        if (writesBy(by)) {
            fallBehind(RedisDown.reasonOf(failure));
        }
    }

    private synchronized boolean writesBy(RoundWriter by) {
        return by.equals(writer);
    }
}
