package io.rollcall.engine.ingest;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Address;
import io.rollcall.platform.time.Moment;
import java.time.LocalDate;
import java.util.List;

/** Some events of one app, with the day that the app's calendar gives each, and the links that came with them. */
final class DatedEvents {
    /** Some of the {@linkplain #items items}, from one index to before another. */
    record Run(DatedEvents of, int from, int to) {}

    final App app;
    final List<Event> events;
    final LocalDate[] days;
    final List<IdLink> links;

    DatedEvents(App app, List<Event> events, List<IdLink> links) {
        this.app = app;
        this.links = links;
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

    /** The events, and after them the links. */
    int items() {
        return days.length + links.size();
    }

    boolean hasDirectId(int index) {
        return Address.direct(app, events.get(index).user()) != null;
    }

    Run all() {
        return new Run(this, 0, items());
    }
}
