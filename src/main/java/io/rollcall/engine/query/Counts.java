package io.rollcall.engine.query;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.traits.UserGroups;
import io.rollcall.platform.app.App;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Counts the users of an index's days: inside Redis where they are large bitmaps, and else in the service. Methods block. */
@Singleton
public record Counts(
        DayIndexes indexes,
        TagValues tagValues,
        SliceReader slices,
        DayReader days,
        RedisBitmaps inRedis,
        Windows windows,
        Audiences audiences,
        SegmentExecutor segments,
        Clock clock) {
    /** The users who were active on at least {@code minDays} of the days. */
    public long count(DayIndex index, int minDays, Audience audience) {
        return measure(index, Measure.of(index.days(), minDays), audience)[0];
    }

    /** The users of some days, if those are a live window. It reads only the segments that have changed since it was last asked. */
    public OptionalLong live(App app, EventFilter filter, Days window) {
        if (!windows.isLive(app, window)
                || app.firstKept(clock).filter(window.first()::isBefore).isPresent()) {
            return OptionalLong.empty();
        }
        Windows.Current current = windows.current(app, filter, window);
        DayIndex changed = indexes.askedIn(app, filter, window, current.changed());
        Measure measure = Measure.of(window, 1);
        long[] others = segments.sum(measure.key(), List.of(changed), 1, segment -> {
            OptionalLong count = windows.count(changed, segment, window);
            return count.isPresent() ? new long[] {count.getAsLong()} : ofEveryone(changed, segment, measure);
        });
        return OptionalLong.of(current.count() + others[0]);
    }

    /** A measure's figures. */
    public long[] measure(DayIndex index, Measure measure, Audience audience) {
        return segments.sum(
                measure.key(),
                List.of(index),
                audience,
                measure.size(),
                segment -> audience.everyone()
                        ? ofEveryone(index, segment, measure)
                        : inService(index, segment, measure, audience));
    }

    /** The same for all, and for each group that a request's {@code by} stands for. */
    public Breakdown measure(
            DayIndex index, Measure measure, Audience audience, @Nullable String by, boolean untagged) {
        if (by == null) {
            return Breakdown.unsplit(measure(index, measure, audience));
        }
        return audiences
                .groups(index.app(), by)
                .map(groups -> split(index, measure, audience, by, groups))
                .orElseGet(() -> split(index, measure, audience, by, untagged));
    }

    /** The same for groups that a caller has found. */
    public Breakdown split(DayIndex index, Measure measure, Audience audience, String by, UserGroups groups) {
        int width = measure.size();
        Breakdown.requireRoom(by, groups.names().size(), width);
        long[] sums = segments.sum(index.segments(), groups.figures(width), segment -> {
            UserGroups.InSegment own = groups.in(segment);
            long[] figures = new long[groups.figures(width)];
            read(index, segment, measure, audience, (users, figure) -> own.count(users, figures, width, figure));
            return figures;
        });
        return Breakdown.of(groups, sums, width);
    }

    private Breakdown split(DayIndex index, Measure measure, Audience audience, String by, boolean untagged) {
        App app = index.app();
        Split split = tagValues.split(app, index.filter(), by, untagged);
        Breakdown.requireRoom(by, split.groups(), measure.size());
        // Where tags were stored one at a time, a pair's groups for a missing value would be wrong too.
        indexes.requireTags(index, split.values().size() == 2 ? Set.of(by.split(",", 2)) : split.keys());
        SplitCount count = new SplitCount(slices, index, measure, split);
        long[] figures = segments.sum(
                List.of(measure.key(), DigestUtils.sha256Hex(split.toString())),
                List.of(index),
                audience,
                count.size(),
                segment -> count.figures(segment, audience.filter(segment)));
        List<List<String>> names = split.values().stream().map(Split::names).toList();
        return Breakdown.of(names, figures, measure.size());
    }

    /** Builds a window that is about to be live. */
    public void prepare(DayIndex window) {
        segments.sum(window.segments(), 1, segment ->
                new long[] {windows.count(window, segment, window.days()).orElse(0)});
    }

    private long[] ofEveryone(DayIndex index, int segment, Measure measure) {
        return inRedis(index, segment, measure).orElseGet(() -> inService(index, segment, measure, Audience.EVERYONE));
    }

    private Optional<long[]> inRedis(DayIndex index, int segment, Measure measure) {
        index.requireKept(index.days().first());
        OptionalLong count;
        if (measure instanceof Measure.Frequency) {
            boolean everyDay = measure.equals(
                    new Measure.AtLeast(index.days(), index.days().length()));
            count = everyDay ? inRedis.everyDay(index, segment) : OptionalLong.empty();
        } else if (measure.size() > 1) {
            return inRedis.series(index, segment, measure.windows());
        } else {
            count = inRedis.anyDay(index, segment);
        }
        return count.isPresent() ? Optional.of(new long[] {count.getAsLong()}) : Optional.empty();
    }

    private long[] inService(DayIndex index, int segment, Measure measure, Audience audience) {
        long[] figures = new long[measure.size()];
        read(index, segment, measure, audience, (users, figure) -> figures[figure] = users.count());
        return figures;
    }

    /** Gives the users of each figure. */
    private void read(DayIndex index, int segment, Measure measure, Audience audience, ObjIntConsumer<Bits> figures) {
        UnaryOperator<Bits> narrow = audience.filter(segment);
        Measure.Figures counted = measure.start(figures);
        List<Days> periods = measure.periods();
        if (periods.size() == 1) {
            counted.add(0, narrow.apply(days.active(index, segment, periods.get(0), 1)));
        } else {
            days.periods(index, segment, periods, (users, period) -> counted.add(period, narrow.apply(users)));
        }
        counted.finish();
    }
}
