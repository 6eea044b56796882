package io.rollcall.feature.analysis.totals;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.kept.KeptIndex;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.engine.query.TagValues;
import io.rollcall.engine.query.kept.KeptRange;
import io.rollcall.engine.query.kept.KeptRanges;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.traits.UserGroups;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers how many kept events there were, of how many users, and for how much. */
@Singleton
record EventTotals(
        DayIndexes indexes,
        KeptRanges ranges,
        TagValues tagValues,
        Audiences audiences,
        SegmentExecutor executor,
        Exactness exactness,
        Clock clock) {
    private static final int MAX_CELLS = 50_000;

    /** Blocks. */
    Totals of(
            App app,
            EventFilter filter,
            Days days,
            Audience audience,
            Points.@Nullable Unit unit,
            @Nullable String by) {
        Exactness.Watch watch = exactness.watch(app);
        UserGroups trait = audiences.groups(app, by).orElse(null);
        List<Split.Label> labels = by == null || trait != null ? List.of() : tagValues.withNone(app, filter, by);
        List<String> values = trait == null ? Split.names(labels) : trait.names();
        requireRoom(unit == Points.Unit.HOUR ? 24 * days.length() : 0, values.size());
        Points points = new Points(app.calendar(), days, unit);
        requireRoom(points.all().size(), values.size());
        DayIndex rows = indexes.asked(app, filter, days);
        KeptRange kept = ranges.of(app, days);
        TotalsTable table = new TotalsTable(kept, filter, labels, trait, points);

        List<String> warnings = new ArrayList<>();
        if (!fill(table, rows, kept, audience)) {
            warnings.add(kept.lacking());
        }
        if (table.anyInNoPoint()) {
            warnings.add(inNoHour(table, points));
        }
        Predicate<Days> unfinished = rows.partial(app.today(clock));
        Instant now = clock.instant();
        Predicate<Points.Point> partial = point -> points.areHours()
                ? point.end().isAfter(now)
                : unfinished.test(point.days()) || !days.overlap(point.days()).equals(point.days());
        Map<String, Totals.Group> groups = new LinkedHashMap<>();
        for (int group = 0; group < values.size(); group++) {
            if (!values.get(group).equals(Split.NO_VALUE) || table.cell(group, -1).events > 0) {
                groups.put(values.get(group), group(table, group, points, partial));
            }
        }
        Totals.Group all = group(table, -1, points, partial);
        return new Totals(
                all.events(),
                all.users(),
                all.revenue(),
                all.points(),
                by == null ? null : groups,
                days.first(),
                days.last(),
                app.calendar().zone().getId(),
                unfinished.test(days),
                warnings.isEmpty() && watch.exact(),
                warnings);
    }

    /** Says whether all the activity that matches was kept. */
    private boolean fill(TotalsTable table, DayIndex rows, KeptRange kept, Audience audience) {
        long[] lacking = executor.sum(rows.segments(), 1, segment -> {
            Bits users = audience.filter(segment).apply(Bits.everyone());
            table.add(segment, users);
            return new long[] {kept.notKept(rows, segment, kept.days()).andCount(users)};
        });
        // A guest is in no audience, and has no flag or trait.
        if (!audience.having().isEmpty() || audience.only().isPresent()) {
            return lacking[0] == 0;
        }
        executor.forEach(List.of(KeptIndex.GUESTS), guests -> table.add(guests, Bits.everyone()));
        return lacking[0] == 0 && !kept.index().lacksGuests(kept.days());
    }

    private static void requireRoom(int points, int values) {
        if ((1L + points) * (1 + values) > MAX_CELLS) {
            throw new BadInput(
                    "%d periods by %d values are over %d figures; ask for a longer period or a shorter range, or choose values with tag"
                            .formatted(Math.max(1, points), Math.max(1, values), MAX_CELLS));
        }
    }

    private static String inNoHour(TotalsTable table, Points points) {
        if (IntStream.range(0, points.all().size()).allMatch(point -> table.cell(-1, point).events == 0)) {
            throw new Conflict(
                    "these events have only a date, and so lie in no hour; ask for period=day, or send each event's time");
        }
        return "some events have only a date, and so lie in no hour";
    }

    private static Totals.Group group(TotalsTable table, int group, Points points, Predicate<Points.Point> partial) {
        List<Totals.Point> own = new ArrayList<>();
        for (Points.Point point : points.all()) {
            TotalsTable.Cell cell = table.cell(group, own.size());
            own.add(new Totals.Point(
                    point.from(), cell.events, cell.users, cell.amounts.revenue(), partial.test(point)));
        }
        TotalsTable.Cell whole = table.cell(group, -1);
        return new Totals.Group(whole.events, whole.users, whole.amounts.revenue(), own.isEmpty() ? null : own);
    }
}
