package io.rollcall.feature.analysis.totals;

import io.rollcall.engine.kept.KeptCursor;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Period;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The periods into which a total is cut, numbered from 0. Hours are counted from the start of each of the app's days. */
final class Points {
    /** The point of an event that has none. */
    static final int NONE = -1;

    private static final Duration HOUR = Duration.ofHours(1);

    enum Unit {
        HOUR,
        DAY,
        WEEK,
        MONTH
    }

    /**
     * @param days those that it touches, in the range or not
     * @param end the first instant after it
     */
    record Point(String from, Days days, Instant end) {}

    private final List<Point> points = new ArrayList<>();
    private final Map<LocalDate, Integer> firstOfDay = new HashMap<>();
    private final AppCalendar calendar;
    private final boolean hourly;

    /** With no unit there are none. */
    Points(AppCalendar calendar, Days range, @Nullable Unit unit) {
        this.calendar = calendar;
        hourly = unit == Unit.HOUR;
        if (unit == null) {
            return;
        }
        for (Days period : calendar.periods(hourly ? Period.DAY : Period.valueOf(unit.name()), range)) {
            period.stream().forEach(day -> firstOfDay.put(day, points.size()));
            Instant end = calendar.startOf(period.last().plusDays(1));
            if (!hourly) {
                points.add(new Point(period.first().toString(), period, end));
            }
            for (Instant hour = calendar.startOf(period.first());
                    hourly && hour.isBefore(end);
                    hour = hour.plus(HOUR)) {
                String from = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(hour.atZone(calendar.zone()));
                points.add(new Point(from, period, hour.plus(HOUR)));
            }
        }
    }

    List<Point> all() {
        return points;
    }

    boolean areHours() {
        return hourly;
    }

    /** The first point of a day, or {@link #NONE} if there are none. */
    int first(LocalDate day) {
        return firstOfDay.getOrDefault(day, NONE);
    }

    /** Finds the point of each of a day's events. */
    ToIntFunction<KeptCursor> on(LocalDate day) {
        int first = first(day);
        long start = calendar.startOf(day).toEpochMilli();
        int hours = firstOfDay.getOrDefault(day.plusDays(1), points.size()) - first;
        // Where a day starts in an hour that the clocks skip or repeat, it can have events outside its bounds.
        return hourly
                ? event -> event.hasTime()
                        ? first + (int) Math.max(0, Math.min(hours - 1, (event.millis() - start) / HOUR.toMillis()))
                        : NONE
                : event -> first;
    }
}
