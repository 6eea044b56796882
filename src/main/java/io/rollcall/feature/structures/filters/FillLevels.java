package io.rollcall.feature.structures.filters;

import static io.rollcall.platform.errors.Refusal.quote;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.logging.Log;
import io.quarkus.runtime.Startup;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.feature.structures.Definition;
import io.rollcall.platform.time.RealTime;
import io.smallrye.mutiny.Multi;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Measures how full filters are, and publishes those that are over their capacity. Its methods block. */
@Startup
@Singleton
final class FillLevels {
    private static final int COUNTED_AT_ONCE = 16;
    /** Items spread evenly, so this many shards stand for all. */
    private static final int SAMPLED_SHARDS = 32;
    /** The estimate of a filter that is just at its capacity may be this much too high. */
    private static final double ESTIMATE_MARGIN = 1.02;

    private static final long FRESH_MILLIS = 1000;
    private static final int REMEMBERED = 10_000;

    /** What a filter's bits say of it. */
    record Level(long capacity, long items, double errorRate) {
        boolean overfull() {
            return items > capacity * ESTIMATE_MARGIN;
        }

        List<String> warnings() {
            return overfull()
                    ? List.of(
                            "about %d items are over the capacity of %d, so more checks err; fill a larger filter, and replace this one with it"
                                    .formatted(items, capacity))
                    : List.of();
        }
    }

    private record Measured(Level level, long at, AtomicLong addedSince) {}

    private final Bitmaps bitmaps;
    /** By the filter's id. One that nobody uses leaves the metrics. */
    private final Cache<String, Measured> recent = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(REMEMBERED)
            .<String, Measured>weigher((id, measured) -> 1)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    FillLevels(Bitmaps bitmaps, MeterRegistry meters) {
        this.bitmaps = bitmaps;
        Gauge.builder("rollcall.filters.overfull", () -> overfull().count())
                .description("The Bloom filters in use that hold more items than their capacity")
                .register(meters);
        Gauge.builder(
                        "rollcall.filters.overfull.error.rate",
                        () -> overfull().mapToDouble(Level::errorRate).max().orElse(0))
                .description("The highest present error rate among them, or 0")
                .register(meters);
    }

    /** From all of its shards. */
    Level whole(Definition<Shape> filter) {
        return measure(filter, filter.spec().shards());
    }

    /** After a request that added some items. It is measured again after a second, or a hundredth of its capacity. */
    Level after(Definition<Shape> filter, int added) {
        Measured last = recent.getIfPresent(filter.id());
        boolean fresh = last != null
                && RealTime.CLOCK.millis() - last.at() < FRESH_MILLIS
                && last.addedSince().addAndGet(added) <= filter.spec().capacity() / 100;
        return last != null && fresh
                ? last.level()
                : measure(filter, Math.min(SAMPLED_SHARDS, filter.spec().shards()));
    }

    void forget(Definition<Shape> filter) {
        recent.invalidate(filter.id());
    }

    private Level measure(Definition<Shape> filter, int shards) {
        Shape shape = filter.spec();
        int first = Shard.firstSegment(filter);
        List<Long> setBits = Multi.createFrom()
                .range(first, first + shards)
                .onItem()
                .transformToUni(segment -> bitmaps.count(filter.app(), filter.bitmap(), segment))
                .merge(COUNTED_AT_ONCE)
                .collect()
                .asList()
                .await()
                .indefinitely();
        Level level = new Level(
                shape.capacity(),
                Math.round(setBits.stream().mapToDouble(shape::itemsIn).sum() * shape.shards() / shards),
                setBits.stream().mapToDouble(shape::errorRateAt).sum() / shards);
        Measured before =
                recent.asMap().put(filter.id(), new Measured(level, RealTime.CLOCK.millis(), new AtomicLong()));
        if (level.overfull() && (before == null || !before.level().overfull())) {
            Log.warnf(
                    "The filter %s of app %s is over its capacity",
                    quote(filter.name()), filter.app().name());
        }
        return level;
    }

    private Stream<Level> overfull() {
        return recent.asMap().values().stream().map(Measured::level).filter(Level::overfull);
    }
}
