package io.rollcall.feature.imports.history;

import io.rollcall.engine.deletion.DayRemovals;
import io.rollcall.engine.deletion.LinkRemovals;
import io.rollcall.engine.model.Removal;
import io.rollcall.feature.imports.history.ImportEntry.ImportState;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Busy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Takes an import out of its app. Its rows carry its id, so whatever else recorded the same events keeps them. */
@Singleton
public record ImportUndo(ImportLog log, RunningImports running, DayRemovals removals, LinkRemovals links) {
    private static final Duration WAIT = ImportLog.LEASE.multipliedBy(2);
    private static final long POLL_MILLIS = 50;

    /**
     * The import as it is afterwards. A dry run leaves it as it was.
     *
     * @param links those that only it made, and that go with it
     * @param movedUsers the users who keep activity from elsewhere that those links gave them
     */
    public record UndoneImport(
            String id,
            ImportState state,
            long rows,
            long accepted,
            @Nullable LocalDate firstDay,
            @Nullable LocalDate lastDay,
            Instant startedAt,
            long links,
            long movedUsers,
            boolean dryRun) {}

    /** It can be run again after a failure. Blocks. */
    public UndoneImport undo(App app, String id, boolean dryRun) throws InterruptedException {
        ImportEntry entry = log.get(app, id);
        LinkRemovals.OfImport linked = links.preview(app, id);
        if (!dryRun && entry.state() != ImportState.UNDONE) {
            entry = entry.state() == ImportState.RUNNING ? stopped(app, id) : entry;
            removals.remove(app, new Removal.OfImport(id, entry.reach()));
            log.undone(app, id);
        }
        return new UndoneImport(
                id,
                dryRun ? entry.state() : ImportState.UNDONE,
                entry.rows(),
                entry.accepted(),
                entry.firstDay(),
                entry.lastDay(),
                entry.startedAt(),
                linked.links(),
                linked.movedUsers(),
                dryRun);
    }

    /** Waits until its last write has been made. */
    private ImportEntry stopped(App app, String id) throws InterruptedException {
        log.askToStop(app, id);
        running.cancel(id);
        long deadline = System.nanoTime() + WAIT.toNanos();
        while (System.nanoTime() - deadline < 0) {
            ImportEntry entry = log.get(app, id);
            if (entry.state() != ImportState.RUNNING) {
                return entry;
            }
            Thread.sleep(POLL_MILLIS);
        }
        throw new Busy("the import has been told to stop, but is still writing; send this again to undo it");
    }
}
