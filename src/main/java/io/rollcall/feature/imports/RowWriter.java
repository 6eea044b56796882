package io.rollcall.feature.imports;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.people.VisitorRows;
import io.rollcall.engine.write.Loader;
import io.rollcall.feature.imports.RowCounts.Skip;
import io.rollcall.feature.imports.columns.Columns;
import io.rollcall.feature.imports.history.ImportRun;
import io.rollcall.feature.imports.rows.ImportOptions;
import io.rollcall.feature.imports.rows.Labels.Label;
import io.rollcall.feature.imports.rows.Row;
import io.rollcall.platform.app.App;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.files.times.DayFinder;
import io.rollcall.platform.files.times.TimeScanner.Kind;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Moment;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts each row that has been read on its day, and writes its event and its link. A dry run only counts them. */
final class RowWriter {
    private final DayFinder days;
    private final boolean epochsAreLocal;
    private final LocalDate firstKept;
    private final AppCalendar calendar;
    private final boolean countsAnonymous;
    private final Loader loader;
    private final VisitorRows visitors;
    private final ImportRun run;
    private final RowCounts tally;
    private final ImportWarnings warnings;
    private final boolean dryRun;

    RowWriter(
            App app,
            Columns columns,
            ImportOptions options,
            Clock clock,
            Loader loader,
            VisitorRows visitors,
            ImportRun run,
            RowCounts tally,
            ImportWarnings warnings) {
        ZoneId usual = columns.time().utc() || columns.export().isUtc()
                ? ZoneOffset.UTC
                : app.calendar().zone();
        this.days = new DayFinder(app.calendar(), Objects.requireNonNullElse(options.timeZone(), usual), clock);
        this.epochsAreLocal = options.timeZone() != null && columns.export().mayShiftEpochs();
        this.firstKept = app.firstKept(clock).orElse(Days.ALL.first());
        this.calendar = app.calendar();
        this.countsAnonymous = app.settings().countAnonymous();
        this.loader = loader;
        this.visitors = visitors;
        this.run = run;
        this.tally = tally;
        this.warnings = warnings;
        this.dryRun = options.dryRun();
    }

    /** The kind and value are a {@link TimeScanner}'s. With no label, the row is only a link. */
    void write(Row row, @Nullable Label label, long amount, Kind scanned, long time) {
        Kind kind = scanned == Kind.EPOCH && epochsAreLocal ? shifted() : scanned;
        LocalDate day = days.dayOf(kind, time);
        if (!dryRun) {
            run.reach(day);
        }
        // To count the skipped rows, a dry run must know who is linked.
        if (!dryRun || !countsAnonymous) {
            store(row, label, amount, days.moment(kind, time), day);
        }
        if (label == null) {
            tally.skip(Skip.LINK);
        } else if (countsAnonymous || row.user() != null || row.isNobodys()) {
            count(day, row.isNobodys());
        } else {
            tally.skip(Skip.ANONYMOUS);
        }
    }

    /** Makes the links, and passes the visitors' rows on. Only then are the counts of rows final. */
    void linkVisitors() {
        if (!dryRun && visitors.mayMergeUsers()) {
            loader.flush();
        }
        visitors.finish(event -> {
            if (countsAnonymous || !(event.user() instanceof UserId.Anonymous)) {
                LocalDate day = calendar.dayOf(event.moment());
                add(event, day);
                if (!countsAnonymous) {
                    tally.unskip(Skip.ANONYMOUS);
                    count(day, false);
                }
            }
        });
    }

    /** Writes the rest. */
    void finish() {
        if (run.reach().isPresent()) {
            loader.finish();
            visitors.awaitMerged();
        }
    }

    private void store(Row row, @Nullable Label label, long amount, Moment moment, LocalDate day) {
        UserId user = row.user();
        UserId.Anonymous visitor = row.anonymous() == null ? null : new UserId.Anonymous(row.anonymous());
        if (user != null && visitor != null) {
            // A vendor's row that only links is an identify or an alias.
            visitors.add(
                    new IdLink(visitor, user, label == null ? IdLink.Reach.OR_USER : IdLink.Reach.VISITOR), moment);
        }
        if (label != null) {
            UserId whose = user != null ? user : visitor != null ? visitor : Event.GUEST;
            Event event = new Event(whose, moment, dryRun ? Combination.PLAIN : label.admit(), amount, row.id());
            if (whose instanceof UserId.Anonymous) {
                visitors.add(event);
            } else {
                add(event, day);
            }
        }
    }

    private void add(Event event, LocalDate day) {
        if (!dryRun) {
            loader.add(event, day);
        }
    }

    private void count(LocalDate day, boolean isGuests) {
        if (day.isBefore(firstKept)) {
            // It is stored all the same, since its user must not be taken for new.
            tally.skip(Skip.EXPIRED);
        } else {
            tally.accept(day, isGuests);
        }
    }

    private Kind shifted() {
        warnings.add("the epoch times were read as times in timeZone, as Mixpanel's projects from before 2023 export"
                + " them; for a later project, leave timeZone out");
        return Kind.LOCAL;
    }
}
