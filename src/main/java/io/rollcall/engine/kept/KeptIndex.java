package io.rollcall.engine.kept;

import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.SliceId;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The slices of an app that have kept events, or have lost some. */
public record KeptIndex(App app, SortedMap<Integer, NavigableMap<LocalDate, KeptDay>> bySegment) {
    /** Where the events of all guests lie, at offset 0. No user has a position in this segment, and it has no rows. */
    public static final int GUESTS = Position.FIRST_HASHED_SEGMENT - 2 * Partitions.COUNT;

    /**
     * What the index says of one slice.
     *
     * @param stamp new with every change, and empty if the slice has no kept event
     * @param inRedis whether any of its blocks is not archived
     * @param unsettled the epoch day on which its oldest copy that is not settled arrived, or 0
     * @param lost whether {@code keepEventDays} has dropped events of it, or a guest's event was not kept
     */
    public record KeptDay(String stamp, boolean inRedis, int unsettled, boolean lost) {
        public boolean hasEvents() {
            return !stamp.isEmpty();
        }
    }

    /** In rising order, and with {@link #GUESTS} if there were any. */
    public List<Integer> segments() {
        return List.copyOf(bySegment.keySet());
    }

    public NavigableMap<LocalDate, KeptDay> of(int segment, Days within) {
        return bySegment.getOrDefault(segment, new TreeMap<>()).subMap(within.first(), true, within.last(), true);
    }

    /** Those of some days on which a segment has kept events. */
    public List<LocalDate> days(int segment, Days within) {
        return of(segment, within).entrySet().stream()
                .filter(day -> day.getValue().hasEvents())
                .map(day -> day.getKey())
                .toList();
    }

    /** The slices of some days, in all segments, that pass a test. */
    public List<SliceId> slices(Days within, Predicate<KeptDay> wanted) {
        return segments().stream()
                .flatMap(segment -> of(segment, within).entrySet().stream()
                        .filter(day -> wanted.test(day.getValue()))
                        .map(day -> new SliceId(app, day.getKey(), segment)))
                .toList();
    }

    public boolean hasEvents(Days within) {
        return segments().stream().anyMatch(segment -> !days(segment, within).isEmpty());
    }

    /**
     * The days on which a segment may have activity whose events are not kept: that of earlier releases, of uploaded
     * bitmaps, of events with neither a name nor an amount, and what {@code keepEvents} or {@code keepEventDays} left out.
     * It is the rows without the mark of kept events or, on a day that {@link #isLost is lost}, all rows.
     *
     * @param unnamed whether events with no name are of interest
     */
    public List<LocalDate> unkeptDays(int segment, SegmentDays rows, boolean unnamed) {
        return IntStream.range(0, rows.size())
                .filter(n -> !rows.has(n, SegmentDays.NAMED_KEPT)
                        || (unnamed && !rows.has(n, SegmentDays.UNNAMED_KEPT))
                        || isLost(segment, rows.day(n)))
                .mapToObj(rows::day)
                .toList();
    }

    public boolean isLost(int segment, LocalDate day) {
        return of(segment, Days.of(day)).values().stream().anyMatch(KeptDay::lost);
    }

    /** Whether guests had events on some days that are not kept. No row tells of those, nor what they were. */
    public boolean lacksGuests(Days within) {
        return of(GUESTS, within).values().stream().anyMatch(KeptDay::lost);
    }
}
