package io.rollcall.feature.structures.experiments;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.people.Links;
import io.rollcall.engine.people.Person;
import io.rollcall.engine.people.Persons;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.feature.structures.Definition;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.ids.Address;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Mergeable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Moment;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.ResponseType;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Puts users in the arms of experiments, and takes them out. An id may be a user's or a visitor's. Every method blocks. */
@Singleton
record Enrolments(
        Experiments experiments, RedisCalls calls, Dictionary dictionary, Persons persons, Links links, Clock clock)
        implements Erasable, Mergeable {
    private static final Script ENROL = Script.irreplaceable("feature/structures/experiments/enrol.lua");
    private static final Script ERASE = Script.irreplaceable("feature/structures/experiments/erase.lua");
    /** An arm was added after the definition was read. */
    private static final int OUTDATED = -2;

    private static final int USERS_A_CALL = 64;
    private static final int USERS_AT_ONCE = 4096;

    /**
     * A request to enrol a user.
     *
     * @param arm one that was assigned elsewhere, or null for one by hash
     * @param time null for now
     */
    record Entry(
            UserId user, @Nullable String arm, @Nullable Moment time) {}

    /** The arguments of {@code enrol.lua} that follow a user's token. */
    private record Wish(int arm, long time, String corrects) {
        static final Wish NONE = new Wish(0, EnrolmentTimes.UNKNOWN, "none");

        Call appendTo(Call call, Address user) {
            return call.arg(user.token()).arg(arm).arg(time).arg(corrects);
        }
    }

    /** A user's arm. If they have none, they get the one that was assigned elsewhere or else, if covered, one by hash. */
    Optional<String> enrol(String appName, String name, Entry entry) {
        Definition<Design> experiment = experiments.get(appName, name);
        App app = experiment.app();
        Person person = persons.of(app, entry.user());
        UserId user = person.user();
        Wish wish = wish(experiment, user, entry);
        // Someone who has only just logged in must not get another arm than they had as a visitor.
        if (!person.linked().isEmpty()
                && armOf(experiment, user, Wish.NONE, calls::send).isEmpty()) {
            Position own = dictionary.assign(app, user).await().indefinitely();
            Map<UserId, Position> visitors = persons.find(app, person.linked());
            merge(
                    experiment,
                    person.linked().stream()
                            .map(visitors::get)
                            .filter(Objects::nonNull)
                            .map(visitor -> new Merge(visitor, own))
                            .toList());
        }
        Optional<String> arm = armOf(experiment, user, wish, calls::durably);
        mergeAgain(app, List.of(user));
        return arm;
    }

    /** Enrols many users, or none if an entry is wrong, and says how many are covered. */
    int enrolAll(String appName, String name, List<Entry> entries) {
        Definition<Design> experiment = experiments.get(appName, name);
        App app = experiment.app();
        Map<UserId, UserId> meant = new HashMap<>();
        ListUtils.partition(entries, USERS_AT_ONCE).forEach(some -> meant.putAll(visitorsAmong(app, some)));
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
        for (int from = 0; from < users.size(); from += USERS_AT_ONCE) {
            int to = Math.min(users.size(), from + USERS_AT_ONCE);
            send(experiment, dictionary.assignAll(app, users.subList(from, to)), wishes.subList(from, to));
        }
        calls.awaitReplicas();
        mergeAgain(app, users);
        return users.size();
    }

    /** The arm that a user was given, if any. */
    Optional<String> lookUp(String app, String name, UserId id) {
        Definition<Design> experiment = experiments.get(app, name);
        Person person = persons.of(experiment.app(), id);
        // The arm of a visitor who has only just been linked has not yet moved.
        return Stream.concat(Stream.of(person.user()), person.linked().stream())
                .flatMap(user -> armOf(experiment, user, Wish.NONE, calls::send).stream())
                .findFirst();
    }

    EnrolmentTimes times(Definition<Design> experiment, int segment, Bits users) {
        return new EnrolmentTimes(calls, experiment, segment, users);
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        Map<String, String> arms = new TreeMap<>();
        Map<String, String> enrolled = new TreeMap<>();
        for (Definition<Design> experiment : experiments.all(app)) {
            Optional<String> arm = armOf(experiment, user, Wish.NONE, calls::send);
            if (arm.isPresent() && position != null) {
                arms.put(experiment.name(), arm.get());
                long time = times(experiment, position.segment(), Bits.of(position.offset()))
                        .of(position.offset());
                if (time != EnrolmentTimes.UNKNOWN) {
                    enrolled.put(
                            experiment.name(),
                            Instant.ofEpochMilli(EnrolmentTimes.earliest(time)).toString());
                }
            }
        }
        return Map.of("experiments", arms, "enrolled", enrolled);
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        if (position == null) {
            return;
        }
        calls.awaitAll(experiments.all(app).stream()
                .map(experiment -> erasing(experiment, position))
                .toList());
        calls.awaitReplica(position.partition());
    }

    @Override
    public void merge(App app, List<Merge> merges) {
        for (Definition<Design> experiment : experiments.all(app)) {
            ListUtils.partition(merges, USERS_AT_ONCE).forEach(some -> merge(experiment, some));
        }
    }

    private void merge(Definition<Design> experiment, List<Merge> merges) {
        int[] arms = send(
                experiment,
                merges.stream().map(Merge::visitor).toList(),
                Collections.nCopies(merges.size(), Wish.NONE));
        List<Integer> enrolled =
                IntStream.range(0, arms.length).filter(n -> arms[n] > 0).boxed().toList();
        if (enrolled.isEmpty()) {
            return;
        }
        Map<Integer, Union> visitors = new HashMap<>();
        enrolled.stream()
                .map(n -> merges.get(n).visitor())
                .forEach(visitor -> visitors.computeIfAbsent(visitor.segment(), segment -> new Union())
                        .add(visitor.offset()));
        Map<Integer, EnrolmentTimes> times = new HashMap<>();
        visitors.forEach((segment, users) -> times.put(segment, times(experiment, segment, users.bits())));
        List<Wish> wishes = new ArrayList<>();
        for (int n : enrolled) {
            Position visitor = merges.get(n).visitor();
            wishes.add(new Wish(
                    arms[n],
                    Objects.requireNonNull(times.get(visitor.segment())).of(visitor.offset()),
                    "none"));
        }
        send(experiment, enrolled.stream().map(n -> merges.get(n).user()).toList(), wishes);
        calls.awaitReplicas();
        calls.awaitAll(enrolled.stream()
                .map(n -> erasing(experiment, merges.get(n).visitor()))
                .toList());
        calls.awaitReplicas();
    }

    /** Who is meant by those of some entries' ids that are linked, or are also a visitor's. */
    private Map<UserId, UserId> visitorsAmong(App app, List<Entry> entries) {
        List<UserId> ids = entries.stream().map(Entry::user).distinct().toList();
        List<UserId> anonymous = ids.stream().map(Enrolments::asVisitor).toList();
        Set<UserId> known = new HashSet<>(persons.find(app, anonymous).keySet());
        known.addAll(links.usersOf(app, ListUtils.union(ids, anonymous))
                .await()
                .indefinitely()
                .keySet());
        return ids.stream()
                .filter(id -> known.contains(id) || known.contains(asVisitor(id)))
                .collect(Collectors.toMap(id -> id, id -> persons.of(app, id).user()));
    }

    private static UserId asVisitor(UserId id) {
        return id instanceof UserId.Anonymous ? id : new UserId.Anonymous(id);
    }

    /** A visitor may have been linked while they were enrolled. */
    private void mergeAgain(App app, List<UserId> users) {
        users.stream()
                .filter(UserId.Anonymous.class::isInstance)
                .forEach(visitor -> links.mergeAgain(app, visitor).await().indefinitely());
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

    private Optional<String> armOf(
            Definition<Design> experiment, UserId user, Wish wish, Function<Call, Uni<Response>> send) {
        Response reply = dictionary
                .at(
                        experiment.app(),
                        user,
                        address -> send.apply(wish.appendTo(enrolling(experiment, address.partition()), address)))
                .await()
                .indefinitely();
        int number = checked(experiment, reply).get(0).toInteger();
        return number == 0
                ? Optional.empty()
                : Optional.of(Experiments.armNames(experiment).get(number - 1));
    }

    /** Returns the number of each user's arm. The entries of one user stay in their order. */
    private int[] send(Definition<Design> experiment, List<Position> users, List<Wish> wishes) {
        int[] arms = new int[users.size()];
        IntStream.range(0, users.size())
                .boxed()
                .collect(Collectors.groupingBy(n -> users.get(n).partition()))
                .forEach((partition, places) -> {
                    for (List<Integer> some : ListUtils.partition(places, USERS_A_CALL)) {
                        Call call = enrolling(experiment, partition).bulk();
                        some.forEach(n -> wishes.get(n).appendTo(call, users.get(n)));
                        Iterator<Response> numbers =
                                checked(experiment, calls.await(call)).iterator();
                        some.forEach(n -> arms[n] = numbers.next().toInteger());
                    }
                });
        return arms;
    }

    private static Call enrolling(Definition<Design> experiment, int partition) {
        List<String> arms = bitmapNames(experiment);
        return experiment.call(ENROL, partition).arg(partition).arg(arms.size()).args(arms);
    }

    private static Call erasing(Definition<Design> experiment, Position user) {
        return experiment
                .call(ERASE, user.partition())
                .arg(user.segment())
                .arg(user.offset())
                .args(bitmapNames(experiment))
                .bulk();
    }

    private static Response checked(Definition<Design> experiment, Response reply) {
        if (experiment.checked(reply).type() == ResponseType.NUMBER && reply.toInteger() == OUTDATED) {
            throw new Unavailable(
                    "experiment %s changed during the request; send it again".formatted(quote(experiment.name())));
        }
        return reply;
    }

    private static List<String> bitmapNames(Definition<Design> experiment) {
        return Experiments.arms(experiment).map(Bitmap::name).toList();
    }
}
