package io.rollcall.platform.http;

import io.rollcall.platform.errors.Busy;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The threads of routes that block. Quarkus would run them all on its one pool of workers, where enough stalled
 * requests would stop the probes, the scheduler and large batches of events.
 */
@Singleton
final class RequestThreads {
    /** Routes that can be held up by the same things share their threads, and hold up no others. */
    enum Pool {
        /** Files that come at the client's pace. */
        UPLOAD(48, 64),
        /** Files that go at the client's pace. {@link Downloads} admits no more than there are threads. */
        DOWNLOAD(Downloads.MAX_BACKUPS + Downloads.MAX_OTHERS, 64),
        /** Definitions, deletions and erasures, which may wait for a lease or the archive. */
        ADMIN(32, 1024),
        /** All else, which waits only for Redis. */
        REQUEST(64, 4096);

        private final int threads;
        private final int waiting;

        Pool(int threads, int waiting) {
            this.threads = threads;
            this.waiting = waiting;
        }

        private String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Map<Pool, ThreadPoolExecutor> pools = new EnumMap<>(Pool.class);

    /** Refuses now if too many wait, since a request that is handed over later can no longer be answered with 429. */
    Executor admit(Pool pool) {
        ThreadPoolExecutor threads = threads(pool);
        if (threads.getQueue().size() >= pool.waiting) {
            throw new Busy("%d requests of this kind (%s) are under way, and %d wait; send this one again shortly"
                    .formatted(pool.threads, pool.label(), pool.waiting));
        }
        return threads;
    }

    private synchronized ThreadPoolExecutor threads(Pool pool) {
        return pools.computeIfAbsent(pool, RequestThreads::start);
    }

    private static ThreadPoolExecutor start(Pool pool) {
        ThreadPoolExecutor threads = new ThreadPoolExecutor(
                pool.threads,
                pool.threads,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                work -> new Thread(work, "rollcall-" + pool.label()));
        threads.allowCoreThreadTimeOut(true);
        return threads;
    }

    @PreDestroy
    synchronized void stop() {
        pools.values().forEach(ThreadPoolExecutor::shutdownNow);
    }
}
