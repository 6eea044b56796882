package io.rollcall.engine.ingest;

import io.rollcall.engine.days.LoadListener;
import io.rollcall.engine.journal.Batch;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.Journal;
import io.rollcall.engine.journal.JournalSettings;
import io.rollcall.engine.journal.RecordFormat;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.time.RealTime;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.util.List;

/** Takes events: each batch goes into the journal, and then into the queue for Redis. */
@Singleton
public final class Recorder {
    private final Journal journal;
    private final IngestCounters counters;
    private final LoadListener listener;
    private final int mostQueued;
    private final WriteQueue queue;

    Recorder(Journal journal, Apps apps, IngestCounters counters, JournalSettings settings, LoadListener listener) {
        this.journal = journal;
        this.counters = counters;
        this.listener = listener;
        mostQueued = settings.queue();
        queue = new WriteQueue(apps, counters, journal.checkpoint());
    }

    /** Ends when the events are safe. Their names count, whatever the app's limit: see {@link Intake}. */
    Uni<Durability> record(App app, List<Event> events) {
        return record(app, new Linker.Readied(events, List.of(), false));
    }

    /** The same with links. */
    Uni<Durability> record(App app, Linker.Readied batch) {
        return batch.events().isEmpty() && batch.links().isEmpty()
                ? Uni.createFrom().item(Durability.IN_REDIS)
                : Uni.createFrom().emitter(caller -> take(app, batch, caller));
    }

    /** The same for one event, which is skipped if its id means no user. */
    public Uni<Durability> record(App app, Event event) {
        if (event.user().meansNoUser(app)) {
            counters.skipped(1);
            return record(app, List.of());
        }
        return record(app, List.of(event));
    }

    /** Refuses now what {@link #record} would. */
    public void requireRoom() {
        if (counters.queued() >= mostQueued) {
            throw new Busy("%d events are waiting for Redis; send these again shortly".formatted(counters.queued()));
        }
    }

    public WriteQueue queue() {
        return queue;
    }

    /** The journal's end, at a moment when the queue has been offered all before it. */
    public synchronized long end() {
        return journal.end();
    }

    /** Makes the queue keep all that comes after the returned position. */
    synchronized long hold() {
        queue.hold();
        return journal.end();
    }

    private void take(App app, Linker.Readied batch, UniEmitter<? super Durability> caller) {
        List<Event> events = batch.events();
        requireRoom();
        DatedEvents dated = new DatedEvents(app, events, batch.links());
        ByteBuffer record = RecordFormat.write(
                new Batch(app.name(), app.incarnation(), RealTime.CLOCK.millis(), events, batch.links()));
        PendingAck ack = new PendingAck(caller, journal);
        int bytes = record.remaining();
        synchronized (this) {
            if (batch.unready() && queue.isQueueing()) {
                queue.fallBehind("it did not say which ids are linked");
            }
            long end = journal.append(record);
            counters.accepted(events.size());
            queue.offer(new WriteQueue.Entry(ack, dated, end - bytes, end));
        }
        queue.pump();
        for (int i = 0; i < events.size(); i++) {
            listener.loaded(app, events.get(i), dated.days[i]);
        }
        ack.stored();
    }
}
