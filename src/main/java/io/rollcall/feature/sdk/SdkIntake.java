package io.rollcall.feature.sdk;

import io.rollcall.engine.ingest.IngestCounters;
import io.rollcall.engine.ingest.Intake;
import io.rollcall.engine.model.Combinations;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.http.auth.SenderKeys;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Checks an SDK's key, and records its events on the path that all events take. */
@Singleton
final class SdkIntake {
    private static final int MAX_READERS = 1024;

    private record Fields(Vendor vendor, Map<String, String> tagsFrom) {}

    private final Apps apps;
    private final SenderKeys keys;
    private final Intake intake;
    private final Combinations combinations;
    private final IngestCounters counters;
    private final SdkMonitor monitor;
    private final Clock clock;
    private final Map<Fields, PayloadReader> readers = new ConcurrentHashMap<>();

    SdkIntake(
            Apps apps,
            SenderKeys keys,
            Intake intake,
            Combinations combinations,
            IngestCounters counters,
            SdkMonitor monitor,
            Clock clock) {
        this.apps = apps;
        this.keys = keys;
        this.intake = intake;
        this.combinations = combinations;
        this.counters = counters;
        this.monitor = monitor;
        this.clock = clock;
    }

    /** Done once the events are in Redis or, failing that, safe in the journal. */
    Uni<Delivery> take(String name, SdkFormat format, @Nullable String authorization, byte[] body) {
        intake.requireRoom();
        Optional<App> known = apps.cached(name);
        SdkPayload payload = read(format, known, body);
        keys.require(name, authorization, payload.key());
        if (body.length == 0) {
            throw new BadInput("The request has no body; send one event, or many in \"batch\"");
        }
        format.check(payload);
        // Redis is asked about an app only for a caller with a key, and the body is then read again for its tags.
        return known.map(app -> record(app, format, payload))
                .orElseGet(() ->
                        apps.find(name).chain(app -> record(app, format, read(format, Optional.of(app), body))));
    }

    private SdkPayload read(SdkFormat format, Optional<App> app, byte[] body) {
        if (readers.size() > MAX_READERS) {
            readers.clear();
        }
        Fields wanted = new Fields(
                format.vendor(), app.map(found -> found.settings().tagsFrom()).orElse(Map.of()));
        return readers.computeIfAbsent(
                        wanted,
                        key -> new PayloadReader(
                                key.vendor().fields, key.tagsFrom().values()))
                .read(body);
    }

    private Uni<Delivery> record(App app, SdkFormat format, SdkPayload payload) {
        Delivery delivery = new Delivery(app, format, payload, combinations, clock.instant());
        return intake.take(app, delivery).map(outcome -> {
            delivery.warn(outcome.warnings());
            counters.rejected(delivery.count(Fate.REJECTED));
            counters.skipped(delivery.count(Fate.NO_USER) + (long) delivery.count(Fate.ANONYMOUS));
            monitor.taken(format.vendor(), app.name(), delivery);
            return delivery;
        });
    }
}
