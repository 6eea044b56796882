package io.rollcall.engine.days;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Gone;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Predicate;

/**
 * Where an app has data in some days: the plan from which a question about some events reads. If the days begin with
 * {@link Days#ALL}, a segment's days include {@link Days#BEFORE_ALL}, which holds those that have expired.
 *
 * @param bySegment the segments that have any of the days
 * @param span from the app's first day with data to its last, asked about or not
 * @param firstKept the days before it are lost to {@code keepDays}
 */
public record DayIndex(
        App app,
        EventFilter filter,
        Days days,
        SortedMap<Integer, SegmentDays> bySegment,
        Optional<Days> span,
        LocalDate firstKept) {
    /** The segments that can hold a member, in rising order. */
    public List<Integer> segments() {
        return List.copyOf(bySegment.keySet());
    }

    public SegmentDays of(int segment) {
        return bySegment.getOrDefault(segment, SegmentDays.NONE);
    }

    /** Those of some days on which a segment can hold a member. */
    public List<LocalDate> daysWithData(int segment, Days within) {
        return of(segment).within(within).days();
    }

    /** Refuses a question that needs every day from this one on, if some of them are lost. */
    public void requireKept(LocalDate first) {
        if (first.isBefore(firstKept)) {
            throw gone(first, firstKept);
        }
    }

    /** Whether a window's last day has not ended, or lies after the app's last day with data. */
    public Predicate<Days> partial(LocalDate today) {
        LocalDate lastData = span.map(Days::last).orElse(LocalDate.MIN);
        return window -> !window.last().isBefore(today) || window.last().isAfter(lastData);
    }

    /** The Redis key of a segment's index. */
    public static String key(App app, int segment) {
        return app.prefix(Position.partitionOf(segment)) + "index:" + segment;
    }

    static Gone gone(LocalDate needed, LocalDate firstKept) {
        return new Gone(
                "this question needs the days from %s on, but keepDays has deleted those before %s; ask about later days"
                        .formatted(needed, firstKept));
    }
}
