package io.rollcall.feature.signin;

import io.rollcall.engine.query.ComputedSet;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.app.App;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** The users who have a sign-in streak of some length, as a set for expressions. */
@Singleton
record Streaks(CalendarPages pages, Clock clock) implements ComputedSet {
    @Override
    public String kind() {
        return "streak";
    }

    @Override
    public Opened open(App app, List<String> terms) {
        int least = Integer.parseInt(terms.get(0));
        LocalDate today = SignInTime.today(app, ZoneId.of(terms.get(1)), clock.instant());
        Map<Integer, CalendarPages.Listed> bySegment = pages.list(app);
        return segment -> {
            Union users = new Union();
            CalendarPages.Listed listed = bySegment.get(segment);
            if (listed != null) {
                pages.read(app, listed, (days, offset) -> {
                    if (days.streak(today) >= least) {
                        users.add(offset);
                    }
                });
            }
            return users.bits();
        };
    }
}
