package io.rollcall.feature.imports.history;

import io.quarkus.scheduler.Scheduled;
import io.rollcall.engine.fleet.PendingWrites;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.StoreVersion;
import io.rollcall.platform.redis.RedisDown;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps this instance's imports listed while they run, and knows into which apps any instance is importing. */
@Singleton
public final class RunningImports implements PendingWrites {
    /** How long Redis's word that no import runs is believed. An import waits as long before its first write. */
    static final Duration VIEW_LASTS = Duration.ofMillis(25);

    private static final Logger LOG = Logger.getLogger(RunningImports.class);

    private record View(Set<String> importingApps, long askedAt) {}

    private final ImportLog log;
    private final FailedImports failed;
    private final StoreVersion version;
    private final Set<ImportRun> runs = ConcurrentHashMap.newKeySet();
    private volatile View view = new View(Set.of(), System.nanoTime() - VIEW_LASTS.toNanos());

    RunningImports(ImportLog log, FailedImports failed, StoreVersion version) {
        this.version = version;
        this.log = log;
        this.failed = failed;
    }

    /** Does the work as an import, and lists how it ended. If it fails, what it wrote is taken out. */
    public <T> T run(
            App app,
            @Nullable String name,
            boolean dryRun,
            BooleanSupplier senderHasGone,
            Function<ImportRun, T> work) {
        ImportRun run = new ImportRun(app, dryRun ? null : begin(app, name), log, senderHasGone);
        runs.add(run);
        try {
            T result = work.apply(run);
            run.complete();
            return result;
        } catch (RedisDown e) {
            // It may have been noted as complete after all. If not, its lease runs out, and it is undone then.
            throw e;
        } catch (RuntimeException e) {
            failed.undo(app, run, e);
            throw e;
        } finally {
            runs.remove(run);
        }
    }

    /** At most forty calls a second, for all apps together, until one of them is imported into. */
    @Override
    public boolean pendingFor(App app) {
        long now = System.nanoTime();
        View last = view;
        boolean pending = last.importingApps.contains(app.incarnation());
        if ((!pending && now - last.askedAt < VIEW_LASTS.toNanos()) || !Infrastructure.canCallerThreadBeBlocked()) {
            return pending;
        }
        try {
            Set<String> importing = log.unfinished().stream()
                    .map(ImportLog.Unfinished::incarnation)
                    .collect(Collectors.toSet());
            view = new View(importing, now);
            return importing.contains(app.incarnation());
        } catch (RedisDown e) {
            return true;
        }
    }

    /** Spares an import of this instance the wait for its next report. */
    void cancel(String id) {
        runs.stream().filter(run -> id.equals(run.id())).forEach(ImportRun::cancel);
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void renew() {
        for (ImportRun run : runs) {
            try {
                run.renew();
            } catch (RedisDown e) {
                LOG.debugf("An import's lease will be renewed later: %s", e.detail());
            }
        }
    }

    /** The first release cannot back up an app that has keys which it does not know. */
    private String begin(App app, @Nullable String name) {
        version.require();
        return log.begin(app, name);
    }
}
