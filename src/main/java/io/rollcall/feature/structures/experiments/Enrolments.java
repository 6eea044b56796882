package io.rollcall.feature.structures.experiments;

import io.rollcall.engine.people.Links;
import io.rollcall.engine.people.Person;
import io.rollcall.engine.people.Persons;
import io.rollcall.feature.structures.Definition;
import io.rollcall.feature.structures.experiments.ArmMembers.Wish;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Mergeable.Merge;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Moment;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Works out whom a request to enrol means, and in which arm. An id may be a user's or a visitor's. Every method blocks. */
@Singleton
record Enrolments(
        Experiments experiments, ArmMembers members, Dictionary dictionary, Persons persons, Links links, Clock clock) {

    /**
     * A request to enrol a user.
     *
     * @param arm one that was assigned elsewhere, or null for one by hash
     * @param time null for now
     */
    record Entry(
            UserId user, @Nullable String arm, @Nullable Moment time) {}

    /** A user's arm. If they have none, they get the one that was assigned elsewhere or else, if covered, one by hash. */
    Optional<String> enrol(String appName, String name, Entry entry) {
        Definition<Design> experiment = experiments.get(appName, name);
        App app = experiment.app();
        Person person = persons.of(app, entry.user());
        UserId user = person.user();
        Wish wish = wish(experiment, user, entry);
        // Someone who has only just logged in must not get another arm than they had as a visitor.
        if (!person.linked().isEmpty() && members.armOf(experiment, user).isEmpty()) {
            Position own = dictionary.assign(app, user).await().indefinitely();
            Map<UserId, Position> visitors = persons.find(app, person.linked());
            members.merge(
                    experiment,
                    person.linked().stream()
                            .map(visitors::get)
                            .filter(Objects::nonNull)
                            .map(visitor -> new Merge(visitor, own))
                            .toList());
        }
        Optional<String> arm = members.enrol(experiment, user, wish);
        mergeAgain(app, List.of(user));
        return arm;
    }

    /** Enrols many users, or none if an entry is wrong, and says how many are covered. */
    int enrolAll(String appName, String name, List<Entry> entries) {
        Definition<Design> experiment = experiments.get(appName, name);
        App app = experiment.app();
        Map<UserId, UserId> meant = new HashMap<>();
        ListUtils.partition(entries, ArmMembers.USERS_AT_ONCE).forEach(some -> meant.putAll(visitorsAmong(app, some)));
        List<UserId> users = new ArrayList<>();
        List<Wish> wishes = new ArrayList<>();
        for (Entry entry : entries) {
            UserId user = meant.getOrDefault(entry.user(), entry.user());
            Wish wish = wish(experiment, user, entry);
            if (wish.arm() > 0) {
                users.add(user);
                wishes.add(wish);
            }
        }
        members.enrolAll(experiment, users, wishes);
        mergeAgain(app, users);
        return users.size();
    }

    /** The arm that a user was given, if any. */
    Optional<String> lookUp(String app, String name, UserId id) {
        Definition<Design> experiment = experiments.get(app, name);
        Person person = persons.of(experiment.app(), id);
        // The arm of a visitor who has only just been linked has not yet moved.
        return Stream.concat(Stream.of(person.user()), person.linked().stream())
                .flatMap(user -> members.armOf(experiment, user).stream())
                .findFirst();
    }

    /** Who is meant by those of some entries' ids that are linked, or are also a visitor's. */
    private Map<UserId, UserId> visitorsAmong(App app, List<Entry> entries) {
        List<UserId> ids = entries.stream().map(Entry::user).distinct().toList();
        List<UserId> anonymous = ids.stream().map(Enrolments::asVisitor).toList();
        Set<UserId> known = new HashSet<>(persons.find(app, anonymous).keySet());
        known.addAll(links.usersOf(app, ListUtils.union(ids, anonymous)).keySet());
        return ids.stream()
                .filter(id -> known.contains(id) || known.contains(asVisitor(id)))
                .collect(Collectors.toMap(id -> id, id -> persons.of(app, id).user()));
    }

    private static UserId asVisitor(UserId id) {
        return id instanceof UserId.Anonymous ? id : new UserId.Anonymous(id);
    }

    /** A visitor may have been linked while they were enrolled. */
    private void mergeAgain(App app, List<UserId> users) {
        users.stream().filter(UserId.Anonymous.class::isInstance).forEach(visitor -> links.mergeAgain(app, visitor));
    }

    private Wish wish(Definition<Design> experiment, UserId user, Entry entry) {
        List<String> arms = Experiments.armNames(experiment);
        String assigned = entry.arm();
        if (assigned != null && !arms.contains(assigned)) {
            throw new BadInput(Experiments.noSuchArm(experiment, assigned));
        }
        int arm = Optional.ofNullable(assigned)
                .or(() -> experiment.spec().armFor(user))
                .map(name -> arms.indexOf(name) + 1)
                .orElse(0);
        AppCalendar calendar = experiment.app().calendar();
        Moment given = entry.time();
        Moment time = given == null ? new Moment.Exact(clock.instant()) : calendar.plausible(given, clock.instant());
        return new Wish(
                arm,
                EnrolmentTimes.stored(calendar, time),
                given == null ? "none" : assigned == null ? "any" : "" + arm);
    }
}
