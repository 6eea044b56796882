package io.rollcall.feature.admin;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.archive.files.DamagedFile;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.deletion.DayRemovals;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.EventName;
import io.rollcall.engine.model.Removal;
import io.rollcall.engine.model.Tag;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Counts;
import io.rollcall.engine.query.Measure;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Deletes days, of every event or of one, or a tag. It can be run again after a failure. */
@Singleton
public record DayDeletion(DayIndexes indexes, Counts counts, DayRemovals removals, Vocabulary vocabulary) {
    /**
     * What was deleted, or would be, of the days that have not expired.
     *
     * @param days how many of the days had data
     * @param users who was active on them; unknown if an archived day is damaged
     */
    public record Undone(
            LocalDate from,
            LocalDate to,
            long days,
            @Nullable Long users,
            boolean dryRun) {}

    /** Blocks. */
    Undone deleteDays(App app, @Nullable EventName event, Days days, boolean dryRun) {
        Removal removal = new Removal.OfDays(event, days);
        if (!dryRun) {
            removals.prepare(app, removal);
        }
        Undone undone = preview(app, EventFilter.of(event), days, dryRun);
        if (!dryRun) {
            removals.remove(app, removal);
        }
        return undone;
    }

    /** Blocks. */
    void deleteTag(App app, String key) {
        int values = vocabulary.values(app, key).size();
        if (values == 0) {
            throw new NotFound("app %s has no tag named %s; GET /v1/apps/%s lists its tags"
                    .formatted(quote(app.name()), quote(key), app.name()));
        }
        if (key.equals(Tag.CURRENCY) && values > 1 && app.settings().keepEvents()) {
            throw new Conflict("without the tag currency, amounts in different currencies would be added up;"
                    + " delete the events or the import instead");
        }
        removals.remove(app, new Removal.OfTag(key));
    }

    /** What some days hold, from the first to the last of them that has data; null if none has. Blocks. */
    @Nullable
    Undone held(App app, Days days, boolean dryRun) {
        DayIndex index = indexes.of(app, EventFilter.ANY, Days.ALL);
        TreeSet<LocalDate> withData = new TreeSet<>();
        index.segments().forEach(segment -> withData.addAll(index.daysWithData(segment, days)));
        return withData.isEmpty()
                ? null
                : preview(app, EventFilter.ANY, new Days(withData.first(), withData.last()), dryRun);
    }

    private Undone preview(App app, EventFilter filter, Days days, boolean dryRun) {
        LocalDate firstKept =
                indexes.asked(app, filter, Days.of(Days.ALL.first())).firstKept();
        if (days.last().isBefore(firstKept)) {
            return new Undone(days.first(), days.last(), 0, 0L, dryRun);
        }
        DayIndex index = indexes.of(app, filter, days.contains(firstKept) ? new Days(firstKept, days.last()) : days);
        long withData = index.segments().stream()
                .flatMap(segment -> index.daysWithData(segment, index.days()).stream())
                .distinct()
                .count();
        try {
            if (!filter.isAny()) {
                Measure daily =
                        new Measure.Periods(index.days().stream().map(Days::of).toList());
                withData = Arrays.stream(counts.measure(index, daily, Audience.EVERYONE))
                        .filter(users -> users > 0)
                        .count();
            }
            return new Undone(days.first(), days.last(), withData, counts.count(index, 1, Audience.EVERYONE), dryRun);
        } catch (DamagedFile e) {
            // Deleting a damaged day is the way to be rid of it, so it need not be read first.
            return new Undone(days.first(), days.last(), withData, null, dryRun);
        }
    }
}
