package io.rollcall.feature.structures.experiments;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.sets.Bits;
import io.rollcall.feature.structures.Definition;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.ids.Address;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Erasable;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Puts users in the arms of experiments, and takes them out. Methods that return no {@link Uni} block. */
@Singleton
final class Enrolments implements Erasable {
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

    private final Experiments experiments;
    private final RedisCalls calls;
    private final Dictionary dictionary;
    private final Clock clock;

    Enrolments(Experiments experiments, RedisCalls calls, Dictionary dictionary, Clock clock) {
        this.experiments = experiments;
        this.calls = calls;
        this.dictionary = dictionary;
        this.clock = clock;
    }

    /** A user's arm. If they have none, they get the one that was assigned elsewhere or else, if covered, one by hash. */
    Uni<Optional<String>> enrol(String app, String name, Entry entry) {
        return experiments
                .find(app, name)
                .chain(experiment -> armOf(experiment, entry.user(), wish(experiment, entry), calls::durably));
    }

    /** Enrols many users, or none if an entry is wrong, and says how many are covered. */
    int enrolAll(String app, String name, List<Entry> entries) {
        Definition<Design> experiment = experiments.find(app, name).await().indefinitely();
        List<UserId> users = new ArrayList<>();
        List<Wish> wishes = new ArrayList<>();
        for (Entry entry : entries) {
            Wish wish = wish(experiment, entry);
            if (wish.arm() > 0) {
                users.add(entry.user());
                wishes.add(wish);
            }
        }
        for (int from = 0; from < users.size(); from += USERS_AT_ONCE) {
            int to = Math.min(users.size(), from + USERS_AT_ONCE);
            send(experiment, dictionary.assignAll(experiment.app(), users.subList(from, to)), wishes.subList(from, to));
        }
        calls.replicated().await().indefinitely();
        return users.size();
    }

    /** The arm that a user was given, if any. */
    Uni<Optional<String>> lookUp(String app, String name, UserId user) {
        return experiments.find(app, name).chain(experiment -> armOf(experiment, user, Wish.NONE, calls::send));
    }

    EnrolmentTimes times(Definition<Design> experiment, int segment, Bits users) {
        return new EnrolmentTimes(calls, experiment, segment, users);
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        Map<String, String> arms = new TreeMap<>();
        for (Definition<Design> experiment : experiments.all(app)) {
            armOf(experiment, user, Wish.NONE, calls::send)
                    .await()
                    .indefinitely()
                    .ifPresent(arm -> arms.put(experiment.name(), arm));
        }
        return Map.of("experiments", arms);
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        if (position == null) {
            return;
        }
        calls.awaitAll(experiments.all(app).stream()
                .map(experiment -> erasing(experiment, position))
                .toList());
        calls.replicated(position.partition()).await().indefinitely();
    }

    private Wish wish(Definition<Design> experiment, Entry entry) {
        List<String> arms = Experiments.armNames(experiment);
        String assigned = entry.arm();
        if (assigned != null && !arms.contains(assigned)) {
            throw new BadInput(Experiments.noSuchArm(experiment, assigned));
        }
        int arm = Optional.ofNullable(assigned)
                .or(() -> experiment.spec().armFor(entry.user()))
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

    private Uni<Optional<String>> armOf(
            Definition<Design> experiment, UserId user, Wish wish, Function<Call, Uni<Response>> send) {
        return dictionary
                .at(
                        experiment.app(),
                        user,
                        address -> send.apply(wish.appendTo(enrolling(experiment, address.partition()), address)))
                .map(reply -> checked(experiment, reply).get(0).toInteger())
                .map(number -> number == 0
                        ? Optional.empty()
                        : Optional.of(Experiments.armNames(experiment).get(number - 1)));
    }

    /** The entries of one user stay in their order. */
    private void send(Definition<Design> experiment, List<Position> users, List<Wish> wishes) {
        IntStream.range(0, users.size())
                .boxed()
                .collect(Collectors.groupingBy(n -> users.get(n).partition()))
                .forEach((partition, places) -> {
                    for (List<Integer> some : ListUtils.partition(places, USERS_A_CALL)) {
                        Call call = enrolling(experiment, partition).bulk();
                        some.forEach(n -> wishes.get(n).appendTo(call, users.get(n)));
                        checked(experiment, calls.await(call));
                    }
                });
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
