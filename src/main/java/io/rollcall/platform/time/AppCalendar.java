package io.rollcall.platform.time;

import io.rollcall.platform.errors.BadInput;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.List;

/** Where an app's days, weeks and months begin. */
public record AppCalendar(ZoneId zone, DayOfWeek weekStart, LocalTime dayStart) {
    private static final Duration MAX_AHEAD = Duration.ofDays(1);
    private static final Instant SURELY_IN_RANGE =
            Days.ALL.first().plusDays(2).atStartOfDay(ZoneOffset.UTC).toInstant();

    /** The same calendar for someone who lives in another zone. */
    public AppCalendar in(ZoneId other) {
        return new AppCalendar(other, weekStart, dayStart);
    }

    public LocalDate dayOf(Instant instant) {
        return dayOf(LocalDateTime.ofInstant(instant, zone));
    }

    public LocalDate dayOf(LocalDateTime time) {
        return time.toLocalTime().isBefore(dayStart) ? time.toLocalDate().minusDays(1) : time.toLocalDate();
    }

    public LocalDate dayOf(Moment moment) {
        if (moment instanceof Moment.Exact exact) {
            return dayOf(exact.instant());
        }
        return moment instanceof Moment.Local local ? dayOf(local.time()) : ((Moment.Day) moment).date();
    }

    public Instant startOf(LocalDate day) {
        return day.atTime(dayStart).atZone(zone).toInstant();
    }

    public Instant instantOf(Moment moment) {
        if (moment instanceof Moment.Exact exact) {
            return exact.instant();
        }
        return moment instanceof Moment.Local local
                ? local.time().atZone(zone).toInstant()
                : startOf(((Moment.Day) moment).date());
    }

    /** The moment, unless it is more than a day ahead, or before the first day that can be asked about. */
    public Moment notAhead(Moment moment, Instant now) {
        Instant instant = instantOf(moment);
        if (instant.isAfter(now.plus(MAX_AHEAD))) {
            throw new BadInput("time %s is more than a day ahead; check the sender's clock and the unit of the time"
                    .formatted(instant));
        }
        if (instant.isBefore(SURELY_IN_RANGE) && !Days.ALL.contains(dayOf(moment))) {
            throw new BadInput("day %s is out of range; use one from %s on".formatted(dayOf(moment), Days.ALL.first()));
        }
        return moment;
    }

    /**
     * As {@link #notAhead}, for a time that a program gave. One that was never set reads as the start of 1970 or 1900, and
     * epoch seconds that were taken for milliseconds as January 1970. Either would begin the app's history there.
     */
    public Moment plausible(Moment moment, Instant now) {
        long day = Math.floorDiv(instantOf(notAhead(moment, now)).getEpochSecond(), 86_400);
        if ((day >= -1 && day <= 31) || day <= Days.ALL.first().toEpochDay()) {
            throw new BadInput(
                    "the time is on %s, so it was never set or is in the wrong unit; give a real one, or none"
                            .formatted(dayOf(moment)));
        }
        return moment;
    }

    /** The whole day, week or month that holds a day. */
    public Days period(Period period, LocalDate day) {
        return switch (period) {
            case DAY -> Days.of(day);
            case WEEK ->
                Days.endingOn(
                        day.with(TemporalAdjusters.previousOrSame(weekStart)).plusDays(6), 7);
            case MONTH -> new Days(day.withDayOfMonth(1), day.with(TemporalAdjusters.lastDayOfMonth()));
        };
    }

    /** The whole periods that some days touch, in order. */
    public List<Days> periods(Period period, Days days) {
        List<Days> periods = new ArrayList<>();
        for (LocalDate day = days.first(); !day.isAfter(days.last()); ) {
            Days next = period(period, day);
            periods.add(next);
            day = next.last().plusDays(1);
        }
        return periods;
    }
}
