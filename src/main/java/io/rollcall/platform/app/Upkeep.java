package io.rollcall.platform.app;

import io.rollcall.platform.redis.RedisDown;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jboss.logging.Logger.Level;

/** Threads for work that recurs more often than the scheduler's once a second, or must not wait for its workers. */
public final class Upkeep extends ScheduledThreadPoolExecutor {
    private static final Logger LOG = Logger.getLogger(Upkeep.class);

    private final String name;

    public Upkeep(String name, int threads) {
        super(threads, work -> new Thread(work, "rollcall-" + name));
        this.name = name;
    }

    /** Attempts a task now, and again so long after each attempt has ended. */
    public void every(long millis, Runnable task) {
        var unused = scheduleWithFixedDelay(() -> attempt(task), 0, millis, TimeUnit.MILLISECONDS);
    }

    /** Runs a task on the caller's thread, and only logs its failure. */
    public void attempt(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | OutOfMemoryError e) {
            boolean expected = e instanceof RedisDown || isShutdown();
            LOG.logf(expected ? Level.DEBUG : Level.ERROR, e, "Upkeep (%s) failed, and will be tried again", name);
        }
    }
}
