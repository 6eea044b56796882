package io.rollcall.feature.signin;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.model.Count;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.Counts;
import io.rollcall.engine.sample.Estimates;
import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;

/** Counts the users who signed in. */
@Singleton
record SignInCounts(
        DayIndexes indexes, Counts counts, Audiences audiences, Exactness exactness, Estimates estimates, Clock clock) {
    /** From Redis or, if that is down and everyone is asked about, from the sample. Blocks. */
    Count on(App app, LocalDate date, Audience.Names whom) {
        Days day = Days.of(date);
        try (Audience audience = audiences.of(app, whom)) {
            return counted(app, day, audience);
        } catch (RedisDown down) {
            if (!whom.equals(Audience.Names.NONE)) {
                throw down;
            }
            return estimates.of(app, SignIns.FILTER, List.of(day), 1).get(0);
        }
    }

    /** Before an app's first sign-in this is 0, whereas a count of an event that never occurred is refused. */
    private Count counted(App app, Days day, Audience audience) {
        Exactness.Watch watch = exactness.watch(app);
        DayIndex index = indexes.of(app, SignIns.FILTER, day);
        index.requireKept(day.first());
        long users = counts.count(index, 1, audience);
        return Count.of(app, day, users, index.partial(app.today(clock)).test(day), watch.exact(), null);
    }
}
