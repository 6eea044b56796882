package io.rollcall.feature.admin;

import io.quarkus.runtime.ApplicationConfig;
import io.rollcall.engine.fleet.DataLoss;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.ingest.IngestCounters;
import io.rollcall.engine.ingest.Outage;
import io.rollcall.engine.journal.Journal;
import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;

/**
 * An instance is ready while it can take events, which needs its journal and not Redis. Liveness has no check at all:
 * a restart mends neither.
 */
@Readiness
@Singleton
record EventsCheck(
        Journal journal, Exactness exactness, DataLoss loss, IngestCounters counters, ApplicationConfig build)
        implements AsyncHealthCheck {
    @Override
    public Uni<HealthCheckResponse> call() {
        Optional<String> refusal = journal.refusal();
        Optional<Outage> outage = exactness.outage();
        HealthCheckResponseBuilder answer = HealthCheckResponse.named("events")
                .status(refusal.isEmpty())
                .withData("version", build.version().orElseThrow())
                .withData("mode", outage.isPresent() ? "degraded" : "normal")
                .withData("backlog", counters.pending())
                .withData("exact", exactness.exact())
                .withData("journalBytes", journal.bytes())
                .withData("journalDamage", journal.damage());
        outage.ifPresent(why -> answer.withData("since", why.since().toString()).withData("reason", why.reason()));
        loss.alarm()
                .ifPresent(alarm ->
                        answer.withData("lostSince", alarm.since().toString()).withData("lostCause", alarm.cause()));
        refusal.ifPresent(why -> answer.withData("refusing", why));
        return Uni.createFrom().item(answer.build());
    }
}
