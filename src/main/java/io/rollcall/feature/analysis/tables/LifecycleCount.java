package io.rollcall.feature.analysis.tables;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.query.DayReader;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.traits.UserGroups;
import io.rollcall.platform.time.Days;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Counts a segment's part of the three figures a period from which its lifecycle follows. */
record LifecycleCount(DayReader dayReader, DayIndex index, List<Days> periods) {
    private static final int PER_PERIOD = 3;

    /** A period's users, and how many of them were also active in the period before, and at any earlier time. */
    record Overlaps(long active, long inPeriodBefore, long seenEarlier) {
        static Overlaps at(long[] figures, int period) {
            int at = period * PER_PERIOD;
            return new Overlaps(figures[at], figures[at + 1], figures[at + 2]);
        }
    }

    int size() {
        return periods.size() * PER_PERIOD;
    }

    /** Those of everyone or, with groups, as {@link UserGroups} lays them out. */
    long[] figures(int segment, UnaryOperator<Bits> audience, @Nullable UserGroups groups) {
        long[] figures = new long[groups == null ? size() : groups.figures(size())];
        UserGroups.InSegment own = groups == null ? null : groups.in(segment);
        var past = new Object() {
            Bits ever = dayReader.seenBefore(index, segment, periods.get(0).first());
            Bits before = Bits.empty();
        };
        dayReader.periods(index, segment, periods, (everyone, period) -> {
            Bits users = audience.apply(everyone);
            int figure = period * PER_PERIOD;
            for (Bits others : List.of(users, past.before, past.ever)) {
                if (own == null) {
                    figures[figure++] = users.andCount(others);
                } else {
                    own.count(users.and(others), figures, size(), figure++);
                }
            }
            past.ever = past.ever.or(users);
            past.before = users;
        });
        return figures;
    }
}
