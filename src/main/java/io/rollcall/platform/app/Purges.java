package io.rollcall.platform.app;

import io.quarkus.scheduler.Scheduled;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.KeyScan;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import org.jboss.logging.Logger;

/**
 * Removes the keys of incarnations that no app has. Each is noted in Redis first, so that any instance finishes what a
 * killed one began, and is looked at again until nothing is found, since a write that was under way can land late.
 */
@Singleton
public record Purges(RedisCalls calls, KeyScan keys, Catalog catalog, Event<AppDeleted> deleted, Clock clock) {
    private static final String KEY = Partitions.prefix(Partitions.HOME) + "purges";
    private static final Duration AGAIN = Duration.ofMinutes(1);
    private static final Logger LOG = Logger.getLogger(Purges.class);

    /** Has an incarnation purged after a delay, unless it is an app's then. A later call sets the delay anew. Blocks. */
    public void schedule(App app, Duration delay) {
        calls.await(Call.evenAtMaxmemory(Command.ZADD, KEY)
                .arg(clock.millis() + delay.toMillis())
                .arg(note(app)));
    }

    /** Removes what is stored of an incarnation now, and says whether Redis had anything. Blocks. */
    public boolean purge(App app) {
        boolean found = keys.unlink(app.keyPattern());
        deleted.fire(new AppDeleted(app));
        return found;
    }

    @Scheduled(every = "20s", delayed = "20s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void purgeDue() {
        try {
            for (Response due : calls.await(
                    Call.of(Command.ZRANGE, KEY).arg(0).arg(clock.millis()).arg("BYSCORE"))) {
                String[] words = due.toString().split(" ", 2);
                settle(new App(words[0], new AppEntry(words[1], 0, 0, null), AppSettings.DEFAULTS));
            }
        } catch (RedisDown e) {
            LOG.debugf("Deleted apps will be purged later: %s", e.detail());
        }
    }

    private void settle(App app) {
        AppEntry current = catalog.get(app.name()).orElse(AppEntry.FIRST_DEFAULT);
        if (!current.incarnation().equals(app.incarnation()) && mayHaveMore(app)) {
            schedule(app, AGAIN);
        } else {
            calls.await(Call.of(Command.ZREM, KEY).arg(note(app)));
        }
    }

    /** An archive that is out of reach must not keep the apps that come after this one in Redis. */
    private boolean mayHaveMore(App app) {
        try {
            return purge(app);
        } catch (Unavailable e) {
            LOG.warnf("What is left of the deleted app %s will be removed later: %s", app.name(), e.detail());
            return true;
        }
    }

    private static String note(App app) {
        return app.name() + " " + app.incarnation();
    }
}
