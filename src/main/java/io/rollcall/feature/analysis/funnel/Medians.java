package io.rollcall.feature.analysis.funnel;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The medians of several lists of times, in bounded memory. When all lists together outgrow it, the longer ones go on with
 * every second time, and their medians become estimates. It is for any number of threads.
 */
final class Medians {
    private static final int MAX_TIMES = 1 << 20;

    private static final class Times {
        long[] millis = {};
        int size;
        long offered;
        int oneIn = 1;

        void halve() {
            Arrays.sort(millis, 0, size);
            long[] all = millis;
            size /= 2;
            millis = new long[size];
            Arrays.setAll(millis, n -> all[2 * n + 1]);
            oneIn *= 2;
        }
    }

    private final List<Times> lists;
    private int held;

    Medians(int count) {
        lists = Stream.generate(Times::new).limit(count).toList();
    }

    synchronized void add(int list, long millis) {
        Times times = lists.get(list);
        if (times.offered++ % times.oneIn != 0) {
            return;
        } else if (times.size == times.millis.length) {
            times.millis = Arrays.copyOf(times.millis, times.size + times.size / 2 + 4);
        }
        times.millis[times.size++] = millis;
        if (++held > MAX_TIMES) {
            int longest = lists.stream().mapToInt(each -> each.size).max().orElse(0);
            lists.stream().filter(each -> each.size > longest / 2).forEach(Times::halve);
            held = lists.stream().mapToInt(each -> each.size).sum();
        }
    }

    /** Null for an empty list. */
    synchronized @Nullable BigDecimal seconds(int list) {
        Times times = lists.get(list);
        if (times.size == 0) {
            return null;
        }
        Arrays.sort(times.millis, 0, times.size);
        long twice = times.millis[(times.size - 1) / 2] + times.millis[times.size / 2];
        return BigDecimal.valueOf(twice).divide(BigDecimal.valueOf(2000));
    }

    synchronized boolean areEstimates() {
        return lists.stream().anyMatch(times -> times.oneIn > 1);
    }
}
