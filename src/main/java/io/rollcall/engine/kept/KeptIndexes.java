package io.rollcall.engine.kept;

import io.rollcall.engine.kept.KeptIndex.KeptDay;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.time.DayNumbers;
import io.rollcall.platform.time.Days;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Reads which slices have kept events, with one command a segment. Every method blocks. */
@Singleton
public record KeptIndexes(RedisCalls calls, Clock clock) {
    static final String LOST = "x";

    private static final int SEGMENTS_AT_ONCE = 64;
    private static final int STAMP_LETTERS = 9;
    private static final int DAY_LETTERS = 8;
    private static final KeptDay ONLY_LOST = new KeptDay("", false, 0, true);

    /** The first day whose events {@code keepEventDays} keeps. */
    public static LocalDate firstKept(App app, Clock clock) {
        Integer days = app.settings().keepEventDays();
        return days == null ? Days.ALL.first() : app.today(clock).minusDays(days - 1L);
    }

    /** For a question, to which events that are due to be dropped are gone already. */
    public KeptIndex of(App app, Days days) {
        KeptIndex index = stored(app, days);
        LocalDate first = firstKept(app, clock);
        index.bySegment().values().forEach(own -> own.headMap(first).replaceAll((day, kept) -> ONLY_LOST));
        return index;
    }

    /** For upkeep, which must see all that is stored. */
    public KeptIndex stored(App app, Days days) {
        return stored(app, segments(app), days);
    }

    public KeptIndex stored(App app, List<Integer> segments, Days days) {
        SortedMap<Integer, NavigableMap<LocalDate, KeptDay>> bySegment = new TreeMap<>();
        for (List<Integer> some : ListUtils.partition(segments, SEGMENTS_AT_ONCE)) {
            List<Response> hashes = calls.awaitAll(some.stream()
                    .map(segment -> Call.of(Command.HGETALL, key(app, segment)).bulk())
                    .toList());
            for (int i = 0; i < some.size(); i++) {
                NavigableMap<LocalDate, KeptDay> found = parse(hashes.get(i), days);
                if (!found.isEmpty()) {
                    bySegment.put(some.get(i), found);
                }
            }
        }
        return new KeptIndex(app, bySegment);
    }

    /** Those that have ever had a kept event. */
    public List<Integer> segments(App app) {
        return calls.awaitEverywhere(Command.SUNION, partition -> List.of(app.key(partition, "kept", "segments")))
                .flatMap(Response::stream)
                .map(Response::toInteger)
                .toList();
    }

    /** Takes back the notes that slices lack events, once their rows are gone too: all, or just those of one import. */
    public void forgetLosses(App app, int segment, Days days, @Nullable String importId) {
        String key = key(app, segment);
        calls.awaitAll(calls.await(Call.of(Command.HKEYS, key).bulk()).stream()
                .map(Response::toString)
                .filter(field -> field.startsWith(LOST) && days.contains(dayOf(field)))
                .filter(field -> importId == null || field.endsWith("@" + importId))
                .map(field -> Call.of(Command.HDEL, key).arg(field).bulk())
                .toList());
    }

    private static LocalDate dayOf(String field) {
        int start = field.startsWith(LOST) ? LOST.length() : 0;
        return DayNumbers.day(Integer.parseInt(field, start, start + DAY_LETTERS, 10));
    }

    private static NavigableMap<LocalDate, KeptDay> parse(Response hash, Days days) {
        NavigableMap<LocalDate, KeptDay> found = new TreeMap<>();
        for (int i = 0; i < hash.size(); i += 2) {
            String field = hash.get(i).toString();
            boolean lost = field.startsWith(LOST);
            LocalDate day = dayOf(field);
            if (days.contains(day)) {
                found.merge(day, lost ? ONLY_LOST : parse(hash.get(i + 1).toString()), (a, b) -> {
                    KeptDay kept = lost ? a : b;
                    return new KeptDay(kept.stamp(), kept.inRedis(), kept.unsettled(), true);
                });
            }
        }
        return found;
    }

    private static KeptDay parse(String entry) {
        return new KeptDay(
                entry.substring(0, STAMP_LETTERS),
                entry.charAt(STAMP_LETTERS) == 'r',
                Integer.parseInt(entry, STAMP_LETTERS + 1, entry.length(), 10),
                false);
    }

    private static String key(App app, int segment) {
        return app.prefix(Position.partitionOf(segment)) + "kept:index:" + segment;
    }
}
