package io.rollcall.engine.days;

import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.bitmap.SegmentScripts;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.engine.version1.Version1Days;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.time.DayNumbers;
import io.rollcall.platform.time.Days;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.collections4.SetUtils;
import org.jspecify.annotations.Nullable;

/** Reads the index of days that each of an app's segments keeps. Every method blocks. */
@Singleton
public record DayIndexes(
        SegmentScripts scripts, Bitmaps bitmaps, Vocabulary vocabulary, Version1Days version1, Clock clock) {
    private static final Script INDEXES = new Script("engine/days/indexes.lua");
    private static final String EXPIRED_MONTH = Integer.toString(DayNumbers.of(Days.BEFORE_ALL) / 100);

    /**
     * The index for a caller's question, in which an event or tag that never occurred is taken for a typo, and days that
     * {@code keepDays} has deleted are refused. One that begins with {@link Days#ALL} is for those who were seen before:
     * its caller says by {@link DayIndex#requireKept} which days it needs one by one.
     */
    public DayIndex asked(App app, EventFilter filter, Days days) {
        return asked(app, filter, days, Set.of());
    }

    /** The same for a question that is also split by some tags. */
    public DayIndex asked(App app, EventFilter filter, Days days, Set<String> splitBy) {
        vocabulary.require(app, filter);
        return checked(of(app, filter, days), splitBy);
    }

    /** The same for some segments alone. Its {@link DayIndex#span} is theirs. */
    public DayIndex askedIn(App app, EventFilter filter, Days days, List<Integer> segments) {
        vocabulary.require(app, filter);
        return checked(read(app, filter, days, segments), Set.of());
    }

    /** As {@link #asked}, but an event or tag that never occurred matches nobody. */
    public DayIndex askedOfAnyNames(App app, EventFilter filter, Days days) {
        return checked(of(app, filter, days), Set.of());
    }

    /** Refuses a question about two tags, in its filter or its split, over days that hold each tag on its own. */
    public void requireTags(DayIndex index, Set<String> splitBy) {
        if (SetUtils.union(index.filter().tagKeys(), splitBy).size() > 1
                && lastWithSingleTags(index).isPresent()) {
            throw needsWholeTags(index);
        }
    }

    private DayIndex checked(DayIndex index, Set<String> splitBy) {
        if (index.days().first().isAfter(Days.ALL.first())) {
            index.requireKept(index.days().first());
        }
        requireTags(index, splitBy);
        return index;
    }

    public DayIndex of(App app, EventFilter filter, Days days) {
        return read(app, filter, days, bitmaps.segments(app));
    }

    private DayIndex read(App app, EventFilter filter, Days days, List<Integer> segments) {
        version1.requireConverted(app);
        Reading reading =
                new Reading(days.first().equals(Days.ALL.first()) ? new Days(Days.BEFORE_ALL, days.last()) : days);
        scripts.each(app, segments, INDEXES::on, (hash, segment) -> reading.add(Objects.requireNonNull(hash), segment));
        return new DayIndex(app, filter, days, reading.bySegment, reading.span(), firstKept(app, reading));
    }

    /** An app that is younger than its {@code keepDays} has lost nothing, and a loss outlasts the setting. */
    private LocalDate firstKept(App app, Reading reading) {
        Optional<LocalDate> afterExpired = reading.lastExpired == 0
                ? Optional.empty()
                : Optional.of(DayNumbers.day(reading.lastExpired).plusDays(1));
        Optional<LocalDate> bySetting =
                app.firstKept(clock).filter(first -> afterExpired.isPresent() || reading.first < DayNumbers.of(first));
        return Stream.concat(afterExpired.stream(), bySetting.stream())
                .max(Comparator.naturalOrder())
                .orElse(LocalDate.MIN);
    }

    private Conflict needsWholeTags(DayIndex index) {
        LocalDate last =
                lastWithSingleTags(of(index.app(), EventFilter.ANY, Days.ALL)).orElse(Days.BEFORE_ALL);
        LocalDate works = last.isBefore(index.firstKept()) ? index.firstKept() : last.plusDays(1);
        String advice = index.days().first().equals(Days.ALL.first())
                ? "finding new users needs all earlier days too, so use one tag"
                : "use one tag, or ask about later days";
        return new Conflict(
                ("two tags at once work from %s on; earlier days hold each tag on its own, since the first release"
                                + " stored them or they passed rollcall.limits.combinations; %s")
                        .formatted(works, advice));
    }

    private static Optional<LocalDate> lastWithSingleTags(DayIndex index) {
        return index.bySegment().values().stream()
                .flatMap(days -> days.daysWith(SegmentDays.SINGLE_TAGS).stream())
                .max(Comparator.naturalOrder());
    }

    /** An index as it is put together. Days are numbers such as 20261225. */
    private static final class Reading {
        private final Days range;
        private final SortedMap<Integer, SegmentDays> bySegment = new TreeMap<>();
        private int first = Integer.MAX_VALUE;
        private int last;
        private int lastExpired;

        Reading(Days range) {
            this.range = range;
        }

        void add(Response hash, int segment) {
            NavigableMap<String, Response> fields = new TreeMap<>();
            for (int i = 0; i < hash.size(); i += 2) {
                fields.put(hash.get(i).toString(), hash.get(i + 1));
            }
            String removalStamp = text(fields.remove("edition"));
            String layoutStamp = text(fields.remove("moves"));
            Response expired = fields.remove("expired");
            lastExpired = Math.max(lastExpired, expired == null ? 0 : expired.toInteger());
            int from = DayNumbers.of(range.first());
            int to = DayNumbers.of(range.last());
            StringBuilder entries = new StringBuilder();
            fields.subMap("" + from / 100, true, "" + to / 100, true)
                    .forEach((month, stored) -> SegmentDays.append(entries, month, stored.toString(), from, to));
            SegmentDays days = new SegmentDays(entries.toString(), removalStamp, layoutStamp);
            fields.remove(EXPIRED_MONTH);
            if (!fields.isEmpty()) {
                note(fields.firstEntry());
                note(fields.lastEntry());
            }
            if (days.size() > 0) {
                bySegment.put(segment, days);
            }
        }

        Optional<Days> span() {
            return last == 0 ? Optional.empty() : Optional.of(new Days(DayNumbers.day(first), DayNumbers.day(last)));
        }

        private void note(Map.Entry<String, Response> month) {
            StringBuilder entries = new StringBuilder();
            SegmentDays.append(entries, month.getKey(), month.getValue().toString(), 0, Integer.MAX_VALUE);
            SegmentDays days = new SegmentDays(entries.toString(), "", "");
            note(days.day(0));
            note(days.day(days.size() - 1));
        }

        private void note(LocalDate day) {
            first = Math.min(first, DayNumbers.of(day));
            last = Math.max(last, DayNumbers.of(day));
        }

        private static String text(@Nullable Response value) {
            return value == null ? "" : value.toString();
        }
    }
}
