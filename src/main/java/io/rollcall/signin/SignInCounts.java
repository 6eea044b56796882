package io.rollcall.signin;

import io.rollcall.app.App;
import io.rollcall.app.Days;
import io.rollcall.journal.Exactness;
import io.rollcall.redis.RedisDown;
import io.rollcall.sample.Estimates;
import io.rollcall.store.Audience;
import io.rollcall.store.Count;
import io.rollcall.store.Counts;
import io.rollcall.store.Survey;
import io.rollcall.store.Surveys;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.LocalDate;

/** Counts the users who signed in. */
@Singleton
final class SignInCounts {
    private final Surveys surveys;
    private final Counts counts;
    private final Exactness exactness;
    private final Estimates estimates;
    private final Clock clock;

    SignInCounts(Surveys surveys, Counts counts, Exactness exactness, Estimates estimates, Clock clock) {
        this.surveys = surveys;
        this.counts = counts;
        this.exactness = exactness;
        this.estimates = estimates;
        this.clock = clock;
    }

    /** From Redis or, if that is down, from the sample. Blocks. */
    Count on(App app, LocalDate date) {
        Days day = Days.of(date);
        try {
            return counted(app, day);
        } catch (RedisDown down) {
            return estimates.from(app, SignIns.ACTIVITY, day, sample -> sample.count(app, day, 1, app.today(clock)));
        }
    }

    /** Before an app's first sign-in this is 0, whereas a count of an event that never occurred is refused. */
    private Count counted(App app, Days day) {
        boolean exactBefore = exactness.exact();
        Survey survey = surveys.of(app, SignIns.ACTIVITY, day);
        survey.requireKept(day.first());
        long users = counts.count(survey, 1, Audience.EVERYONE);
        return Count.of(
                app, day, users, survey.partial(app.today(clock)).test(day), exactBefore && exactness.exact(), null);
    }
}
