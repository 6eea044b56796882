package io.rollcall.feature.admin;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.quarkus.runtime.Startup;
import io.quarkus.scheduler.Scheduled;
import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.KeyScan;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jboss.logging.Logger;

/** Estimates the Redis memory that keys take, by their kind. It is empty where Redis has no {@code MEMORY}. */
@Startup
@Singleton
final class Footprint {
    private static final Set<String> INDEXES = Set.of(
            "index",
            "segments",
            "vocabulary",
            "archived",
            "archive",
            "stamps",
            "days",
            "activities",
            "names",
            "oldest",
            "expired");
    private static final Map<String, String> PARTS_OF = Map.of("windows", "window", "home", "ids");

    /** Measured apart from the other keys of kept events, which are far smaller. */
    private static final String KEPT_BLOCKS = "keptBlocks";

    /** A scan gives keys in no order, so the first ones of a kind stand for the rest. */
    private static final int MEASURED_OF_A_KIND = 128;

    private static final Duration PERIOD = Duration.ofMinutes(10);
    private static final Logger LOG = Logger.getLogger(Footprint.class);

    private final KeyScan keys;
    private final RedisCalls calls;
    private final MultiGauge stored;
    private volatile long due = System.nanoTime();

    Footprint(KeyScan keys, RedisCalls calls, MeterRegistry meters) {
        this.keys = keys;
        this.calls = calls;
        stored = MultiGauge.builder("rollcall.stored.bytes")
                .description("Redis memory that all apps take, measured every ten minutes")
                .register(meters);
    }

    /** Blocks. */
    Map<String, Long> of(App app) {
        return measure(app.keyPattern());
    }

    /** It looks more often than it measures, so that a measure that failed is soon tried again. */
    @Scheduled(every = "5s", delayed = "2s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void publish() {
        if (System.nanoTime() - due < 0) {
            return;
        }
        try {
            List<MultiGauge.Row<?>> rows = new ArrayList<>();
            measure(Partitions.anyPrefix() + "*")
                    .forEach((kind, bytes) -> rows.add(MultiGauge.Row.of(Tags.of("kind", kind), bytes)));
            stored.register(rows, true);
            due = System.nanoTime() + PERIOD.toNanos();
        } catch (RedisDown e) {
            LOG.debugf("Keeping the last measure of Redis's memory: %s", e.detail());
        }
    }

    private Map<String, Long> measure(String pattern) {
        Map<String, Long> counts = new HashMap<>();
        Map<String, List<String>> samples = new HashMap<>();
        keys.pages(pattern).flatMap(List::stream).forEach(key -> {
            if (counts.merge(kindOf(key), 1L, Long::sum) <= MEASURED_OF_A_KIND) {
                samples.computeIfAbsent(kindOf(key), kind -> new ArrayList<>()).add(key);
            }
        });
        Map<String, Long> bytes = new TreeMap<>();
        try {
            samples.forEach((kind, some) -> bytes.merge(
                    kind.equals(KEPT_BLOCKS) ? "keptEvents" : kind,
                    usage(some) * counts.getOrDefault(kind, 0L) / some.size(),
                    Long::sum));
        } catch (IllegalStateException e) {
            LOG.debugf("This Redis does not tell the size of a key: %s", e.getMessage());
        } catch (RedisDown e) {
            if (!e.reason().startsWith("NOPERM")) {
                throw e;
            }
        }
        return bytes;
    }

    private long usage(List<String> some) {
        return calls
                .awaitAll(some.stream()
                        .map(key -> Call.to(Partitions.ofKey(key), Command.MEMORY)
                                .arg("USAGE")
                                .arg(key)
                                .bulk())
                        .toList())
                .stream()
                .filter(Objects::nonNull)
                .mapToLong(Response::toLong)
                .sum();
    }

    /** An app's keys are {@code format:{tag}:incarnation:kind}, and perhaps more; the service's own are shorter. */
    private static String kindOf(String key) {
        String[] parts = key.split(":", 7);
        String kind = parts.length < 4 ? "service" : parts[3];
        if (kind.equals("kept")) {
            return parts[4].equals("ids") ? "eventIds" : parts.length == 7 ? KEPT_BLOCKS : "keptEvents";
        }
        return INDEXES.contains(kind) ? "index" : PARTS_OF.getOrDefault(kind, kind);
    }
}
