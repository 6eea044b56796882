package io.rollcall.engine.write;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.days.DayWrites;
import io.rollcall.engine.days.LoadListener;
import io.rollcall.engine.kept.KeptCompactor;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.redis.RedisCalls;
import jakarta.inject.Singleton;

/** Opens a {@link Loader} for each import, and a {@link DayBuffer} for rows whose users have their positions. */
@Singleton
public record Loaders(
        Apps apps,
        Revisions revisions,
        Dictionary dictionary,
        DayWrites writes,
        RedisCalls calls,
        Vocabulary vocabulary,
        Compactor compactor,
        KeptCompactor keeping,
        Limits limits,
        LoadListener listener) {
    public Loader open(App app) {
        return open(app, () -> {});
    }

    /** The check runs before each write, and may throw to stop there. */
    public Loader open(App app, Runnable check) {
        DayBuffer buffer = buffer(app, () -> {
            check.run();
            if (apps.cached(app.name()).filter(app::storesLike).isEmpty()) {
                throw new Conflict(
                        "app %s was deleted, or its timeZone, dayStart or directIds changed, during the import;"
                                        .formatted(quote(app.name()))
                                + " send the file again");
            }
        });
        listener.settle();
        return new Loader(app, dictionary, buffer, listener, revisions);
    }

    /** The check runs before each write, and may throw to stop there. */
    public DayBuffer buffer(App app, Runnable check) {
        return buffer(app, check, false);
    }

    /** The same for rows whose old keys are about to go, which may be written even at {@code maxmemory}. */
    public DayBuffer bufferForMoving(App app, Runnable check) {
        return buffer(app, check, true);
    }

    private DayBuffer buffer(App app, Runnable check, boolean moving) {
        Runnable sameRedis = calls.failoverCheck();
        Runnable beforeWrite = () -> {
            sameRedis.run();
            check.run();
        };
        return new DayBuffer(
                app, writes, calls, vocabulary, compactor, keeping, beforeWrite, limits.combinations(), moving);
    }
}
