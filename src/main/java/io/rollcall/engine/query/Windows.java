package io.rollcall.engine.query;

import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.bitmap.SegmentScripts;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.StoreVersion;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Topology;
import io.rollcall.platform.time.DayNumbers;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Period;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.collections4.ListUtils;

/**
 * Unions of days that Redis keeps, as a cache: the live windows (the last 7 and 30 days, this week and this month), and
 * those who were seen before a month or a day.
 *
 * <p>A window notes the stamp of each day in it. Writes never touch it: a reader adds the days whose stamps have changed,
 * which is mostly just today. That is right because a write only adds users, and a removal drops the segment's windows.
 * Every method blocks, and gives nothing if the window cannot be used just now.
 */
@Singleton
public record Windows(
        RedisCalls calls,
        Topology topology,
        SliceReader slices,
        Bitmaps bitmaps,
        SegmentScripts scripts,
        StoreVersion version,
        Clock clock) {
    private static final Script UPDATE = new Script("engine/query/window.lua");
    private static final Script CURRENT = new Script("engine/query/current.lua");
    private static final Duration GRACE = Duration.ofMinutes(5);
    private static final Duration MONTH_KEPT = Duration.ofDays(70);
    private static final Duration DAY_KEPT = Duration.ofHours(1);
    private static final int DAYS_AT_ONCE = 31;
    private static final int FEW_DAYS = 2;
    private static final int MAX_TRIES = 3;

    /** Fewer users are read from their days sooner than a window is kept. */
    private static final int MIN_USERS = 64;

    /**
     * A window as Redis has it.
     *
     * @param mastersId that of the servers from which its days were read; after a failover it may hold users who were lost
     */
    private record Stored(String name, long count, String mastersId, String entries) {
        static final Stored NONE = new Stored("", 0, "", "");

        String text() {
            return count + " " + mastersId + " " + entries;
        }
    }

    /**
     * How far a live window is up to date.
     *
     * @param count its users in the segments that are up to date
     * @param changed the other segments
     */
    record Current(long count, List<Integer> changed) {}

    /** The windows that are live on a day. */
    public static List<Days> liveOn(App app, LocalDate day) {
        return Stream.of(Period.WEEK, Period.MONTH)
                .flatMap(period -> Stream.of(
                        Days.endingOn(day, period.rollingDays()), app.calendar().period(period, day)))
                .distinct()
                .toList();
    }

    /** Some days with those who were seen before them at the end, since a day may expire while the others are read. */
    static List<LocalDate> withExpiredLast(DayIndex index, List<LocalDate> days) {
        List<LocalDate> ordered = new ArrayList<>(days);
        if (ordered.remove(Days.BEFORE_ALL)
                || (index.app().settings().keepDays() != null
                        && index.days().first().equals(Days.ALL.first()))) {
            ordered.add(Days.BEFORE_ALL);
        }
        return ordered;
    }

    boolean isLive(App app, Days days) {
        return liveOn(app, app.today(clock)).contains(days);
    }

    /** Asks about all of a live window's segments at once, and reads no day into the service. */
    Current current(App app, EventFilter filter, Days window) {
        String name = name(filter, window);
        String months = app.calendar().periods(Period.MONTH, window).stream()
                .map(month -> Integer.toString(DayNumbers.of(month.first()) / 100))
                .collect(Collectors.joining(" "));
        long[] count = {0};
        List<Integer> changed = new ArrayList<>();
        LocalDate today = app.today(clock);
        scripts.each(
                app,
                bitmaps.segments(app),
                partition -> CURRENT.on(partition)
                        .arg(name)
                        .arg(topology.mastersId())
                        .arg(DayNumbers.of(window.first()))
                        .arg(DayNumbers.of(window.last()))
                        .arg(DayNumbers.of(Collections.min(List.of(today, window.last()))))
                        .arg(filter.isAny() ? 1 : 0)
                        // An earlier release would write past the notes.
                        .arg(version.current() ? 1 : 0)
                        .arg(months),
                (found, segment) -> {
                    if (found != null) {
                        count[0] += found.toLong();
                    } else {
                        changed.add(segment);
                    }
                });
        return new Current(count[0], changed);
    }

    /** A segment's users in some days, if those are a live window. */
    Optional<Bits> users(DayIndex index, int segment, Days days) {
        return isLive(index.app(), days) && index.of(segment).within(days).size() > FEW_DAYS
                ? read(index, segment, days, count(index, segment, days))
                : Optional.empty();
    }

    /** Their number, for a window that is live or about to be. */
    OptionalLong count(DayIndex index, int segment, Days window) {
        Duration left = Duration.between(
                clock.instant(), index.app().calendar().startOf(window.last().plusDays(1)));
        return update(index, segment, window, (left.isNegative() ? Duration.ZERO : left).plus(GRACE));
    }

    /** A segment's users who were active before a day. The month's window lasts, and the day's is made from it. */
    Optional<Bits> seenBefore(DayIndex index, int segment, LocalDate day) {
        Days before = new Days(Days.BEFORE_ALL, day.minusDays(1));
        SegmentDays days = index.of(segment).within(before);
        if (days.size() <= DAYS_AT_ONCE / 2) {
            return Optional.empty();
        }
        LocalDate month = days.day(days.size() - 1).withDayOfMonth(1);
        if (month.isAfter(Days.ALL.first()) && days.day(0).isBefore(month)) {
            update(index, segment, new Days(Days.BEFORE_ALL, month.minusDays(1)), MONTH_KEPT);
        }
        return read(index, segment, before, update(index, segment, before, DAY_KEPT));
    }

    private Optional<Bits> read(DayIndex index, int segment, Days range, OptionalLong count) {
        if (count.orElse(0) < MIN_USERS) {
            return Optional.empty();
        }
        Bits users = bitmaps.union(index.app(), List.of(new Bitmap("window:" + name(index.filter(), range))), segment);
        // It may have been dropped since.
        return Optional.of(users).filter(read -> read.count() >= count.getAsLong());
    }

    private OptionalLong update(DayIndex index, int segment, Days range, Duration kept) {
        try {
            for (int tries = 0; tries < MAX_TRIES; tries++) {
                long count = tryUpdate(index, segment, range, kept);
                if (count >= 0) {
                    return OptionalLong.of(count);
                }
            }
        } catch (RedisDown e) {
            if (!e.full()) {
                throw e;
            }
        }
        return OptionalLong.empty();
    }

    private long tryUpdate(DayIndex index, int segment, Days range, Duration kept) {
        String name = name(index.filter(), range);
        String mastersId = topology.mastersId();
        SegmentDays all = index.of(segment).within(range);
        Stored stored = stored(index, segment, name, mastersId);
        if (stored.equals(Stored.NONE) && range.first().equals(Days.BEFORE_ALL)) {
            stored = longestWithin(index, segment, name, mastersId);
        }
        List<LocalDate> changed = all.changedSince(stored.entries()).days();
        if (stored.entries().equals(all.entries()) && stored.name().equals(name)) {
            return stored.count();
        }
        LocalDate needed = range.first().equals(Days.BEFORE_ALL) ? LocalDate.MAX : range.first();
        List<List<LocalDate>> runs = changed.isEmpty()
                ? List.of(changed)
                : ListUtils.partition(withExpiredLast(index, changed), DAYS_AT_ONCE);
        for (int run = 0; run < runs.size(); run++) {
            DayUnion days = DayUnion.read(slices, index, segment, runs.get(run), needed);
            boolean last = run == runs.size() - 1;
            if (runs.size() == 1 && stored.equals(Stored.NONE) && isLight(days)) {
                return days.rest().count();
            }
            List<List<String>> groups =
                    days.keys().isEmpty() ? List.of(List.of()) : ListUtils.partition(days.keys(), DayUnion.MAX_KEYS);
            for (int group = 0; group < groups.size(); group++) {
                boolean whole = group == groups.size() - 1;
                String entries = last && whole ? all.entries() : stored.entries();
                int partition = Position.partitionOf(segment);
                Call call = UPDATE.on(partition)
                        .arg(index.app().prefix(partition))
                        .arg(segment)
                        .arg(all.removalStamp())
                        .arg(all.layoutStamp())
                        .arg(name)
                        .arg(stored.name())
                        .arg(stored.text())
                        .arg(mastersId + " " + entries)
                        .arg(kept.toMillis());
                DayUnion added = new DayUnion(groups.get(group), whole ? days.rest() : Bits.empty(), false);
                long count = calls.await(added.appendTo(call)).toLong();
                if (count < 0) {
                    return count;
                }
                stored = new Stored(name, count, mastersId, entries);
            }
        }
        return stored.count();
    }

    private static boolean isLight(DayUnion days) {
        return days.keys().isEmpty() && !days.archived() && days.rest().count() < MIN_USERS;
    }

    private Stored stored(DayIndex index, int segment, String name, String mastersId) {
        Response text = calls.await(
                Call.of(Command.HGET, registry(index, segment)).arg(name).bulk());
        String[] words = text == null ? null : text.toString().split(" ", -1);
        return words == null || !words[1].equals(mastersId)
                ? Stored.NONE
                : new Stored(name, Long.parseLong(words[0]), mastersId, words[2]);
    }

    /** The window to start another from: of those that begin on the same day and end earlier, the one that ends last. */
    private Stored longestWithin(DayIndex index, int segment, String name, String mastersId) {
        String start = name.substring(0, name.lastIndexOf('-'));
        return calls.await(Call.of(Command.HKEYS, registry(index, segment)).bulk()).stream()
                .map(Response::toString)
                .filter(other -> other.startsWith(start) && other.compareTo(name) < 0)
                .max(Comparator.naturalOrder())
                .map(other -> stored(index, segment, other, mastersId))
                .orElse(Stored.NONE);
    }

    private static String name(EventFilter events, Days range) {
        String filter =
                events.isAny() ? "all" : DigestUtils.sha256Hex(events.key()).substring(0, 32);
        return filter + ":" + DayNumbers.of(range.first()) + "-" + DayNumbers.of(range.last());
    }

    private static String registry(DayIndex index, int segment) {
        return index.app().prefix(Position.partitionOf(segment)) + "windows:" + segment;
    }
}
