package io.rollcall.engine.ingest;

import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.deletion.Tombstones;
import io.rollcall.engine.journal.Batch;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.journal.Instance;
import io.rollcall.engine.journal.Journal;
import io.rollcall.engine.kept.KeptCompactor;
import io.rollcall.engine.model.Combination;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.app.StoreVersion;
import io.rollcall.platform.ids.Assignments;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.redis.Topology;
import io.vertx.core.Future;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Brings Redis up to date when the queue has fallen behind, from this instance's earliest mark to the journal's end. */
@Singleton
public final class Replay {
    // Chunks start small: an attempt then costs little if Redis refuses it, and gets somewhere if it is cut short.
    private static final int FIRST_CHUNK_EVENTS = 512;
    private static final int MAX_CHUNK_EVENTS = 32_768;

    /** Once no more than this is left, new events can wait for the rest. */
    private static final long LAST_STRETCH_BYTES = 256 << 10;

    /** Says that Redis lacks events which the journal cannot give. */
    public record EventsLost(String cause) {}

    private final Recorder recorder;
    private final WriteQueue queue;
    private final Journal journal;
    private final Apps apps;
    private final Tombstones tombstones;
    private final Topology topology;
    private final RedisCalls calls;
    private final Instance instance;
    private final IngestCounters counters;
    private final Assignments assignments;
    private final Compactor compactor;
    private final KeptCompactor keeping;
    private final Linker linker;
    private final Revisions revisions;
    private final StoreVersion version;
    private final jakarta.enterprise.event.Event<EventsLost> lost;

    Replay(
            Recorder recorder,
            Journal journal,
            Apps apps,
            Tombstones tombstones,
            Topology topology,
            RedisCalls calls,
            Instance instance,
            IngestCounters counters,
            Assignments assignments,
            Compactor compactor,
            KeptCompactor keeping,
            Linker linker,
            Revisions revisions,
            StoreVersion version,
            jakarta.enterprise.event.Event<EventsLost> lost) {
        this.recorder = recorder;
        queue = recorder.queue();
        this.journal = journal;
        this.apps = apps;
        this.tombstones = tombstones;
        this.topology = topology;
        this.calls = calls;
        this.instance = instance;
        this.counters = counters;
        this.assignments = assignments;
        this.compactor = compactor;
        this.keeping = keeping;
        this.linker = linker;
        this.revisions = revisions;
        this.version = version;
        this.lost = lost;
    }

    /** Counts what an earlier run left in the journal after a position. Blocks. */
    public void inherit(long from) {
        journal.read(
                from,
                journal.end(),
                (batch, end) -> appOf(batch)
                        .ifPresent(app -> queue.inherit(batch.events().size())));
    }

    /** Blocks while it does what Redis allows just now. If it cannot finish, the queue stays behind. */
    public synchronized void catchUp() {
        if (queue.outage().isEmpty()) {
            return;
        }
        try {
            RoundWriter writer = calls.await(resume());
            if (version.current()) {
                new Attempt(writer).run();
            } else if (version.waiting()) {
                queue.fallBehind(StoreVersion.WAITING);
            }
        } catch (RedisDown | LaneWriter.NewRevision e) {
            queue.fallBehind(RedisDown.reasonOf(e));
        } catch (RuntimeException | OutOfMemoryError e) {
            queue.fallBehind(RedisDown.reasonOf(e));
            throw e;
        } finally {
            counters.replaying(false);
        }
    }

    private Future<RoundWriter> resume() {
        return Future.all(IntStream.range(0, topology.lanes())
                        .mapToObj(
                                lane -> LaneWriter.resume(calls, instance.id(), lane, topology.lanes(), journal.end()))
                        .toList())
                .map(lanes -> new RoundWriter(lanes.list(), topology, assignments, compactor, keeping, revisions));
    }

    private Optional<App> appOf(Batch batch) {
        return apps.cached(batch.app()).filter(batch::belongsTo);
    }

    private final class Attempt {
        private final RoundWriter writer;
        private final Map<String, Tombstones.Deletions> deletions = new HashMap<>();
        private List<DatedEvents.Run> chunk = new ArrayList<>();
        private Future<?> inFlight = Future.succeededFuture();
        private int chunkEvents;
        private boolean linksUnderWay;

        /** The journal position up to which all is in the chunk, or sent. */
        private long gathered;

        private int chunkLimit = FIRST_CHUNK_EVENTS;

        Attempt(RoundWriter writer) {
            this.writer = writer;
        }

        void run() {
            // After the revisions were read: whatever changes from here on makes the writer stop.
            apps.awaitReload();
            long done = writer.position();
            // Before anything is written: that moves the marks, which are the only sign.
            if (done < journal.trimmedTo()) {
                lost.fire(new EventsLost("Redis lost events that the journal no longer keeps"));
            }
            counters.replaying(true);
            for (long end = recorder.end(); end - done > LAST_STRETCH_BYTES; end = recorder.end()) {
                replay(done, end);
                done = end;
            }
            replay(done, recorder.hold());
            queue.resume(writer);
        }

        private void replay(long from, long to) {
            journal.read(from, to, (batch, end) -> {
                appOf(batch).ifPresent(app -> gather(app, batch));
                gathered = end;
                if (chunkEvents >= chunkLimit) {
                    send(end);
                    chunkLimit = Math.min(2 * chunkLimit, MAX_CHUNK_EVENTS);
                }
            });
            if (journal.damaged(from, to)) {
                lost.fire(new EventsLost("Redis lacks events that lay in a damaged part of the journal"));
            }
            send(to);
            calls.await(inFlight);
        }

        private void gather(App app, Batch batch) {
            Tombstones.Deletions deleted = deletions.computeIfAbsent(
                    app.incarnation(), key -> tombstones.since(app, batch.takenAt() - Tombstones.MARGIN_MILLIS));
            List<Event> kept = batch.events();
            if (!deleted.isEmpty()) {
                kept = new ArrayList<>();
                for (Event event : batch.events()) {
                    Combination left = deleted.leave(event, app.calendar().dayOf(event.moment()), batch.takenAt());
                    if (left != null) {
                        kept.add(event.with(left));
                    }
                }
            }
            List<IdLink> links = batch.links().stream()
                    .filter(link -> !deleted.ended(link, batch.takenAt()))
                    .toList();
            linker.announced(app, links).await().indefinitely();
            if (Linker.isNeeded(app, kept, links)) {
                // It goes by what Redis holds: the links that came before and, for a link's reach, the events too.
                if (linksUnderWay || Linker.hasReach(links)) {
                    send(gathered);
                    calls.await(inFlight);
                    linksUnderWay = false;
                }
                Linker.Readied readied = linker.ready(app, kept, links).await().indefinitely();
                kept = readied.events();
                links = readied.links();
            }
            chunk.add(new DatedEvents(app, kept, links).all());
            chunkEvents += kept.size() + links.size();
            linksUnderWay |= !links.isEmpty();
        }

        /** Sends the chunk without waiting for it, so that the next one is read meanwhile. */
        private void send(long end) {
            calls.await(inFlight);
            int events = chunkEvents;
            inFlight = writer.write(chunk, end, true, () -> {}).map(done -> {
                queue.replayed(events);
                return null;
            });
            chunk = new ArrayList<>();
            chunkEvents = 0;
        }
    }
}
