package io.rollcall.engine.query;

import io.quarkus.redis.datasource.ReactiveRedisDataSource;
import io.quarkus.redis.datasource.bitmap.ReactiveBitMapCommands;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.Slice;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.rows.RowSelector;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.time.Days;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * Counts large bitmaps inside Redis, since moving them out takes several times longer. A count is empty if Redis cannot
 * make it quickly, or the bitmaps have moved since the index was read. Every method blocks.
 */
@Singleton
final class RedisBitmaps {
    private static final Script COUNT = new Script("engine/query/count.lua");
    private static final Script SLIDE = new Script("engine/query/slide.lua");

    /** About a millisecond's worth. */
    private static final int WINDOWS_A_CALL = 15;

    private final RedisCalls calls;
    private final SliceReader slices;
    private final ReactiveBitMapCommands<String> bitmap;

    RedisBitmaps(RedisCalls calls, SliceReader slices, ReactiveRedisDataSource redis) {
        this.calls = calls;
        this.slices = slices;
        bitmap = redis.bitmap();
    }

    /** Those of some bitmaps that hold an offset. */
    List<String> holding(List<String> keys, int offset) {
        List<Integer> bits = Uni.join()
                .all(keys.stream().map(key -> bitmap.getbit(key, offset)).toList())
                .andFailFast()
                .await()
                .indefinitely();
        return IntStream.range(0, keys.size())
                .filter(i -> bits.get(i) == 1)
                .mapToObj(keys::get)
                .toList();
    }

    boolean moved(DayIndex index, int segment) {
        Response layoutStamp = calls.await(
                Call.of(Command.HGET, DayIndex.key(index.app(), segment)).arg("moves"));
        return !index.of(segment).layoutStamp().equals(layoutStamp == null ? "" : layoutStamp.toString());
    }

    /** The users who were active on any day of the index. */
    OptionalLong anyDay(DayIndex index, int segment) {
        SegmentDays known = index.of(segment).within(index.days());
        List<LocalDate> days = known.days();
        // The keys of everyone follow from the index. Only if some are no bitmaps need the days be looked into.
        if (index.filter().isAny()
                && days.size() > 1
                && known.daysWith(SegmentDays.ARCHIVED).isEmpty()) {
            List<String> keys = days.stream()
                    .map(day -> new SliceId(index.app(), day, segment).bitmapKey(Slice.EVERYONE))
                    .toList();
            OptionalLong count = count(index, segment, "OR", new DayUnion(keys, Bits.empty(), false));
            if (count.isPresent()) {
                return count;
            }
        }
        return union(
                index,
                segment,
                DayUnion.read(slices, index, segment, days, index.days().first()));
    }

    private OptionalLong union(DayIndex index, int segment, DayUnion users) {
        if (users.keys().isEmpty()) {
            return OptionalLong.of(users.rest().count());
        } else if (users.keys().size() == 1 && users.rest().isEmpty()) {
            long count = bitmap.bitcount(users.keys().get(0)).await().indefinitely();
            return moved(index, segment) ? OptionalLong.empty() : OptionalLong.of(count);
        }
        return count(index, segment, "OR", users);
    }

    /** The users who were active on every day of the index. */
    OptionalLong everyDay(DayIndex index, int segment) {
        return oneKeyADay(index, segment)
                .map(keys -> keys.size() < index.days().length()
                        ? OptionalLong.of(0)
                        : count(index, segment, "AND", new DayUnion(List.copyOf(keys.values()), Bits.empty(), false)))
                .orElse(OptionalLong.empty());
    }

    /** The users in each of some windows, which lie end to end or a day apart. */
    Optional<long[]> series(DayIndex index, int segment, List<Days> windows) {
        return oneKeyADay(index, segment).flatMap(keys -> {
            long[] counts = new long[windows.size()];
            for (int from = 0, to; from < counts.length; from = to) {
                Days first = windows.get(from);
                boolean slides = from + 1 < counts.length
                        && windows.get(from + 1).first().equals(first.first().plusDays(1));
                to = slides ? Math.min(counts.length, from + WINDOWS_A_CALL) : from + 1;
                Days span = new Days(first.first(), windows.get(to - 1).last());
                if (span.stream().anyMatch(keys::containsKey)) {
                    Call slide = call(SLIDE, index, segment).arg(first.length());
                    span.stream().forEach(day -> slide.arg(keys.getOrDefault(day, "")));
                    Response found = calls.await(slide);
                    if (found == null) {
                        return Optional.empty();
                    }
                    for (int n = from; n < to; n++) {
                        counts[n] = found.get(n - from).toLong();
                    }
                }
            }
            return Optional.of(counts);
        });
    }

    /** Each day's bitmap, if the users of every day are just one large bitmap. The first day mostly settles that. */
    private Optional<Map<LocalDate, String>> oneKeyADay(DayIndex index, int segment) {
        SegmentDays known = index.of(segment).within(index.days());
        if (known.size() == 0 || !known.daysWith(SegmentDays.ARCHIVED).isEmpty()) {
            return Optional.empty();
        }
        RowSelector selector = new RowSelector(index.filter(), Split.NONE);
        Map<LocalDate, String> keys = new HashMap<>();
        List<LocalDate> days = known.days();
        for (List<LocalDate> some : List.of(days.subList(0, 1), days.subList(1, days.size()))) {
            int expected = keys.size() + some.size();
            slices.read(
                    index,
                    segment,
                    some,
                    index.days().first(),
                    Wanted.of(index.filter()).leavingLarge(),
                    slice -> {
                        if (slice.keysLeft().size() == 1
                                && selector.users(slice.pieces()).isEmpty()) {
                            keys.put(slice.day(), slice.keysLeft().get(0));
                        }
                    });
            if (keys.size() < expected) {
                return Optional.empty();
            }
        }
        return Optional.of(keys);
    }

    private OptionalLong count(DayIndex index, int segment, String operation, DayUnion users) {
        long count = users.keys().size() > 2 * DayUnion.MAX_KEYS
                ? -1
                : calls.await(users.appendTo(call(COUNT, index, segment).arg(operation)))
                        .toLong();
        return count < 0 ? OptionalLong.empty() : OptionalLong.of(count);
    }

    private static Call call(Script script, DayIndex index, int segment) {
        int partition = Position.partitionOf(segment);
        return script.on(partition)
                .arg(index.app().prefix(partition))
                .arg(DayIndex.key(index.app(), segment))
                .arg(index.of(segment).layoutStamp())
                .bulk();
    }
}
