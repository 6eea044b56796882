package io.rollcall.feature.backup;

import io.quarkus.logging.Log;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppChanges;
import io.rollcall.platform.app.Purges;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.redis.RedisCalls;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BiConsumer;

/**
 * Brings an app into being all at once, or not at all. While it is a draft it is always due to be purged a little later,
 * so any instance removes it if this one is killed.
 */
@Singleton
record UnpublishedApps(
        AppChanges changes, Purges purges, RedisCalls calls, BackupConsistency consistency, Clock clock) {
    private static final Duration PURGE_DELAY = Duration.ofMinutes(10);
    private static final Duration PUT_OFF_EVERY = Duration.ofSeconds(30);

    /**
     * Blocks.
     *
     * @param fill writes into the draft, and runs its second argument every so often to show that it is still at work
     */
    App publish(String name, Part.Header header, BiConsumer<App, Runnable> fill) {
        App draft = changes.draft(name, header.home(), header.settings());
        Runnable requireConsistent = consistency.fromNow();
        PurgeDelay delay = new PurgeDelay(draft);
        try {
            fill.accept(draft, delay);
            calls.awaitReplicas();
            requireConsistent.run();
            delay.run();
        } catch (RuntimeException e) {
            discard(draft);
            throw e;
        }
        try {
            changes.adopt(draft);
        } catch (Conflict e) {
            // After any other failure the draft may be the app by now, which the purge that is due will find out.
            discard(draft);
            throw e;
        }
        return draft;
    }

    private void discard(App draft) {
        try {
            purges.purge(draft);
        } catch (Unavailable e) {
            Log.debugf("The draft of app %s will be purged later: %s", draft.name(), e.detail());
        }
    }

    /** Puts off the purge of a draft, or fails if it may have begun. */
    private final class PurgeDelay implements Runnable {
        private final App draft;
        private Instant granted = clock.instant();

        PurgeDelay(App draft) {
            this.draft = draft;
            purges.schedule(draft, PURGE_DELAY);
        }

        @Override
        public void run() {
            Instant now = clock.instant();
            Duration since = Duration.between(granted, now);
            // Half of the delay is left for instances whose clocks are ahead.
            if (since.compareTo(PURGE_DELAY.dividedBy(2)) > 0) {
                throw new Unavailable("the restore stood still for %d seconds, and was given up; send the file again"
                        .formatted(since.toSeconds()));
            }
            if (since.compareTo(PUT_OFF_EVERY) > 0) {
                purges.schedule(draft, PURGE_DELAY);
                granted = now;
            }
        }
    }
}
