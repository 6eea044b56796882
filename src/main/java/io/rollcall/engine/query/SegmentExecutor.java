package io.rollcall.engine.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.rollcall.engine.days.DayIndex;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.collections4.ListUtils;

/**
 * Sums figures over segments. No user lies in two segments, so every count of users is such a sum.
 *
 * <p>A few threads serve all questions, and a question goes to the back of their queue after each segment. So memory
 * and the load on Redis are bounded, and a short question does not wait for a long one to end. Live counts
 * have as many threads again.
 */
@Singleton
public final class SegmentExecutor {
    private static final int ENTRY_BYTES = 256;

    private record Question(String incarnation, Object asked, int segment, String versions) {}

    private final int width;
    private final ExecutorService anyThreads;
    private final ExecutorService liveThreads;
    private final boolean remembers;
    private final Cache<Question, long[]> remembered;

    SegmentExecutor(QuerySettings settings) {
        width = settings.threads();
        anyThreads = Executors.newFixedThreadPool(width, work -> new Thread(work, "rollcall-segment"));
        liveThreads = Executors.newFixedThreadPool(width, work -> new Thread(work, "rollcall-live-segment"));
        remembers = settings.remembered().asLongValue() > 0;
        remembered = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(settings.remembered().asLongValue())
                .<Question, long[]>weigher((question, figures) -> ENTRY_BYTES + figures.length * Long.BYTES)
                .build();
    }

    /** Blocks for the sum of {@code size} figures over some segments. An interrupt stops it. */
    public long[] sum(List<Integer> segments, int size, IntFunction<long[]> figures) {
        Summing summing = new Summing(segments, size, figures);
        for (int i = 0; i < Math.min(width, segments.size()); i++) {
            summing.threads.execute(summing);
        }
        try {
            return Uni.createFrom().completionStage(summing.total).await().indefinitely();
        } finally {
            summing.total.cancel(false);
        }
    }

    /**
     * The same, for figures that depend on nothing but the indexed days. A segment's figures are remembered until its
     * days change.
     *
     * @param asked a small value, such as a record, that differs whenever the question does
     */
    public long[] sum(Object asked, List<DayIndex> indexes, int size, IntFunction<long[]> figures) {
        List<Integer> segments = segmentsOf(indexes);
        if (!remembers) {
            return sum(segments, size, figures);
        }
        long[] total = new long[size];
        List<Integer> missing = new ArrayList<>();
        for (int segment : segments) {
            long[] known = remembered.getIfPresent(question(asked, indexes, segment));
            if (known == null) {
                missing.add(segment);
            } else {
                add(total, known);
            }
        }
        add(total, sum(missing, size, segment -> {
            long[] found = figures.apply(segment);
            remembered.put(question(asked, indexes, segment), found);
            return found;
        }));
        return total;
    }

    /** The same for figures about an audience. They are remembered only if the audience too depends on days alone. */
    public long[] sum(Object asked, List<DayIndex> indexes, Audience audience, int size, IntFunction<long[]> figures) {
        return audience.basis()
                .map(basis ->
                        sum(List.of(asked, basis.asked()), ListUtils.union(indexes, basis.indexes()), size, figures))
                .orElseGet(() -> sum(segmentsOf(indexes), size, figures));
    }

    /** Blocks for work on some segments that gathers its own results, from several threads at once. */
    public void forEach(List<Integer> segments, IntConsumer work) {
        sum(segments, 0, segment -> {
            work.accept(segment);
            return new long[0];
        });
    }

    /** Blocks for work on one segment that is no sum, in its turn among the others. */
    public <T> T inTurn(Supplier<T> work) {
        return Uni.createFrom().item(work).runSubscriptionOn(threads()).await().indefinitely();
    }

    @PreDestroy
    void stop() {
        anyThreads.shutdownNow();
        liveThreads.shutdownNow();
    }

    private ExecutorService threads() {
        return QueryExecutor.isLive() ? liveThreads : anyThreads;
    }

    private static List<Integer> segmentsOf(List<DayIndex> indexes) {
        return indexes.stream()
                .flatMap(index -> index.segments().stream())
                .distinct()
                .toList();
    }

    private static Question question(Object asked, List<DayIndex> indexes, int segment) {
        String versions = DigestUtils.sha256Hex(indexes.stream()
                .map(index -> index.filter().key() + "@" + index.of(segment).version())
                .collect(Collectors.joining()));
        return new Question(indexes.get(0).app().incarnation(), asked, segment, versions);
    }

    private static void add(long[] total, long[] figures) {
        Arrays.setAll(total, i -> total[i] + figures[i]);
    }

    private final class Summing implements Runnable {
        final CompletableFuture<long[]> total = new CompletableFuture<>();
        final ExecutorService threads = threads();
        private final List<Integer> segments;
        private final IntFunction<long[]> figures;
        private final AtomicInteger started = new AtomicInteger();
        private final long[] sum;
        private int finished;

        Summing(List<Integer> segments, int size, IntFunction<long[]> figures) {
            this.segments = segments;
            this.figures = figures;
            sum = new long[size];
            if (segments.isEmpty()) {
                total.complete(sum);
            }
        }

        @Override
        public void run() {
            int next = started.getAndIncrement();
            if (next < segments.size() && !total.isDone()) {
                try {
                    finish(figures.apply(segments.get(next)));
                    threads.execute(this);
                } catch (RuntimeException | Error e) {
                    total.completeExceptionally(e);
                }
            }
        }

        private synchronized void finish(long[] found) {
            add(sum, found);
            if (++finished == segments.size()) {
                total.complete(sum);
            }
        }
    }
}
