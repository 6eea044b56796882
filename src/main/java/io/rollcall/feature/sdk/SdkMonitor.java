package io.rollcall.feature.sdk;

import static io.rollcall.platform.errors.Refusal.quote;
import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.logging.Log;
import io.quarkus.runtime.Startup;
import io.rollcall.platform.errors.Problem;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Tells the operator what was not counted, since an SDK tells nobody. Each cause is logged once a minute at most. */
@Startup
@Singleton
final class SdkMonitor {
    private static final Duration QUIET = Duration.ofMinutes(1);

    private final MeterRegistry meters;
    private final Clock clock;
    private final Map<Vendor, Map<Fate, Counter>> messages = new EnumMap<>(Vendor.class);
    private final Map<String, Instant> loggedAt = new ConcurrentHashMap<>();

    SdkMonitor(MeterRegistry meters, Clock clock) {
        this.meters = meters;
        this.clock = clock;
        // A series that starts at 1 hides its first rise from an alert.
        for (Vendor vendor : Vendor.values()) {
            IntStream.of(400, 401, 403, 404).forEach(status -> refusals(vendor, status));
            Map<Fate, Counter> byFate = new EnumMap<>(Fate.class);
            for (Fate fate : Fate.values()) {
                byFate.put(
                        fate, meters.counter("rollcall.sdk.messages", "sdk", vendor.label(), "outcome", fate.label()));
            }
            messages.put(vendor, byFate);
        }
    }

    void refused(Vendor vendor, String path, Problem problem) {
        refusals(vendor, problem.status()).increment();
        warn(
                vendor,
                problem.status(),
                () -> "A request to %s was refused with %d: %s"
                        .formatted(quote(path), problem.status(), problem.detail()));
    }

    void taken(Vendor vendor, String app, Delivery delivery) {
        requireNonNull(messages.get(vendor)).forEach((fate, counter) -> {
            int count = delivery.count(fate);
            counter.increment(count);
            if (count > 0 && fate != Fate.ACCEPTED && fate != Fate.NOT_AN_EVENT && fate != Fate.CRAWLER) {
                warn(
                        vendor,
                        fate,
                        () -> "App %s did not count %d of a request's events: %s"
                                .formatted(quote(app), count, delivery.reason(fate)));
            }
        });
        if (!delivery.warnings().isEmpty()) {
            warn(
                    vendor,
                    "names",
                    () -> "App %s: %s".formatted(quote(app), delivery.warnings().get(0)));
        }
    }

    private Counter refusals(Vendor vendor, int status) {
        return meters.counter("rollcall.sdk.refusals", "sdk", vendor.label(), "status", String.valueOf(status));
    }

    private void warn(Vendor vendor, Object cause, Supplier<String> line) {
        String key = vendor + " " + cause;
        Instant now = clock.instant();
        Instant last = loggedAt.get(key);
        boolean due = last == null
                ? loggedAt.putIfAbsent(key, now) == null
                : Duration.between(last, now).abs().compareTo(QUIET) >= 0 && loggedAt.replace(key, last, now);
        if (due) {
            Log.warnf("%s SDK: %s", vendor.label(), line.get());
        }
    }
}
