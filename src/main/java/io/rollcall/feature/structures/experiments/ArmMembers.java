package io.rollcall.feature.structures.experiments;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.feature.structures.Definition;
import io.rollcall.platform.app.App;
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
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.ResponseType;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Stores who is in which arm of an experiment, and since when. Every method blocks. */
@Singleton
record ArmMembers(Experiments experiments, RedisCalls calls, Dictionary dictionary) implements Erasable, Mergeable {
    static final int USERS_AT_ONCE = 4096;

    private static final Script ENROL = Script.irreplaceable("feature/structures/experiments/enrol.lua");
    private static final Script ERASE = Script.irreplaceable("feature/structures/experiments/erase.lua");
    /** An arm was added after the definition was read. */
    private static final int OUTDATED = -2;

    private static final int USERS_A_CALL = 64;

    /** The arguments of {@code enrol.lua} that follow a user's token. */
    record Wish(int arm, long time, String corrects) {
        private static final Wish NONE = new Wish(0, EnrolmentTimes.UNKNOWN, "none");

        Call appendTo(Call call, Address user) {
            return call.arg(user.token()).arg(arm).arg(time).arg(corrects);
        }
    }

    Optional<String> armOf(Definition<Design> experiment, UserId user) {
        return run(experiment, user, Wish.NONE, calls::send);
    }

    /** Gives the user's arm afterwards. */
    Optional<String> enrol(Definition<Design> experiment, UserId user, Wish wish) {
        return run(experiment, user, wish, calls::durably);
    }

    /** Each user has the wish at the same index. */
    void enrolAll(Definition<Design> experiment, List<UserId> users, List<Wish> wishes) {
        for (int from = 0; from < users.size(); from += USERS_AT_ONCE) {
            int to = Math.min(users.size(), from + USERS_AT_ONCE);
            send(experiment, dictionary.assignAll(experiment.app(), users.subList(from, to)), wishes.subList(from, to));
        }
        calls.awaitReplicas();
    }

    EnrolmentTimes times(Definition<Design> experiment, int segment, Bits users) {
        return new EnrolmentTimes(calls, experiment, segment, users);
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        Map<String, String> arms = new TreeMap<>();
        Map<String, String> enrolled = new TreeMap<>();
        for (Definition<Design> experiment : experiments.all(app)) {
            Optional<String> arm = armOf(experiment, user);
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

    void merge(Definition<Design> experiment, List<Merge> merges) {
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

    private Optional<String> run(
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
