package io.rollcall.engine.journal;

import io.rollcall.platform.app.App;
import java.util.List;

/**
 * One record of the journal: events and links of one app that were taken together.
 *
 * @param takenAt in epoch milliseconds, by the system's clock
 */
public record Batch(String app, String incarnation, long takenAt, List<Event> events, List<IdLink> links) {
    public Batch(String app, String incarnation, long takenAt, List<Event> events) {
        this(app, incarnation, takenAt, events, List.of());
    }

    /** False if the app that took these events has been deleted, and another made under its name. */
    public boolean belongsTo(App current) {
        return current.incarnation().equals(incarnation) || current.createdAt() <= takenAt;
    }
}
