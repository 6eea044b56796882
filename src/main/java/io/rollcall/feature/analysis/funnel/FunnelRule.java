package io.rollcall.feature.analysis.funnel;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Days;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to reach each step of a funnel.
 *
 * @param starts the days on which the first step counts
 * @param within the most time from the first step to the last, or null if {@code withinDays} says it
 * @param sameDay whether a step may lie on the day of the one before it
 */
record FunnelRule(
        List<EventFilter> steps,
        Days starts,
        int withinDays,
        @Nullable Duration within,
        boolean sameDay,
        AppCalendar calendar) {
    /** The days on which any step counts. */
    Days days() {
        return following(starts);
    }

    /** The same for those who begin on some days. */
    Days following(Days first) {
        LocalDate last = within == null
                ? first.last().plusDays(withinDays)
                : calendar.dayOf(endOf(first.last()).plus(within));
        return new Days(first.first(), last.isAfter(Days.ALL.last()) ? Days.ALL.last() : last);
    }

    /** The first day on which a try can begin and still take a step on {@code day}, if only the days are known. */
    LocalDate earliestStart(LocalDate day, Bound bound) {
        if (within == null) {
            return day.minusDays(withinDays);
        }
        return bound == Bound.UPPER
                ? calendar.dayOf(calendar.startOf(day).minus(within))
                : calendar.dayOf(endOf(day).minus(within).minusMillis(1)).plusDays(1);
    }

    /** Whether knowing the days of a user's events is as good as knowing their times. */
    boolean needsOnlyDays() {
        return steps.size() == 1 || (within == null && !sameDay);
    }

    /** A day's number, from 0 for the first of {@link #starts}. */
    int number(LocalDate day) {
        return (int) (day.toEpochDay() - starts.first().toEpochDay());
    }

    private Instant endOf(LocalDate day) {
        return calendar.startOf(day.plusDays(1)).minusMillis(1);
    }
}
