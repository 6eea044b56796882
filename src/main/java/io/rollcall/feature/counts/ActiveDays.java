package io.rollcall.feature.counts;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.people.Person;
import io.rollcall.engine.people.Persons;
import io.rollcall.engine.query.DayReader;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the days on which one user was active. */
@Singleton
public record ActiveDays(
        DayIndexes indexes, DayReader dayReader, Dictionary dictionary, Persons persons, Exactness exactness) {
    /** The days of one person. The user is null for a visitor who is not linked. */
    public record OfUser(
            @Nullable String user, List<String> anonymousIds, List<LocalDate> days, boolean everyDay, boolean exact) {}

    /** Blocks. It takes either kind of id. */
    OfUser of(App app, UserId id, EventFilter filter, Days range) {
        Exactness.Watch watch = exactness.watch(app);
        Person person = persons.of(app, id);
        DayIndex index = indexes.asked(app, filter, range);
        List<LocalDate> days = dictionary
                .find(app, person.user())
                .await()
                .indefinitely()
                .map(position -> dayReader.daysOf(index, position, range.first()))
                .orElse(List.of());
        return new OfUser(person.userId(), person.anonymousIds(), days, days.size() == range.length(), watch.exact());
    }
}
