package io.rollcall.engine.archive;

import static io.rollcall.platform.errors.Refusal.quote;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.scheduler.Scheduled;
import io.rollcall.engine.archive.files.Archive;
import io.rollcall.engine.archive.files.DamagedFile;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.days.Leases;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppSettings;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.time.Days;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Moves days and their kept events to the archive, and lets them expire, as they fall due. It looks at an app when its day
 * or its settings have changed, or this instance has written to an old day, so an idle app costs Redis next to nothing.
 */
@Singleton
final class ArchiveJob {
    /** An app with years to catch up on makes way for the others after this long. */
    private static final Duration STINT = Duration.ofSeconds(10);

    /** For what an instance left undone when it died. */
    private static final Duration LOOK_ANYWAY = Duration.ofMinutes(10);

    private static final Logger LOG = Logger.getLogger(ArchiveJob.class);

    /** A look at an app that left nothing to do. */
    private record Look(AppSettings settings, LocalDate today, long nanos) {}

    private final Apps apps;
    private final Archive archive;
    private final DayIndexes indexes;
    private final Bitmaps bitmaps;
    private final Archiver archiver;
    private final Expiry expiry;
    private final KeptAgeing kept;
    private final Compactor compactor;
    private final DayUpgrade upgrade;
    private final Leases leases;
    private final Clock clock;
    private final Counter failures;
    private final Map<String, Look> settled = new HashMap<>();
    private volatile boolean stopping;

    ArchiveJob(
            Apps apps,
            Archive archive,
            DayIndexes indexes,
            Bitmaps bitmaps,
            Archiver archiver,
            Expiry expiry,
            KeptAgeing kept,
            Compactor compactor,
            DayUpgrade upgrade,
            Leases leases,
            Clock clock,
            MeterRegistry meters) {
        this.apps = apps;
        this.archive = archive;
        this.indexes = indexes;
        this.bitmaps = bitmaps;
        this.archiver = archiver;
        this.expiry = expiry;
        this.kept = kept;
        this.compactor = compactor;
        this.upgrade = upgrade;
        this.leases = leases;
        this.clock = clock;
        failures = Counter.builder("rollcall.archive.failures")
                .description("Times that days could not be archived or expire, as the archive was away or damaged")
                .register(meters);
    }

    @Scheduled(every = "${rollcall.archive.interval}", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void tick() {
        try {
            for (boolean more = true; more; ) {
                more = false;
                for (App app : apps.all()) {
                    if (upgrade.isDone(app) && isDue(app)) {
                        long start = System.nanoTime();
                        stint(app);
                        more |= System.nanoTime() - start > STINT.toNanos() && !settled.containsKey(app.incarnation());
                    }
                }
            }
        } catch (RedisDown | CancellationException e) {
            LOG.debugf("Old days will be seen to later: %s", e.getMessage());
        }
    }

    void stop(@Observes ShutdownEvent event) {
        stopping = true;
    }

    /**
     * Does an app's work for some time, and says whether it is all done.
     *
     * @param checkpoint runs before each step, and may throw to stop there
     */
    boolean run(App app, Duration time, Runnable checkpoint) {
        long deadline = System.nanoTime() + time.toNanos();
        List<BooleanSupplier> steps = stepsOfRows(app, checkpoint);
        steps.addAll(kept.steps(app, firstToStay(app), checkpoint));
        if (archive.configured()) {
            // Under the lease too: the first files of a long rewrite are litter until it ends.
            Stream.concat(bitmaps.segments(app).stream(), kept.segments(app).stream())
                    .map(Position::partitionOf)
                    .distinct()
                    .forEach(partition -> steps.add(() -> !archiver.sweep(app, partition, checkpoint)));
        }
        boolean done = true;
        for (BooleanSupplier step : steps) {
            // The settings may have changed since, and a day that was to expire may be one to keep.
            if (System.nanoTime() - deadline > 0
                    || apps.cached(app.name()).filter(now -> same(now, app)).isEmpty()) {
                return false;
            }
            Optional<Leases.Lease> lease = leases.tryTake(app.incarnation());
            if (lease.isEmpty()) {
                return false;
            }
            try (Leases.Lease held = lease.get()) {
                done &= step.getAsBoolean();
            } catch (DamagedFile e) {
                report("a day of app " + quote(app.name()), e);
                done = false;
            }
        }
        return done;
    }

    /** Each step says whether it has left nothing for another time. */
    private List<BooleanSupplier> stepsOfRows(App app, Runnable checkpoint) {
        List<BooleanSupplier> steps = new ArrayList<>();
        if (!archive.configured() && app.settings().keepDays() == null) {
            return steps;
        }
        LocalDate firstKept = app.firstKept(clock).orElse(Days.ALL.first());
        DayIndex index = indexes.of(app, EventFilter.ANY, new Days(Days.ALL.first(), firstToStay(app)));
        for (int segment : index.segments()) {
            SegmentDays days = index.of(segment).within(Days.ALL);
            for (int n = 0; n < days.size(); n++) {
                SliceId id = new SliceId(app, days.day(n), segment);
                if (id.day().isBefore(firstKept)) {
                    steps.add(() -> expiry.expire(id, checkpoint));
                } else if (id.day().isBefore(index.days().last()) && days.has(n, SegmentDays.IN_REDIS)) {
                    steps.add(() -> archiver.move(id, checkpoint));
                }
            }
        }
        return steps;
    }

    /** The first day that neither moves nor expires. */
    private LocalDate firstToStay(App app) {
        LocalDate firstKept = app.firstKept(clock).orElse(Days.ALL.first());
        LocalDate firstHot = app.today(clock).minusDays(app.settings().hotDays() - 1L);
        return archive.configured() && firstHot.isAfter(firstKept) ? firstHot : firstKept;
    }

    private boolean isDue(App app) {
        Look last = settled.get(app.incarnation());
        boolean lateEvents = compactor
                .takeOldestWritten(app)
                .filter(day -> day.isBefore(firstToStay(app)))
                .isPresent();
        return archiver.takeLitterNote(app)
                || lateEvents
                || last == null
                || !last.settings().equals(app.settings())
                || !last.today().equals(app.today(clock))
                || System.nanoTime() - last.nanos() > LOOK_ANYWAY.toNanos();
    }

    private void stint(App app) {
        settled.remove(app.incarnation());
        Look look = new Look(app.settings(), app.today(clock), System.nanoTime());
        try {
            if (run(app, STINT, this::requireRunning)) {
                settled.put(app.incarnation(), look);
            }
        } catch (RedisDown e) {
            throw e;
        } catch (Unavailable | Busy e) {
            report("the old days of app " + quote(app.name()), e);
        }
    }

    private void requireRunning() {
        if (stopping) {
            throw new CancellationException("the service is stopping");
        }
    }

    private static boolean same(App a, App b) {
        return a.incarnation().equals(b.incarnation()) && a.settings().equals(b.settings());
    }

    private void report(String what, Refusal failure) {
        failures.increment();
        LOG.warnf("Cannot see to %s: %s", what, failure.detail());
    }
}
