package io.rollcall.feature.sdk;

import io.rollcall.engine.ingest.IngestCounters;
import io.rollcall.engine.ingest.Intake;
import io.rollcall.engine.model.Combinations;
import io.rollcall.engine.traits.TraitCodes;
import io.rollcall.engine.traits.changes.TraitBacklog;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppSettings;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.http.auth.SenderKeys;
import io.rollcall.platform.http.browser.Crawlers;
import io.rollcall.platform.http.browser.CrossOrigin;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.time.Clock;

/** Checks an SDK's key, and records its events on the path that all events take. */
@Singleton
record SdkIntake(
        Apps apps,
        SenderKeys keys,
        Intake intake,
        TraitBacklog traits,
        Combinations combinations,
        IngestCounters counters,
        SdkMonitor monitor,
        Clock clock) {
    /** Done once the events are in Redis or, failing that, safe in the journal. */
    Uni<Delivery> take(String name, SdkFormat format, HttpServerRequest request, byte[] body) {
        intake.requireRoom();
        PayloadReader guessed = PayloadReader.of(
                format.vendor(), apps.cached(name).map(App::settings).orElse(AppSettings.DEFAULTS));
        SdkPayload payload = guessed.read(body);
        return keys.require(name, request, format.key(payload)).chain(sender -> {
            CrossOrigin.require(sender.app(), request);
            if (body.length == 0) {
                throw new BadInput("The request has no body; send one event, or many in \"batch\"");
            }
            format.check(payload);
            // The key in the body may have led to an app that wants other fields of it.
            PayloadReader right = PayloadReader.of(format.vendor(), sender.app().settings());
            Delivery delivery = new Delivery(
                    sender, format, right.equals(guessed) ? payload : right.read(body), combinations, clock.instant());
            if (Crawlers.sent(request)) {
                delivery.skipAsCrawled();
            }
            return record(sender.app(), format, delivery);
        });
    }

    private Uni<?> recordTraits(App app, Delivery delivery) {
        if (delivery.traits().isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        return Uni.createFrom()
                .item(() -> traits.writeOrKeep(app, delivery.traits()))
                .runSubscriptionOn(Infrastructure.getDefaultWorkerPool())
                .invoke(full -> full.stream().map(TraitCodes::noRoom).forEach(delivery::warn));
    }

    private Uni<Delivery> record(App app, SdkFormat format, Delivery delivery) {
        return intake.take(app, delivery)
                .call(() -> recordTraits(app, delivery))
                .map(outcome -> {
                    delivery.settle(outcome);
                    counters.rejected(delivery.count(Fate.REJECTED));
                    counters.skipped(delivery.count(Fate.NO_USER) + (long) delivery.count(Fate.CRAWLER));
                    monitor.taken(format.vendor(), app.name(), delivery);
                    return delivery;
                });
    }
}
