package io.rollcall.feature.analysis.totals;

import io.rollcall.engine.kept.KeptCursor;
import io.rollcall.engine.kept.KeptIndex;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.query.kept.CurrencySums;
import io.rollcall.engine.query.kept.EventLabels;
import io.rollcall.engine.query.kept.KeptRange;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.engine.traits.UserGroups;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Adds up a total, a segment at a time. It has a row for all events and one for each group, and in each row a cell for the
 * whole range and one for each point. It is for any number of threads.
 */
final class TotalsTable {
    /** What a segment's sets of users may take. Past it, half of the rows are put off to another reading. */
    private static final long MAX_BYTES = 24 << 20;

    private static final int WEIGHED_EVERY = 1 << 14;

    /** What an event means to the table. */
    private record Kind(List<Integer> groups, String currency) {}

    static final class Cell {
        final CurrencySums amounts = new CurrencySums();
        long events;
        long users;
        /** The users so far, while more may come. */
        private Union seen = new Union();

        private int lastUser = -1;

        private void close() {
            users += seen.bits().count();
            seen = new Union();
        }
    }

    private final KeptRange kept;
    private final EventFilter filter;
    private final Predicate<List<String>> matches;
    private final Function<List<String>, List<Integer>> grouping;
    private final @Nullable UserGroups trait;
    private final Points points;
    private final int rows;
    private final int width;
    private final @Nullable Cell[] total;
    private volatile boolean anyInNoPoint;

    /** The groups are those of some labels, or else of a trait. */
    TotalsTable(
            KeptRange kept, EventFilter filter, List<Split.Label> values, @Nullable UserGroups trait, Points points) {
        this.trait = trait;
        this.kept = kept;
        this.points = points;
        this.filter = filter;
        matches = EventLabels.matching(filter);
        grouping = EventLabels.grouping(values);
        rows = 1 + (trait == null ? values : trait.names()).size();
        width = 1 + points.all().size();
        total = new Cell[rows * width];
    }

    /** Adds the events of some of a segment's users. Blocks. */
    void add(int segment, Bits users) {
        UserGroups.InSegment groups = null;
        if (trait != null) {
            groups = segment == KeptIndex.GUESTS ? trait.ofNobody() : trait.in(segment);
        }
        for (int first = 0; first < rows; ) {
            Reading reading = new Reading(segment, first, groups);
            reading.read(users);
            merge(reading.cells);
            first = reading.end;
        }
    }

    /** Group and point are -1 for all. */
    synchronized Cell cell(int group, int point) {
        return Objects.requireNonNullElseGet(total[(1 + group) * width + 1 + point], Cell::new);
    }

    /** Whether an event lay in no point, as one with only a date lies in no hour. */
    boolean anyInNoPoint() {
        return anyInNoPoint;
    }

    private synchronized void merge(@Nullable Cell[] cells) {
        for (int n = 0; n < cells.length; n++) {
            Cell own = cells[n];
            Cell sum = total[n];
            if (own != null && sum != null) {
                sum.events += own.events;
                sum.users += own.users;
                sum.amounts.add(own.amounts);
            } else if (own != null) {
                total[n] = own;
            }
        }
    }

    /** One reading of a segment, for the rows from {@code first} to before {@code end}. */
    private final class Reading {
        final @Nullable Cell[] cells = new Cell[total.length];
        /** The cells that hold a set of users. */
        private final List<Integer> open = new ArrayList<>();

        private final int segment;
        private final int first;
        private final UserGroups.@Nullable InSegment groups;
        int end = rows;

        Reading(int segment, int first, UserGroups.@Nullable InSegment groups) {
            this.groups = groups;
            this.segment = segment;
            this.first = first;
        }

        void read(Bits users) {
            var labels = new EventLabels<Kind>(
                    List.of(filter),
                    parts -> matches.test(parts)
                            ? new Kind(grouping.apply(parts), CurrencySums.currencyOf(parts))
                            : null);
            LocalDate day = LocalDate.MIN;
            ToIntFunction<KeptCursor> pointOf = event -> Points.NONE;
            KeptCursor event = kept.byDay(segment, labels);
            for (long read = 1; event.next(); read++) {
                if (!event.day().equals(day)) {
                    day = event.day();
                    pointOf = points.on(day);
                    int point = points.first(day);
                    close(cell -> cell % width > 0 && cell % width <= point);
                }
                if (users.contains(event.user())) {
                    add(event, labels.of(event), pointOf.applyAsInt(event));
                }
                while (read % WEIGHED_EVERY == 0 && end - first > 1 && bytes() > MAX_BYTES) {
                    end = first + (end - first) / 2;
                    open.removeIf(cell -> cell >= end * width);
                    Arrays.fill(cells, end * width, cells.length, null);
                }
            }
            close(cell -> true);
        }

        private void add(KeptCursor event, Kind kind, int point) {
            if (point == Points.NONE && width > 1) {
                anyInNoPoint = true;
            }
            List<Integer> own = groups == null ? kind.groups() : List.of(groups.groupOf(event.user()));
            for (int n = -1; n < own.size(); n++) {
                int row = n < 0 ? 0 : 1 + own.get(n);
                if (row >= first && row < end) {
                    add(event, kind, cellAt(row * width));
                    if (point != Points.NONE) {
                        add(event, kind, cellAt(row * width + 1 + point));
                    }
                }
            }
        }

        private void add(KeptCursor event, Kind kind, Cell cell) {
            cell.events += event.count();
            cell.amounts.add(kind.currency(), event);
            if (segment != KeptIndex.GUESTS && cell.lastUser != event.user()) {
                cell.lastUser = event.user();
                cell.seen.add(event.user());
            }
        }

        private Cell cellAt(int index) {
            Cell cell = cells[index];
            if (cell == null) {
                cell = new Cell();
                cells[index] = cell;
                open.add(index);
            }
            return cell;
        }

        private void close(Predicate<Integer> ended) {
            open.stream().filter(ended).forEach(cell -> cellAt(cell).close());
            open.removeIf(ended);
        }

        private long bytes() {
            return open.stream().mapToLong(cell -> cellAt(cell).seen.bytes()).sum();
        }
    }
}
