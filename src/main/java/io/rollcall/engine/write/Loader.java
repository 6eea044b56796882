package io.rollcall.engine.write;

import io.rollcall.engine.days.LoadListener;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.PositionCache;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Moment;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Writes any number of users' events past the journal. It is a pipeline: while its caller reads on, one stage places, packs
 * and writes the events, and another tells the listener of them. It blocks, and is for one thread. See {@link Loaders}.
 */
public final class Loader {
    private static final int CHUNK_EVENTS = 4096;
    private static final int MAX_WAITING = 32_768;

    /** Some events and their days, which the stages share. */
    private record Chunk(List<Event> events, List<LocalDate> days) {
        Chunk() {
            this(new ArrayList<>(CHUNK_EVENTS), new ArrayList<>(CHUNK_EVENTS));
        }

        void forEach(BiConsumer<Event, LocalDate> taker) {
            for (int i = 0; i < events.size(); i++) {
                taker.accept(events.get(i), days.get(i));
            }
        }
    }

    private final App app;
    private final Dictionary dictionary;
    private final LoadListener listener;
    private final Revisions revisions;
    private final Stage telling = new Stage();
    private final Stage writing = new Stage();
    private Chunk chunk = new Chunk();

    // The rest belongs to the writing stage. The buffer fails after a failover, so only an erasure can end a position.
    private final DayBuffer buffer;
    private final PositionCache.OfApp positions = new PositionCache().forAnotherApp();
    private final Placer placer;
    private Revisions.OfApp cachedAt;

    Loader(App app, Dictionary dictionary, DayBuffer buffer, LoadListener listener, Revisions revisions) {
        this.app = app;
        this.dictionary = dictionary;
        this.buffer = buffer;
        this.listener = listener;
        this.revisions = revisions;
        placer = new Placer(app, positions, buffer::add);
        cachedAt = revisions.of(app);
    }

    /** Adds an event of a day in the app's calendar. Its names must have passed {@link Vocabulary#admit}. */
    public void add(Event event, LocalDate day) {
        chunk.events().add(event);
        chunk.days().add(day);
        if (chunk.events().size() == CHUNK_EVENTS) {
            handOver();
        }
    }

    /** Makes a user active on a day, which says neither when nor how often. Nothing of that is kept. */
    public void add(UserId user, LocalDate day, Combination combination) {
        add(new Event(user, new Moment.Day(day), combination).numbered(Event.UNCOUNTED), day);
    }

    /** Adds a ready segment of direct ids. */
    public void merge(Combination combination, LocalDate day, int segment, Bits users) {
        writing.run(() -> buffer.add(day, segment, new Crowd(combination, users), false));
        telling.run(() -> listener.loaded(app, combination, day, segment, users));
    }

    /** Writes all that it has been given so far. */
    public void flush() {
        handOver();
        writing.drain();
        lookUp();
        buffer.flush();
    }

    /** Writes the rest, and waits until a replica, where there is one, has it all. */
    public void finish() {
        flush();
        telling.drain();
        listener.settle();
        buffer.finish();
    }

    /** Writes no more once this returns, and has told the listener the rest, so that a removal of these rows comes last. */
    public void abandon() {
        writing.drainQuietly();
        telling.drainQuietly();
        listener.settle();
    }

    private void handOver() {
        Chunk full = chunk;
        chunk = new Chunk();
        writing.run(() -> write(full));
        telling.run(() -> full.forEach((event, day) -> listener.loaded(app, event, day)));
    }

    private void write(Chunk events) {
        if (!cachedAt.equals(revisions.of(app))) {
            cachedAt = revisions.of(app);
            positions.clear();
        }
        events.forEach(placer::add);
        if (placer.waiting() >= MAX_WAITING) {
            lookUp();
        }
    }

    private void lookUp() {
        placer.found(dictionary.assignPacked(app, placer.strangers()));
    }
}
