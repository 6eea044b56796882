package io.rollcall.feature.events;

import io.rollcall.engine.ingest.Durability;
import io.rollcall.engine.ingest.IngestCounters;
import io.rollcall.engine.ingest.Intake;
import io.rollcall.engine.ingest.Recorder;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.Combinations;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Rejections;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Moment;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes the events that come in Rollcall's own format. */
@Singleton
record PostedEvents(Intake intake, Recorder recorder, Combinations combinations, IngestCounters counters, Clock clock) {
    record Taken(Receipt receipt, Durability durability) {}

    Uni<Taken> take(App app, byte[] body, boolean jsonLines, boolean fromCrawler) {
        intake.requireRoom();
        Rejections rejections = new Rejections();
        EventFields fields = new EventFields(combinations, app, clock.instant());
        EventBody events = new EventBody(body, jsonLines, fields, rejections);
        return (fromCrawler ? intake.skip(events) : intake.take(app, events))
                .map(outcome -> taken(outcome, rejections));
    }

    /** Makes one user active, on a day or else now. */
    Uni<Durability> take(App app, UserId user, @Nullable LocalDate day) {
        Instant now = clock.instant();
        Moment moment = day == null ? new Moment.Exact(now) : app.calendar().plausible(new Moment.Day(day), now);
        return recorder.record(app, new Event(user, moment, Combination.PLAIN));
    }

    private Taken taken(Intake.Outcome outcome, Rejections rejections) {
        counters.rejected(rejections.count());
        Receipt receipt = new Receipt(
                outcome.accepted(), outcome.skipped(), rejections.count(), rejections.first(), outcome.warnings());
        if (receipt.accepted() + receipt.skipped() == 0 && receipt.rejected() > 0) {
            Rejections.Line first = receipt.errors().get(0);
            throw new BadInput(
                    "no event was accepted; on line %d, %s".formatted(first.line(), first.detail()),
                    Map.of("accepted", 0, "rejected", receipt.rejected(), "errors", receipt.errors()));
        }
        return new Taken(receipt, outcome.durability());
    }
}
