package io.rollcall.engine.ingest;

import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.kept.KeptCompactor;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.ids.Assignments;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Topology;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Writes events a round at a time: it looks up the ids that it does not know, drops what it has stored before, and adds a
 * block to each slice that is left. Every lane that an event belongs to has its mark checked, even for a repeat, so a round
 * that succeeds has all its events in Redis.
 */
final class RoundWriter {
    private final List<LaneWriter> lanes;
    private final Topology topology;
    private final Assignments assignments;
    private final Compactor compactor;
    private final KeptCompactor keeping;
    private final Revisions revisions;
    private RecentWrites recent;
    private long disruptions;

    RoundWriter(
            List<LaneWriter> lanes,
            Topology topology,
            Assignments assignments,
            Compactor compactor,
            KeptCompactor keeping,
            Revisions revisions) {
        this.lanes = lanes;
        this.topology = topology;
        this.assignments = assignments;
        this.compactor = compactor;
        this.keeping = keeping;
        this.revisions = revisions;
        recent = new RecentWrites(revisions::of);
    }

    /** The journal position before which every lane has all its events. */
    long position() {
        long least = Long.MAX_VALUE;
        for (LaneWriter lane : lanes) {
            least = Math.min(least, lane.position());
        }
        return least;
    }

    /**
     * Writes some events. After a {@link LaneWriter.NewRevision} the same round may be given again, once the apps have been
     * reloaded; after any other failure this writer is of no more use.
     *
     * @param end the journal position before which all events are then stored
     * @param everyLane whether to check and move the marks of the lanes with no event too
     * @param onTaken runs whenever Redis has taken a call
     */
    Future<Void> write(List<DatedEvents.Run> runs, long end, boolean everyLane, Runnable onTaken) {
        // A failover may have lost an app's new revision.
        if (recent.isWornOut() || disruptions != topology.disruptions()) {
            disruptions = topology.disruptions();
            recent = new RecentWrites(revisions::of);
        }
        IdentityHashMap<App, Round> rounds = new IdentityHashMap<>(2);
        runs.forEach(run -> rounds.computeIfAbsent(run.of().app, app -> new Round(app, recent, compactor, keeping))
                .add(run));
        Future<Void> found = Future.succeededFuture();
        for (Round round : rounds.values()) {
            List<UserId> strangers = round.placer.strangers();
            if (!strangers.isEmpty()) {
                found = found.compose(before -> assignments.assign(
                                round.app,
                                strangers,
                                lookups -> lookUp(
                                        lookups.stream()
                                                .map(lookup -> Step.ids(round.app, lookup))
                                                .toList(),
                                        onTaken)))
                        .map(positions -> {
                            round.placer.found(positions);
                            return null;
                        });
            }
        }
        return found.compose(all -> store(rounds.values(), end, everyLane, onTaken))
                .andThen(written -> recent.endRound(written.succeeded()));
    }

    private Future<Void> store(Collection<Round> rounds, long end, boolean everyLane, Runnable onTaken) {
        Map<Integer, List<Step>> byLane = new HashMap<>();
        for (int lane = 0; everyLane && lane < lanes.size(); lane++) {
            byLane.put(lane, new ArrayList<>());
        }
        for (Round round : rounds) {
            round.partitions()
                    .forEach(
                            partition -> byLane.computeIfAbsent(topology.laneOf(partition), lane -> new ArrayList<>()));
            addByLane(round.steps(), byLane);
        }
        return send(byLane, end, onTaken).mapEmpty();
    }

    private Future<List<Response>> lookUp(List<Step> steps, Runnable onTaken) {
        Map<Integer, List<Step>> byLane = new HashMap<>();
        addByLane(steps, byLane);
        return send(byLane, 0, onTaken)
                .map(replies -> steps.stream()
                        .map(step -> Objects.requireNonNull(replies.get(topology.laneOf(step.partition())))
                                .next())
                        .toList());
    }

    private void addByLane(List<Step> steps, Map<Integer, List<Step>> byLane) {
        steps.forEach(step -> byLane.computeIfAbsent(topology.laneOf(step.partition()), lane -> new ArrayList<>())
                .add(step));
    }

    /** Ends when every lane has. A new revision counts as the failure only if there is no worse one. */
    private Future<Map<Integer, Iterator<Response>>> send(Map<Integer, List<Step>> byLane, long end, Runnable onTaken) {
        Map<Integer, Future<List<Response>>> writes = new HashMap<>();
        byLane.forEach((lane, steps) -> writes.put(lane, lanes.get(lane).write(steps, end, onTaken)));
        return Future.join(List.copyOf(writes.values())).transform(joined -> {
            Throwable failure = null;
            Map<Integer, Iterator<Response>> replies = new HashMap<>();
            for (Map.Entry<Integer, Future<List<Response>>> write : writes.entrySet()) {
                if (write.getValue().succeeded()) {
                    replies.put(write.getKey(), write.getValue().result().iterator());
                } else if (failure == null || failure instanceof LaneWriter.NewRevision) {
                    failure = write.getValue().cause();
                }
            }
            return failure == null ? Future.succeededFuture(replies) : Future.failedFuture(failure);
        });
    }
}
