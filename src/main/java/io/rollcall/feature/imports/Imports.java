package io.rollcall.feature.imports;

import io.rollcall.engine.bitmap.BitmapBody;
import io.rollcall.engine.model.EventName;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.engine.people.ImportedVisitors;
import io.rollcall.engine.people.VisitorRows;
import io.rollcall.engine.write.Loader;
import io.rollcall.engine.write.Loaders;
import io.rollcall.feature.imports.history.ImportRun;
import io.rollcall.feature.imports.history.RunningImports;
import io.rollcall.feature.imports.rows.ImportOptions;
import io.rollcall.feature.imports.rows.Labels;
import io.rollcall.feature.imports.rows.Labels.Label;
import io.rollcall.feature.imports.rows.UploadRows;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.files.Upload;
import io.rollcall.platform.files.bytes.SizeLimits;
import io.rollcall.platform.files.bytes.TextFile;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.ids.Bans;
import io.rollcall.platform.time.Moment;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Loads files and bitmaps, a few at a time, since each takes its share of the heap. Every method blocks. */
@Singleton
final class Imports {
    /** A burst of small uploads takes its turns; only behind large ones is the sender told to come back. */
    private static final long WAIT_SECONDS = 5;

    private static final int MAX_WAITING = 32;

    interface Job<T> {
        T run() throws IOException;
    }

    private final RunningImports running;
    private final Loaders loaders;
    private final ImportedVisitors importedVisitors;
    private final Vocabulary vocabulary;
    private final Limits limits;
    private final Bans lists;
    private final Clock clock;
    private final int concurrency;
    private final Semaphore turns;

    Imports(
            RunningImports running,
            Loaders loaders,
            ImportedVisitors importedVisitors,
            Vocabulary vocabulary,
            Limits limits,
            ImportSettings settings,
            Bans lists,
            Clock clock) {
        this.lists = lists;
        this.running = running;
        this.loaders = loaders;
        this.importedVisitors = importedVisitors;
        this.vocabulary = vocabulary;
        this.limits = limits;
        this.clock = clock;
        this.concurrency = settings.concurrency();
        this.turns = new Semaphore(concurrency, true);
    }

    Report file(
            App app,
            ImportOptions options,
            InputStream body,
            @Nullable Long contentLength,
            BooleanSupplier senderHasGone) {
        SizeLimits sizes = sizes(contentLength);
        return inTurn(() -> running.run(
                app,
                options.name(),
                options.dryRun(),
                senderHasGone,
                run -> read(app, options, sizes, run.stoppable(body), run)));
    }

    /** Gives the number of bits set. */
    long bitmap(App app, LocalDate day, @Nullable EventName event, BitmapBody body) {
        app.calendar().notAhead(new Moment.Day(day), clock.instant());
        Label label = new Labels(app, vocabulary, null).of(List.of(event == null ? "" : event.text()));
        return inTurn(() -> {
            Loader loader = loaders.open(app);
            long users = body.read(
                    app,
                    (bits, segment) -> loader.merge(label.admit(), day, segment, bits),
                    user -> loader.add(user, day, label.admit()));
            loader.finish();
            return users;
        });
    }

    private Report read(App app, ImportOptions options, SizeLimits sizes, InputStream body, ImportRun run) {
        ImportWarnings warnings = new ImportWarnings();
        Labels labels = new Labels(app, vocabulary, run.id());
        try (Upload upload = new Upload(body, options.charset(), options.sheet(), sizes, warnings);
                WaitingRows waiting = new WaitingRows(labels);
                VisitorRows visitors = importedVisitors.open(app, options.dryRun() ? null : run.id())) {
            UploadRows rows = UploadRows.open(upload, options, app, labels, warnings);
            RowCounts tally = new RowCounts(run);
            Loader loader = loaders.open(app, run::beforeWrite);
            RowWriter writer =
                    new RowWriter(app, rows.columns(), options, clock, loader, visitors, run, tally, warnings);
            try {
                new FileImport(rows, options, waiting, writer, tally, run).run();
            } catch (RuntimeException stopped) {
                loader.abandon();
                throw stopped;
            }
            tally.warn(rows.columns(), warnings);
            labels.warnings().forEach(warnings::add);
            return tally.report(rows.columns().preview(), warnings.list(), options.dryRun());
        } catch (IOException e) {
            throw TextFile.damaged(e);
        }
    }

    /** The limits on a file, which must not be known to pass them. */
    SizeLimits sizes(@Nullable Long contentLength) {
        SizeLimits sizes = new SizeLimits(
                Math.toIntExact(limits.line().asLongValue()),
                limits.importFile().asLongValue());
        if (contentLength != null) {
            sizes.check(contentLength);
        }
        return sizes;
    }

    <T> T inTurn(Job<T> job) {
        // Large lists leave room for only one import.
        int taken = lists.bytes() > Runtime.getRuntime().maxMemory() / 8 ? concurrency : 1;
        if (!takeTurn(taken)) {
            throw new Busy("there is room for %d imports at once (rollcall.imports.concurrency); send it again shortly"
                    .formatted(concurrency / taken));
        }
        try {
            return job.run();
        } catch (IOException e) {
            throw TextFile.damaged(e);
        } finally {
            turns.release(taken);
        }
    }

    private boolean takeTurn(int taken) {
        try {
            return turns.getQueueLength() < MAX_WAITING && turns.tryAcquire(taken, WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
