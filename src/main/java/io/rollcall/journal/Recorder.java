package io.rollcall.journal;

import io.rollcall.app.App;
import io.rollcall.app.Apps;
import io.rollcall.app.RealTime;
import io.rollcall.redis.Topology;
import io.rollcall.refusal.Busy;
import io.rollcall.store.LoadListener;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Takes events: each batch goes into the journal, and then to the lanes that its users lie in. */
@Singleton
public final class Recorder {
    private final Journal journal;
    private final Topology topology;
    private final Ledger ledger;
    private final LoadListener listener;
    private final int mostQueued;
    private final List<Lane> lanes;

    Recorder(
            Journal journal,
            Checkpoint checkpoint,
            Topology topology,
            Apps apps,
            Ledger ledger,
            JournalSettings settings,
            LoadListener listener) {
        this.journal = journal;
        this.topology = topology;
        this.ledger = ledger;
        this.listener = listener;
        mostQueued = settings.queue();
        lanes = Stream.generate(() -> new Lane(apps, ledger, topology.lanes(), checkpoint.position()))
                .limit(topology.lanes())
                .toList();
    }

    /** Ends when the events are safe. Their names must have passed the app's {@code Vocabulary}. */
    public Uni<Kept> record(App app, List<Event> events) {
        return events.isEmpty()
                ? Uni.createFrom().item(Kept.IN_REDIS)
                : Uni.createFrom().emitter(caller -> take(app, events, caller));
    }

    /** Refuses now what {@link #record} would, so that an overload is not made worse by parsing it. */
    public void requireRoom() {
        if (ledger.queued() >= mostQueued) {
            throw new Busy("%d events are waiting for Redis; send these again shortly".formatted(ledger.queued()));
        }
    }

    List<Lane> lanes() {
        return lanes;
    }

    /** The journal's end, at a moment when every lane has been offered all before it. */
    synchronized long end() {
        return journal.end();
    }

    /** Makes some lanes queue all that comes after the returned position. */
    synchronized long hold(List<Lane> held) {
        held.forEach(Lane::hold);
        return journal.end();
    }

    private void take(App app, List<Event> events, UniEmitter<? super Kept> caller) {
        requireRoom();
        List<Writes.Write> writes = new ArrayList<>(events.size());
        Map<Lane, List<Writes.Write>> shares = new HashMap<>();
        for (Event event : events) {
            Writes.Write write = Writes.Write.of(app, event);
            writes.add(write);
            shares.computeIfAbsent(lanes.get(topology.laneOf(write.address().partition())), lane -> new ArrayList<>())
                    .add(write);
        }
        ByteBuffer record =
                RecordFormat.write(new Batch(app.name(), app.incarnation(), RealTime.CLOCK.millis(), events));
        // One share more than the lanes have, so that the caller is not answered before the listener has heard.
        Ticket ticket = new Ticket(caller, journal, shares.size() + 1);
        long now = System.nanoTime();
        synchronized (this) {
            long end = journal.append(record);
            ledger.accepted(events.size());
            shares.forEach((lane, share) -> lane.offer(new Lane.Share(ticket, app, share, end, now)));
        }
        shares.keySet().forEach(Lane::pump);
        for (int i = 0; i < events.size(); i++) {
            Event event = events.get(i);
            listener.loaded(app, event.activities(), writes.get(i).day(), event.user());
        }
        ticket.stored();
    }
}
