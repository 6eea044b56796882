package io.rollcall.engine.days;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.UserId;
import java.time.LocalDate;

/** Hears of every user who is written. It is how the store feeds the sample, which depends on the store. */
public interface LoadListener {
    /** One user. It may be called on an event loop. */
    void loaded(App app, Combination combination, LocalDate day, UserId user);

    /** An event's user, unless it has none. */
    default void loaded(App app, Event event, LocalDate day) {
        if (!event.isGuest()) {
            loaded(app, event.combination(), day, event.user());
        }
    }

    /** A segment of direct ids. */
    void loaded(App app, Combination combination, LocalDate day, int segment, Bits users);

    /** Comes before a loader's first user and after its last. It may block. */
    void settle();
}
