package io.rollcall.engine.merging;

import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.rollcall.engine.people.LinkedApps;
import io.rollcall.engine.people.MergeBacklog;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Upkeep;
import io.rollcall.platform.errors.Refusal;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Runs the {@link Mover} for each app that has been woken. That must be within a fraction of a second, so it has its own threads. */
@Singleton
final class MergeJob {
    private static final long TICK_MILLIS = 50;

    /** For what nobody has told this instance of: strays, and the backlog of an instance that died. */
    private static final long SWEEP_MILLIS = 5000;

    /** After a batch, an app rests for some times as long as that took, so that busy apps get large batches. */
    private static final int REST_FACTOR = 4;

    private static final Duration MAX_REST = Duration.ofMillis(500);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);
    private static final int THREADS = 4;
    private static final Logger LOG = Logger.getLogger(MergeJob.class);

    private final Apps apps;
    private final LinkedApps linkedApps;
    private final MergeBacklog backlog;
    private final Mover mover;
    private final Set<String> busy = ConcurrentHashMap.newKeySet();
    private final Upkeep threads = new Upkeep("merge", THREADS);

    MergeJob(Apps apps, LinkedApps linkedApps, MergeBacklog backlog, Mover mover) {
        this.apps = apps;
        this.linkedApps = linkedApps;
        this.backlog = backlog;
        this.mover = mover;
    }

    void start(@Observes StartupEvent start) {
        every(TICK_MILLIS, app -> {
            if (!busy.contains(app.incarnation()) && backlog.takeDue(app)) {
                busy.add(app.incarnation());
                threads.execute(() -> move(app));
            }
        });
        every(SWEEP_MILLIS, backlog::wake);
    }

    void stop(@Observes ShutdownEvent stop) {
        threads.shutdownNow();
    }

    private void every(long millis, Consumer<App> work) {
        threads.every(millis, () -> apps.all().stream().filter(linkedApps::has).forEach(work));
    }

    private void move(App app) {
        long start = System.nanoTime();
        long rest = AFTER_FAILURE.toNanos();
        try {
            mover.moveSome(app);
            rest = Math.min(REST_FACTOR * (System.nanoTime() - start), MAX_REST.toNanos());
        } catch (Refusal e) {
            LOG.debugf("Links of app %s will be merged later: %s", app.name(), e.detail());
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!threads.isShutdown()) {
                LOG.errorf(e, "Merging the links of app %s failed, and will be tried again", app.name());
            }
        }
        if (!threads.isShutdown()) {
            var unused = threads.schedule(() -> busy.remove(app.incarnation()), rest, TimeUnit.NANOSECONDS);
        }
    }
}
