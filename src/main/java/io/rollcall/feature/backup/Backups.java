package io.rollcall.feature.backup;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.archive.DayUpgrade;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.people.MergeBacklog;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.time.RealTime;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;

/** Writes an app to a file while it is in use. The file has every write that Redis held when it began. */
@Singleton
record Backups(
        Apps apps,
        DayCopier days,
        KeptCopier kept,
        KeyCopier keys,
        IdCopier ids,
        DayUpgrade upgrade,
        BackupConsistency consistency,
        MergeBacklog merges,
        Exactness exactness,
        ErasedSince erased) {
    /** A backup that is about to be written. */
    record Begun(App app, Part.Header header, Runnable requireConsistent) {}

    /** Blocks, and finds the faults that can still be answered with a status. */
    Begun begin(String name) {
        App app = apps.get(name);
        upgrade.finish(app);
        Runnable sameRedis = consistency.fromNow();
        Runnable nobodyErased = erased.nobodyFromNow(app);
        Runnable requireConsistent = () -> {
            sameRedis.run();
            nobodyErased.run();
        };
        return new Begun(
                app,
                new Part.Header(name, RealTime.CLOCK.instant(), exactness.exact(app), app.home(), app.settings()),
                requireConsistent);
    }

    /** Blocks. */
    void write(Begun backup, OutputStream out) throws IOException {
        BackupWriter file = new BackupWriter(out);
        save(backup, file::write);
        file.finish();
    }

    /** Gives all the records but the last, and fails if they may be incomplete. Blocks. */
    void save(Begun backup, Consumer<Part> file) {
        App app = backup.app();
        file.accept(backup.header());
        // Otherwise an event could move from a segment that is yet to be read to one that has been.
        merges.whilePaused(app, () -> {
            days.save(app, file);
            // After the rows, so that each row which is marked as kept has its events.
            kept.save(app, file);
            keys.save(app, file);
        });
        ids.save(app, file);
        if (!apps.get(app.name()).storesLike(app)) {
            throw new Conflict("app %s was replaced during its backup".formatted(quote(app.name())));
        }
        backup.requireConsistent().run();
    }
}
