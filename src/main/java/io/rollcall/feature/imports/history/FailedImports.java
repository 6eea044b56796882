package io.rollcall.feature.imports.history;

import io.quarkus.logging.Log;
import io.quarkus.scheduler.Scheduled;
import io.rollcall.engine.deletion.DayRemovals;
import io.rollcall.engine.model.Removal;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.Problem;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Takes out the rows of an import that did not reach its end, so that a file counts whole or not at all. */
@Singleton
record FailedImports(ImportLog log, Apps apps, DayRemovals removals) {
    /** For one of this instance. If this fails too, its lease runs out, and {@link #sweep} takes over. Blocks. */
    void undo(App app, ImportRun run, RuntimeException cause) {
        String id = run.id();
        boolean explained = cause instanceof Refusal || cause instanceof Problem.Raised;
        try {
            if (id != null && run.reach().isPresent()) {
                current(app.incarnation())
                        .ifPresent(now -> removals.remove(
                                now, new Removal.OfImport(id, run.reach().orElseThrow())));
            }
            run.fail(explained ? String.valueOf(cause.getMessage()) : "see the service's log");
        } catch (Refusal e) {
            Log.debugf("A failed import will be undone later: %s", e.detail());
        }
    }

    /** Undoes the imports of instances that have died. */
    @Scheduled(every = "3s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void sweep() {
        List<ImportLog.Unfinished> all = List.of();
        try {
            all = log.unfinished();
        } catch (RedisDown e) {
            Log.debugf("Failed imports will be looked for later: %s", e.detail());
        }
        all.forEach(this::undoIfAbandoned);
    }

    private void undoIfAbandoned(ImportLog.Unfinished unfinished) {
        String id = unfinished.id();
        try {
            if (current(unfinished.incarnation()).isEmpty()) {
                // Its app may be newer than this instance's list of them.
                apps.awaitReload();
            }
            App app = current(unfinished.incarnation()).orElse(null);
            if (app == null) {
                log.forget(unfinished);
            } else if (log.takeOver(app, id)) {
                removals.remove(app, new Removal.OfImport(id, Days.ALL));
                log.takenOut(app, id);
            }
        } catch (Refusal e) {
            Log.debugf("Import %s will be undone later: %s", id, e.detail());
        }
    }

    private Optional<App> current(String incarnation) {
        return apps.all().stream()
                .filter(app -> app.incarnation().equals(incarnation))
                .findFirst();
    }
}
