package io.rollcall.engine.sample;

import io.rollcall.engine.deletion.Tombstones;
import io.rollcall.engine.journal.Batch;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.Journal;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.sample.sketch.UserHash;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** Squares the sample with the journal, the catalog of apps and the notes of what was deleted. Every method blocks. */
@Singleton
record Backfill(Sample sample, Journal journal, Apps apps, Tombstones tombstones, Clock clock) {
    /** Longer than a deletion takes from its note to its entry in the log, and than clocks differ. */
    private static final long MARGIN_MILLIS = Duration.ofHours(1).toMillis();

    long journalEnd() {
        return journal.end();
    }

    /** Adds the journal's events from a position on, with no call to Redis. */
    void addAll(long from) {
        Tombstones.Deletions none = new Tombstones.Deletions();
        add(from, (app, batch) -> none);
    }

    /** Adds those of them that have not been deleted since they were taken, and returns the position reached. */
    long addUndeleted(long from) {
        Map<String, Tombstones.Deletions> deletions = new HashMap<>();
        return add(
                from,
                (app, batch) -> deletions.computeIfAbsent(
                        app.incarnation(), key -> tombstones.since(app, batch.takenAt() - MARGIN_MILLIS)));
    }

    /** Lets go of the apps of which something may have been deleted since an entry of the log was written. */
    void forgetAppsWithDeletions(LogPosition since) {
        apps.awaitReload();
        Set<String> held = sample.apps();
        Set<String> doubtful = new HashSet<>();
        for (App app : apps.all()) {
            if (held.contains(app.incarnation())
                    && !tombstones.since(app, since.millis() - MARGIN_MILLIS).isEmpty()) {
                doubtful.add(app.incarnation());
            }
        }
        sample.forgetApps(doubtful::contains);
    }

    /** Gives up the days that {@code keepDays} deletes, with no call to Redis. */
    void forgetExpiredDays() {
        for (App app : apps.all()) {
            app.firstKept(clock).ifPresent(first -> sample.giveUp(Change.Horizon.ofTotals(app.incarnation(), first)));
        }
    }

    void forgetDeletedApps() {
        Set<String> gone = new HashSet<>(sample.apps());
        apps.all().forEach(app -> gone.remove(app.incarnation()));
        if (!gone.isEmpty()) {
            // The log can tell of a new app before the copy of the catalog does.
            apps.awaitReload();
            apps.all().forEach(app -> gone.remove(app.incarnation()));
            sample.forgetApps(gone::contains);
        }
    }

    private long add(long from, BiFunction<App, Batch, Tombstones.Deletions> deletions) {
        long end = journal.end();
        journal.read(
                from,
                end,
                (batch, position) -> apps.cached(batch.app())
                        .filter(batch::belongsTo)
                        .ifPresent(app -> add(app, batch, deletions.apply(app, batch))));
        return end;
    }

    private void add(App app, Batch batch, Tombstones.Deletions deleted) {
        for (Event event : batch.events()) {
            LocalDate day = app.calendar().dayOf(event.moment());
            Combination left = deleted.leave(event, day, batch.takenAt());
            if (left != null) {
                sample.add(app.incarnation(), left, day, UserHash.of(event.user()));
            }
        }
    }
}
