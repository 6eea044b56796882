package io.rollcall.engine.ingest;

import io.rollcall.engine.journal.Event;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Address;
import io.rollcall.platform.time.Moment;
import java.time.LocalDate;
import java.util.List;

/** Some events of one app, with the day that the app's calendar gives each. */
final class DatedEvents {
    /** Some of the events, from one index to before another. */
    record Run(DatedEvents of, int from, int to) {}

    final App app;
    final List<Event> events;
    final LocalDate[] days;

    DatedEvents(App app, List<Event> events) {
        this.app = app;
        this.events = events;
        days = new LocalDate[events.size()];
        for (int i = 0; i < days.length; i++) {
            Moment moment = events.get(i).moment();
            boolean sameTime = i > 0 && moment.equals(events.get(i - 1).moment());
            days[i] = sameTime ? days[i - 1] : app.calendar().dayOf(moment);
        }
    }

    int size() {
        return days.length;
    }

    boolean hasDirectId(int index) {
        return Address.direct(app, events.get(index).user()) != null;
    }

    Run all() {
        return new Run(this, 0, size());
    }
}
