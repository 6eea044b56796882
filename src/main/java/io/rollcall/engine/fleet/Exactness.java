package io.rollcall.engine.fleet;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.arc.All;
import io.rollcall.engine.ingest.Outage;
import io.rollcall.engine.ingest.Recorder;
import io.rollcall.engine.journal.Instance;
import io.rollcall.engine.people.MergeBacklog;
import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.Topology;
import io.rollcall.platform.time.RealTime;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Knows whether Redis has every event that any instance has acknowledged. */
@Singleton
public final class Exactness {
    /** Watches an app while an answer is read. */
    public final class Watch {
        private final App app;
        private final Optional<String> before;

        private Watch(App app) {
            this.app = app;
            before = settledAt(app);
        }

        /** Whether all that has been read since it began is exact. It blocks. */
        public boolean exact() {
            return before.isPresent() && before.equals(settledAt(app));
        }
    }

    private final MergeBacklog merges;
    private final Recorder recorder;
    private final Roster roster;
    private final DataLoss loss;
    private final Topology topology;
    private final Instance self;
    private final List<PendingWrites> pending;
    private volatile long checkedAfter = -1;
    private volatile long reportsSince;

    Exactness(
            Recorder recorder,
            Roster roster,
            DataLoss loss,
            Topology topology,
            Instance self,
            @All List<PendingWrites> pending,
            MergeBacklog merges,
            MeterRegistry meters) {
        this.merges = merges;
        this.pending = pending;
        this.recorder = recorder;
        this.roster = roster;
        this.loss = loss;
        this.topology = topology;
        this.self = self;
        Gauge.builder("rollcall.degraded", () -> outage().isPresent() ? 1 : 0)
                .description("1 while some events go to the journal alone")
                .register(meters);
        Gauge.builder("rollcall.exact", () -> exact() ? 1 : 0)
                .description("1 while Redis has every event that any instance acknowledged")
                .register(meters);
        Gauge.builder(
                        "rollcall.journal.backlog.age.seconds",
                        () -> outage().map(Exactness::seconds).orElse(0L))
                .description("How long events have been going to the journal alone")
                .register(meters);
    }

    /** Call this before reading anything for an answer about an app. It blocks. */
    public Watch watch(App app) {
        return new Watch(app);
    }

    /** Whether an answer that was read at this instant would be exact. It blocks. */
    public boolean exact(App app) {
        return settledAt(app).isPresent();
    }

    /** The stamp of the app's last merge, unless something is missing or on the move. */
    private Optional<String> settledAt(App app) {
        if (!exact() || pending.stream().anyMatch(writes -> writes.pendingFor(app))) {
            return Optional.empty();
        }
        return Optional.of(merges.state(app))
                .filter(MergeBacklog.State::isSettled)
                .map(MergeBacklog.State::stamp);
    }

    /** Whether Redis has every event of every app. */
    public boolean exact() {
        return outage().isEmpty()
                && loss.alarm().isEmpty()
                && checkedAfter == topology.disruptions()
                && othersDrained();
    }

    /** Whether the other instances have lately said that Redis has all that they acknowledged. */
    public boolean othersDrained() {
        Roster.View view = roster.view();
        return view.members().stream()
                .allMatch(member -> member.id().equals(self.id())
                        || (roster.fresh()
                                && member.drained()
                                && view.heardFrom(member)
                                && member.reportedAt() >= reportsSince));
    }

    /** Whether Redis has all that this instance has acknowledged. */
    boolean drained() {
        return outage().isEmpty() && pending.stream().noneMatch(PendingWrites::onlyHere);
    }

    /** Why this instance is leaving events to its journal, if it is. */
    public Optional<Outage> outage() {
        return recorder.queue().outage();
    }

    /**
     * Notes that this instance's marks were checked after so many disruptions. What the others reported before the
     * last of those no longer counts: Redis may have lost their events since.
     */
    void checked(long disruptions, Roster.View view, boolean starting) {
        if (disruptions != checkedAfter && !starting) {
            reportsSince = view.at();
        }
        checkedAfter = disruptions;
    }

    private static long seconds(Outage outage) {
        return Duration.between(outage.since(), RealTime.CLOCK.instant()).toSeconds();
    }
}
