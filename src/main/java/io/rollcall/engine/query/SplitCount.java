package io.rollcall.engine.query;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.Slice;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.rows.RowSelector;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Works out a measure for every group of a split, for the users who are in none, and for all, with one reading of a
 * segment's days. If the groups' sets outgrow their share of the heap, half of them are put off to another reading.
 */
final class SplitCount {
    private static final long MAX_BYTES = 24 << 20;

    private final SliceReader slices;
    private final DayIndex index;
    private final Measure measure;
    private final List<Days> periods;
    private final int width;
    private final int groups;
    private final boolean untagged;
    private final RowSelector selector;

    SplitCount(SliceReader slices, DayIndex index, Measure measure, Split split) {
        this.slices = slices;
        this.index = index;
        this.measure = measure;
        periods = measure.periods();
        width = measure.size();
        groups = split.groups();
        untagged = split.untagged();
        selector = new RowSelector(index.filter(), split);
    }

    int size() {
        return (groups + 2) * width;
    }

    /** Those of each group, then of the users in none, and then of all. Blocks. */
    long[] figures(int segment, UnaryOperator<Bits> audience) {
        long[] figures = new long[size()];
        List<LocalDate> days = index.daysWithData(segment, index.days());
        int first = 0;
        do {
            Reading reading = new Reading(first, audience, figures);
            slices.read(index, segment, days, index.days().first(), Wanted.rowsOf(index.filter()), reading::add);
            reading.finish();
            first = reading.end;
        } while (first < groups);
        return figures;
    }

    /** The figures of all, and of those who were in no group on any of a figure's days. */
    private final class Whole {
        private final Measure.Figures ofGrouped;
        private final Measure.Figures ofAll;
        private Union grouped = new Union();
        private Union others = new Union();
        private Bits groupedInFigure = Bits.empty();

        Whole(long[] figures) {
            ofGrouped = measure.anyDay().start((users, figure) -> groupedInFigure = users);
            ofAll = measure.start((users, figure) -> {
                long all = users.count();
                figures[groups * width + figure] = untagged ? all - users.andCount(groupedInFigure) : 0;
                figures[(groups + 1) * width + figure] = all;
            });
        }

        /** Takes every period, so that the two measures keep in step. */
        void close(int period, UnaryOperator<Bits> audience) {
            Bits users = grouped.bits();
            ofGrouped.add(period, users);
            ofAll.add(period, audience.apply(users.or(others.bits())));
            grouped = new Union();
            others = new Union();
        }

        void finish() {
            ofGrouped.finish();
            ofAll.finish();
        }
    }

    /** One reading of the days, for the groups from {@code first} to before {@code end}. */
    private final class Reading {
        private final int first;
        private final UnaryOperator<Bits> audience;
        private final long[] figures;
        private final Whole whole;
        private final @Nullable Union[] open = new Union[groups];
        private final List<Integer> opened = new ArrayList<>();
        private final NavigableMap<Integer, Measure.Figures> counted = new TreeMap<>();
        private int end = groups;
        private int period;

        Reading(int first, UnaryOperator<Bits> audience, long[] figures) {
            this.first = first;
            this.audience = audience;
            this.figures = figures;
            whole = new Whole(figures);
        }

        void add(Slice slice) {
            while (periods.get(period).last().isBefore(slice.day())) {
                closePeriod();
            }
            for (Piece piece : slice.pieces()) {
                selector.select(piece, this::union, whole.others);
                while (end - first > 1 && bytes() > MAX_BYTES) {
                    putOffHalf();
                }
            }
        }

        void finish() {
            while (period < periods.size()) {
                closePeriod();
            }
            counted.values().forEach(Measure.Figures::finish);
            whole.finish();
        }

        private @Nullable Union union(int group) {
            if (group < first || group >= end) {
                return whole.grouped;
            }
            if (open[group] == null) {
                open[group] = new Union();
                opened.add(group);
            }
            return open[group];
        }

        private void closePeriod() {
            for (int group : opened) {
                counted.computeIfAbsent(group, this::start).add(period, audience.apply(take(group)));
            }
            opened.clear();
            whole.close(period++, audience);
        }

        private Measure.Figures start(int group) {
            return measure.start((users, figure) -> figures[group * width + figure] = users.count());
        }

        private Bits take(int group) {
            Bits users = Objects.requireNonNull(open[group]).bits();
            open[group] = null;
            whole.grouped.add(users);
            return users;
        }

        private long bytes() {
            long bytes = 0;
            for (int group : opened) {
                bytes += Objects.requireNonNull(open[group]).bytes();
            }
            for (Measure.Figures own : counted.values()) {
                bytes += own.bytes();
            }
            return bytes;
        }

        private void putOffHalf() {
            end = first + (end - first) / 2;
            opened.stream().filter(group -> group >= end).forEach(this::take);
            opened.removeIf(group -> group >= end);
            counted.tailMap(end).clear();
        }
    }
}
