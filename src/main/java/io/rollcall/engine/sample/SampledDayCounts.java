package io.rollcall.engine.sample;

import io.rollcall.engine.sample.sketch.Estimate;
import io.rollcall.engine.sample.sketch.Sketch;
import java.util.Arrays;
import java.util.List;

/** The users of several days whose hashes are under a limit, and on how many of the days each was active. */
final class SampledDayCounts {
    /** Enough to halve the error of a single day; more would only cost time. */
    private static final int MAX_USERS = 4 * Sketch.MAX_USERS;

    private final long limit;
    private final long[] users;
    private final int[] days;
    private final int size;

    private SampledDayCounts(long limit, long[] users, int[] days, int size) {
        this.limit = limit;
        this.users = users;
        this.days = days;
        this.size = size;
    }

    /** How many users were in at least {@code minDays} of some days' sketches. */
    static Estimate estimate(List<Excerpt.SampledDay> sketches, int minDays) {
        if (sketches.size() < minDays) {
            return Estimate.of(0, Sketch.EVERYONE);
        }
        long limit =
                sketches.stream().mapToLong(Excerpt.SampledDay::limit).min().orElseThrow();
        SampledDayCounts all = of(sketches, limit);
        long held = Arrays.stream(all.days, 0, all.size)
                .filter(active -> active >= minDays)
                .count();
        return Estimate.of(held, all.limit);
    }

    private static SampledDayCounts of(List<Excerpt.SampledDay> sketches, long limit) {
        if (sketches.size() > 1) {
            int half = sketches.size() / 2;
            return of(sketches.subList(0, half), limit).plus(of(sketches.subList(half, sketches.size()), limit));
        }
        long[] hashes = sketches.get(0).users();
        int[] once = new int[Sketch.placeOf(hashes, limit)];
        Arrays.fill(once, 1);
        return new SampledDayCounts(limit, hashes, once, once.length);
    }

    private SampledDayCounts plus(SampledDayCounts other) {
        long[] both = new long[Math.min(size + other.size, MAX_USERS)];
        int[] sums = new int[both.length];
        long under = Math.min(limit, other.limit);
        int count = 0;
        for (int i = 0, j = 0; ; count++) {
            long own = user(i);
            long others = other.user(j);
            long next = Math.min(own, others);
            if (next >= under || count == MAX_USERS) {
                return new SampledDayCounts(Math.min(next, under), both, sums, count);
            }
            both[count] = next;
            sums[count] = (own == next ? days[i++] : 0) + (others == next ? other.days[j++] : 0);
        }
    }

    private long user(int index) {
        return index < size ? users[index] : Sketch.EVERYONE;
    }
}
