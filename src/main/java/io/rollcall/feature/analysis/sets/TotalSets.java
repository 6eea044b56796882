package io.rollcall.feature.analysis.sets;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.kept.KeptCursor;
import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.engine.query.kept.EventLabels;
import io.rollcall.engine.query.kept.KeptRange;
import io.rollcall.engine.query.kept.KeptRanges;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.ids.Position;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Finds the users whose kept events are at least so many, or add up to at least so much. */
@Singleton
record TotalSets(KeptRanges ranges, SegmentExecutor executor) {
    /** @param warnings why users may be missing */
    record Opened(IntFunction<Bits> users, List<String> warnings) {}

    /** The index has the set's filter and days. Both this and the set block. */
    Opened open(DayIndex index, Expression.Total set) {
        KeptRange kept = ranges.of(index.app(), set.days());
        Set<String> currencies = ConcurrentHashMap.newKeySet();
        long[] lacking = executor.sum(index.segments(), 1, segment -> {
            if (set.minAmount() != Amounts.NONE) {
                currencies.addAll(kept.currencies(segment, set.filter()));
            }
            return new long[] {kept.notKept(index, segment, set.days()).count()};
        });
        if (currencies.size() > 1) {
            throw new Conflict(
                    "minAmount would add up different currencies, %s; choose one, as with the tag currency:EUR"
                            .formatted(new TreeSet<>(currencies)));
        }
        return new Opened(segment -> users(kept, segment, set), lacking[0] == 0 ? List.of() : List.of(kept.lacking()));
    }

    private static Bits users(KeptRange kept, int segment, Expression.Total set) {
        if (!kept.hasEvents(segment)) {
            return Bits.empty();
        }
        int[] times = new int[Position.SEGMENT_BITS];
        long[] sums = new long[set.minAmount() == Amounts.NONE ? 0 : times.length];
        // What has been carried out of a sum that outgrew its long.
        Map<Integer, BigInteger> carried = new HashMap<>();
        for (KeptCursor event = kept.byDay(segment, EventLabels.currencies(set.filter())); event.next(); ) {
            int user = event.user();
            times[user] = (int) Math.min(Integer.MAX_VALUE, (long) times[user] + event.count());
            for (int n = 0; sums.length > 0 && event.amount() != Amounts.NONE && n < event.count(); n++) {
                sums[user] += event.amount();
                if (Math.abs(sums[user]) > Long.MAX_VALUE / 2) {
                    carried.merge(user, BigInteger.valueOf(sums[user]), BigInteger::add);
                    sums[user] = 0;
                }
            }
        }
        BigInteger least = BigInteger.valueOf(set.minAmount());
        return Bits.of(IntStream.range(0, times.length)
                .filter(user -> times[user] >= set.minTimes())
                .filter(user -> sums.length == 0
                        || carried.getOrDefault(user, BigInteger.ZERO)
                                        .add(BigInteger.valueOf(sums[user]))
                                        .compareTo(least)
                                >= 0)
                .toArray());
    }
}
