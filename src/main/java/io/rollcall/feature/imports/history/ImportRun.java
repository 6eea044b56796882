package io.rollcall.feature.imports.history;

import io.rollcall.feature.imports.history.ImportEntry.ImportState;
import io.rollcall.feature.imports.history.ImportLog.ImportProgress;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.time.Days;
import java.io.IOException;
import java.io.InputStream;
import java.time.LocalDate;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** An import that runs in this instance. Its own thread counts its rows, and others report them and may stop it. */
public final class ImportRun {
    private static final long RENEWAL_DUE_NANOS = ImportLog.LEASE.toNanos() / 3;

    private final App app;
    private final @Nullable String id;
    private final ImportLog log;
    private final BooleanSupplier senderHasGone;
    private final Runnable sameRedis;
    private final long begunAt = System.nanoTime();
    private final AtomicLong rows = new AtomicLong();
    private final AtomicLong accepted = new AtomicLong();
    private volatile @Nullable Days days;
    private volatile @Nullable Days reach;
    private volatile @Nullable Refusal stoppedBecause;
    private volatile long renewedAt = begunAt;
    private @Nullable Thread waitingForBody;

    ImportRun(App app, @Nullable String id, ImportLog log, BooleanSupplier senderHasGone) {
        this.app = app;
        this.id = id;
        this.log = log;
        this.senderHasGone = senderHasGone;
        sameRedis = log.failoverCheck();
    }

    /** Null for a dry run, which is not listed. */
    public @Nullable String id() {
        return id;
    }

    /** The same bytes, but a stop ends the wait for them, so that a sender who has stalled cannot hold one up. */
    public InputStream stoppable(InputStream body) {
        return new ProxyInputStream(body) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                waitForBody(Thread.currentThread());
                try {
                    refuseIfStopped();
                    return in.read(into, offset, length);
                } finally {
                    waitForBody(null);
                    refuseIfStopped();
                }
            }
        };
    }

    /** Counts a row that was read, unless the import has been stopped. */
    public void read() {
        refuseIfStopped();
        rows.lazySet(rows.get() + 1);
    }

    public void accept(LocalDate day) {
        accepted.lazySet(accepted.get() + 1);
        if (!covers(days, day)) {
            days = widened(days, day);
        }
    }

    /** Call before a row of this day is handed over for writing. */
    public void reach(LocalDate day) {
        if (!covers(reach, day)) {
            reach = widened(reach, day);
        }
    }

    /** The days that may hold its rows, if any may. */
    public Optional<Days> reach() {
        return Optional.ofNullable(reach);
    }

    public long accepted() {
        return accepted.get();
    }

    /** From the first to the last day of the accepted rows. */
    public Optional<Days> days() {
        return Optional.ofNullable(days);
    }

    /**
     * Call before each write. By then every instance knows that the counts are not exact, and the lease has long enough
     * to run that no undo can come first.
     */
    public void beforeWrite() {
        long known = begunAt + RunningImports.VIEW_LASTS.toNanos();
        while (System.nanoTime() - known < 0) {
            LockSupport.parkNanos(known - System.nanoTime());
        }
        if (System.nanoTime() - renewedAt > RENEWAL_DUE_NANOS) {
            renew();
        }
        refuseIfStopped();
    }

    void renew() {
        if (senderHasGone.getAsBoolean()) {
            stop("its sender has gone");
        }
        if (id != null) {
            long now = System.nanoTime();
            switch (log.report(app, id, ImportState.RUNNING, progress(), "")) {
                case GO_ON -> renewedAt = now;
                case STOP -> cancel();
                case LOST -> lose();
            }
        }
    }

    void cancel() {
        stop("it was cancelled");
    }

    /** Refuses if it has been taken for dead meanwhile. */
    void complete() {
        if (id != null && log.report(app, id, ImportState.DONE, progress(), "") == ImportLog.Order.LOST) {
            lose();
            refuseIfStopped();
        }
    }

    /** Call once its rows are out. */
    void fail(String detail) {
        if (id != null) {
            log.report(app, id, ImportState.FAILED, progress(), detail);
        }
    }

    /** A restart or failover of Redis is an outage, after which a client should try again. */
    private void lose() {
        try {
            sameRedis.run();
            stop("its app was deleted, or Redis lost track of it; send the file again");
        } catch (RedisDown e) {
            stop(e);
        }
    }

    private void stop(String why) {
        stop(new Conflict("the import was stopped, since " + why));
    }

    private synchronized void stop(Refusal why) {
        if (stoppedBecause == null) {
            stoppedBecause = why;
        }
        if (waitingForBody != null) {
            waitingForBody.interrupt();
        }
    }

    private synchronized void waitForBody(@Nullable Thread thread) {
        waitingForBody = thread;
        if (thread == null && stoppedBecause != null) {
            Thread.interrupted();
        }
    }

    public void refuseIfStopped() {
        Refusal why = stoppedBecause;
        if (why != null) {
            throw why;
        }
    }

    private ImportProgress progress() {
        return new ImportProgress(rows.get(), accepted.get(), days, reach);
    }

    private static boolean covers(@Nullable Days some, LocalDate day) {
        return some != null && some.contains(day);
    }

    private static Days widened(@Nullable Days some, LocalDate day) {
        if (some == null) {
            return Days.of(day);
        }
        return day.isBefore(some.first()) ? new Days(day, some.last()) : new Days(some.first(), day);
    }
}
