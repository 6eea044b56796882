package io.rollcall.feature.analysis.tables;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.query.DayReader;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Tally;
import io.rollcall.feature.analysis.FirstTouch;
import io.rollcall.feature.analysis.tables.RetentionRule.Cohort;
import io.rollcall.feature.analysis.tables.RetentionRule.Mode;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * Counts a segment's part of retention tables.
 *
 * <p>Cohorts are taken a band at a time, and each later period is held against the whole band, so memory does not grow
 * with the table. A day is read once while a band and the periods that follow it fit in {@link PeriodUsers}.
 */
record RetentionCount(DayReader dayReader, RetentionRule rule, Triangle shape, DayIndex starts, DayIndex comebacks) {
    private static final int BAND_COHORTS = 32;
    private static final int BAND_BYTES = 8 << 20;

    /** For each of some audiences, the table of those who did the event, end to end. */
    long[] figures(int segment, List<UnaryOperator<Bits>> audiences) {
        Band band = new Band(segment, audiences, 1);
        List<Days> periods = band.cohortPeriods();
        if (periods.isEmpty()) {
            return band.finish();
        }
        boolean same = starts.filter().equals(comebacks.filter());
        var started = same ? band.back : new PeriodUsers(dayReader, starts, segment, periods);
        boolean onlyNew = rule.cohort() == Cohort.NEW;
        Bits seen =
                onlyNew ? dayReader.seenBefore(starts, segment, periods.get(0).first()) : Bits.empty();
        for (int cohort = 0; cohort < periods.size(); cohort++) {
            Bits users = started.in(cohort);
            band.add(List.of(users.minus(seen)), cohort);
            seen = onlyNew ? seen.or(users) : seen;
        }
        return band.finish();
    }

    /** The same for each group of those who did it with some tags. */
    long[] figures(int segment, List<UnaryOperator<Bits>> audiences, FirstTouch touch) {
        Band band = new Band(segment, audiences, touch.groups());
        if (!band.cohortPeriods().isEmpty()) {
            touch.periods(segment, band.cohortPeriods(), band::add);
        }
        return band.finish();
    }

    /** The cohorts that are yet to be followed. */
    private final class Band {
        private final List<UnaryOperator<Bits>> audiences;
        private final long[] figures;
        private final PeriodUsers back;
        private final IntFunction<Bits> retainable;

        /** For each cohort from {@link #first} on, its members in each table. */
        private final List<Bits[]> cohorts = new ArrayList<>();

        private int first;
        private long bytes;

        Band(int segment, List<UnaryOperator<Bits>> audiences, int groups) {
            this.audiences = audiences;
            figures = new long[groups * audiences.size() * shape.cells()];
            back = new PeriodUsers(
                    dayReader, comebacks, segment, shape.periods().subList(0, shape.observed()));
            retainable = rule.mode() == Mode.ON_OR_AFTER && shape.observed() > 0 ? onOrAfter(segment, back) : back::in;
        }

        /** Those that begin by the last day with data. */
        List<Days> cohortPeriods() {
            return shape.periods().subList(0, Math.min(shape.cohorts(), shape.observed()));
        }

        void add(List<Bits> users, int cohort) {
            Bits[] members = users.stream()
                    .flatMap(group -> audiences.stream().map(audience -> audience.apply(group)))
                    .toArray(Bits[]::new);
            for (int table = 0; table < members.length; table++) {
                figures[table * shape.cells() + shape.sizeCell(cohort)] = members[table].count();
                bytes += members[table].bytes();
            }
            cohorts.add(members);
            if (cohorts.size() == BAND_COHORTS || bytes > BAND_BYTES) {
                follow();
            }
        }

        long[] finish() {
            if (!cohorts.isEmpty()) {
                follow();
            }
            return figures;
        }

        private void follow() {
            int last = first + cohorts.size() - 1;
            for (int period = first; period < last + shape.width(last); period++) {
                Bits returned = retainable.apply(period);
                for (int table = 0; table < cohorts.get(0).length; table++) {
                    count(table, period, returned);
                }
            }
            first = last + 1;
            cohorts.clear();
            bytes = 0;
        }

        private void count(int table, int period, Bits returned) {
            int from = Math.max(first, period - rule.periods());
            List<Bits[]> followed = cohorts.subList(from - first, Math.min(cohorts.size(), period - first + 1));
            int[] retained = returned.andCounts(
                    followed.stream().map(members -> members[table]).toList());
            for (int i = 0; i < retained.length; i++) {
                figures[table * shape.cells() + shape.retainedCell(from + i, period - from - i)] = retained[i];
                if (rule.mode() == Mode.EVERY) {
                    // Streaks die out, and a bitmap of zeros would cost as much as any other.
                    Bits[] members = followed.get(i);
                    members[table] = retained[i] == 0 ? Bits.empty() : members[table].and(returned);
                }
            }
        }
    }

    /**
     * Who came back in each period or after it. These sets shrink as time goes on, so a user who lies in n of them lies
     * in the first n, and a tally holds them all in a few planes.
     */
    private IntFunction<Bits> onOrAfter(int segment, PeriodUsers back) {
        LocalDate after = shape.periods().get(shape.observed() - 1).last().plusDays(1);
        LocalDate end = comebacks.days().last();
        Bits since = after.isAfter(end) ? Bits.empty() : dayReader.active(comebacks, segment, new Days(after, end), 1);
        Tally tally = new Tally();
        for (int period = shape.observed() - 1; period >= 0; period--) {
            since = since.or(back.in(period));
            tally.add(since);
        }
        return period -> tally.atLeast(period + 1);
    }
}
