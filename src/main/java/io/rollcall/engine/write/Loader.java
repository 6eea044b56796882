package io.rollcall.engine.write;

import io.rollcall.engine.days.LoadListener;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.PositionCache;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Moment;
import java.time.LocalDate;
import java.util.function.Supplier;

/** Writes any number of users' events past the journal. It blocks, and is for one thread. See {@link Loaders}. */
public final class Loader {
    private static final int MAX_WAITING = 32_768;

    private final App app;
    private final Dictionary dictionary;
    private final DayBuffer buffer;
    private final LoadListener listener;
    private final Supplier<String> revision;

    /** The buffer fails after a failover, so only an erasure can end a position here, and that changes the revision. */
    private final PositionCache.OfApp positions = new PositionCache().forAnotherApp();

    private final Placer placer;
    private String cachedAt;

    Loader(App app, Dictionary dictionary, DayBuffer buffer, LoadListener listener, Supplier<String> revision) {
        this.app = app;
        this.dictionary = dictionary;
        this.buffer = buffer;
        this.listener = listener;
        this.revision = revision;
        placer = new Placer(app, positions, buffer::add);
        cachedAt = revision.get();
    }

    /** Adds an event of a day in the app's calendar. Its names must have passed {@link Vocabulary#admit}. */
    public void add(Event event, LocalDate day) {
        if (!event.isGuest()) {
            listener.loaded(app, event.combination(), day, event.user());
        }
        if (!cachedAt.equals(revision.get())) {
            cachedAt = revision.get();
            positions.clear();
        }
        placer.add(event, day);
        if (placer.waiting() == MAX_WAITING) {
            lookUp();
        }
    }

    /** Makes a user active on a day, which says neither when nor how often. Nothing of that is kept. */
    public void add(UserId user, LocalDate day, Combination combination) {
        add(new Event(user, new Moment.Day(day), combination).numbered(Event.UNCOUNTED), day);
    }

    /** Adds a ready segment of direct ids. */
    public void merge(Combination combination, LocalDate day, int segment, Bits users) {
        listener.loaded(app, combination, day, segment, users);
        buffer.add(day, segment, new Crowd(combination, users), false);
    }

    /** Writes all that it has been given so far. */
    public void flush() {
        lookUp();
        buffer.flush();
    }

    /** Writes the rest, and waits until a replica, where there is one, has it all. */
    public void finish() {
        flush();
        listener.settle();
        buffer.finish();
    }

    /** Writes no more. The listener is told the rest now, so that a later removal of these rows comes after them. */
    public void abandon() {
        listener.settle();
    }

    private void lookUp() {
        placer.found(dictionary.assignPacked(app, placer.strangers()));
    }
}
