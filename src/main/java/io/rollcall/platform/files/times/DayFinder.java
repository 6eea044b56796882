package io.rollcall.platform.files.times;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.files.times.TimeScanner.Kind;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Moment;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the app's day for a scanned time. It asks the calendar once for each hour that lies wholly in one day. */
public final class DayFinder {
    private static final int HOUR = 3_600_000;
    /** Nearly four years of hours, for files in no order. */
    private static final int SLOTS = 1 << 15;

    private final AppCalendar calendar;
    private final ZoneId fileZone;
    private final Clock clock;
    private final long[] keys = new long[SLOTS];
    private final @Nullable LocalDate[] days = new LocalDate[SLOTS];

    /** Times with no offset are in {@code fileZone}. */
    public DayFinder(AppCalendar calendar, ZoneId fileZone, Clock clock) {
        this.calendar = calendar;
        this.fileZone = fileZone;
        this.clock = clock;
        Arrays.fill(keys, Long.MIN_VALUE);
    }

    public LocalDate dayOf(Kind kind, long value) {
        long span = kind == Kind.DATE ? value : Math.floorDiv(value, HOUR);
        long key = span << 2 | kind.ordinal();
        int slot = (int) span & (SLOTS - 1);
        if (keys[slot] != key) {
            keys[slot] = key;
            days[slot] = kind == Kind.DATE
                    ? dayOfAll(kind, value, value)
                    : dayOfAll(kind, span * HOUR, span * HOUR + HOUR - 1);
        }
        LocalDate day = days[slot];
        return day != null ? day : checked(moment(kind, value));
    }

    private @Nullable LocalDate dayOfAll(Kind kind, long from, long to) {
        Moment first = moment(kind, from);
        Moment last = moment(kind, to);
        Instant start = calendar.instantOf(first);
        Instant end = calendar.instantOf(last);
        ZoneRules rules = calendar.zone().getRules();
        if (!start.plusMillis(to - from).equals(end) || !rules.getOffset(start).equals(rules.getOffset(end))) {
            return null;
        }
        try {
            LocalDate day = checked(last);
            return day.equals(calendar.dayOf(first)) ? day : null;
        } catch (BadInput eachRowWillSayWhy) {
            return null;
        }
    }

    public Moment moment(Kind kind, long value) {
        if (kind == Kind.DATE) {
            return new Moment.Day(LocalDate.ofEpochDay(value));
        }
        if (kind != Kind.LOCAL) {
            return new Moment.Exact(Instant.ofEpochMilli(value));
        }
        LocalDateTime time = LocalDateTime.ofInstant(Instant.ofEpochMilli(value), ZoneOffset.UTC);
        return fileZone.equals(calendar.zone())
                ? new Moment.Local(time)
                : new Moment.Exact(time.atZone(fileZone).toInstant());
    }

    private LocalDate checked(Moment moment) {
        return calendar.dayOf(calendar.notAhead(moment, clock.instant()));
    }
}
