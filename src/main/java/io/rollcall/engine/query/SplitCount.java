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
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Works out a measure for every group of a split, with one reading of a segment's days. If the groups' sets outgrow their
 * share of the heap, half of them are put off to another reading.
 */
final class SplitCount {
    private static final long MAX_BYTES = 24 << 20;

    private final SliceReader slices;
    private final DayIndex index;
    private final Measure measure;
    private final List<Days> periods;
    private final int width;
    private final int groups;
    private final RowSelector selector;

    SplitCount(SliceReader slices, DayIndex index, Measure measure, Split split) {
        this.slices = slices;
        this.index = index;
        this.measure = measure;
        periods = measure.periods();
        width = measure.windows().size();
        groups = split.groups();
        selector = new RowSelector(index.filter(), split);
    }

    int size() {
        return groups * width;
    }

    /** Blocks. */
    long[] figures(int segment, UnaryOperator<Bits> audience) {
        long[] figures = new long[size()];
        List<LocalDate> days = index.daysWithData(segment, index.days());
        for (int first = 0; first < groups; ) {
            Reading reading = new Reading(first, audience);
            slices.read(index, segment, days, index.days().first(), Wanted.rowsOf(index.filter()), reading::add);
            reading.finish(figures);
            first = reading.end;
        }
        return figures;
    }

    /** One reading of the days, for the groups from {@code first} to before {@code end}. */
    private final class Reading {
        private final int first;
        private final UnaryOperator<Bits> audience;
        private final @Nullable Union[] open = new Union[groups];
        private final List<Integer> opened = new ArrayList<>();
        private final NavigableMap<Integer, Measure.Figures> counted = new TreeMap<>();
        private int end = groups;
        private int period;

        Reading(int first, UnaryOperator<Bits> audience) {
            this.first = first;
            this.audience = audience;
        }

        void add(Slice slice) {
            while (periods.get(period).last().isBefore(slice.day())) {
                closePeriod();
            }
            for (Piece piece : slice.pieces()) {
                selector.select(piece, this::union);
                while (end - first > 1 && bytes() > MAX_BYTES) {
                    putOffHalf();
                }
            }
        }

        void finish(long[] figures) {
            closePeriod();
            counted.forEach((group, own) -> System.arraycopy(own.finish(), 0, figures, group * width, width));
        }

        private @Nullable Union union(int group) {
            if (open[group] == null && group >= first && group < end) {
                open[group] = new Union();
                opened.add(group);
            }
            return open[group];
        }

        private void closePeriod() {
            for (int group : opened) {
                Bits users = Objects.requireNonNull(open[group]).bits();
                counted.computeIfAbsent(group, key -> measure.start()).add(period, audience.apply(users));
                open[group] = null;
            }
            opened.clear();
            period++;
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
            Arrays.fill(open, end, groups, null);
            opened.removeIf(group -> group >= end);
            counted.tailMap(end).clear();
        }
    }
}
