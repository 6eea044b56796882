package io.rollcall.platform.ids;

import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.redis.Script;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.collections4.ListUtils;

/** Turns ids into positions and back. */
@Singleton
public record Dictionary(RedisCalls calls, HomeDictionary home, Assignments assignments) {
    private static final Script LOCATE = new Script("platform/ids/locate.lua");
    private static final Script ASSIGN = new Script("platform/ids/assign.lua");
    private static final Script IDENTIFY = new Script("platform/ids/identify.lua");
    private static final Script FORGET = Script.irreplaceable("platform/ids/forget.lua");
    private static final String NOT_HOME = "NOTHOME";
    private static final int IDENTIFIED_AT_ONCE = 32;
    private static final int LOOKUPS_AT_ONCE = 8;

    /** The start of the keys of the dictionary that gives out a segment's positions. */
    public static String prefix(App app, int segment) {
        return app.prefix(Position.partitionOf(segment)) + (segment == Position.homeSegment(app) ? "home:" : "");
    }

    /** What a script's caller fails with when it was told that an id does not belong at home. */
    public static RuntimeException notAtHome() {
        return new IllegalStateException(NOT_HOME);
    }

    /**
     * Does some work where a user is, or would be. The work calls a script that finds the position and uses it in one
     * step, so that no failover can come between. It is done again if the home turns out to have been sealed.
     */
    public <T> Uni<T> at(App app, UserId user, Function<Address, Uni<T>> work) {
        Position direct = Address.direct(app, user);
        if (direct != null) {
            return work.apply(direct);
        }
        Address.Hashed id = new Address.Hashed(user);
        return uni(() -> address(app, id))
                .chain(work::apply)
                .onFailure(Dictionary::isNotAtHome)
                .invoke(() -> home.doubt(app))
                .onFailure(Dictionary::isNotAtHome)
                .retry()
                .atMost(3)
                .onFailure(Dictionary::isNotAtHome)
                .transform(failure -> unsettled());
    }

    /** A user's position, if they have one. */
    public Uni<Optional<Position>> find(App app, UserId user) {
        return at(
                app,
                user,
                address -> address instanceof Position direct
                        ? Uni.createFrom().item(Optional.of(direct))
                        : calls.send(address.call(LOCATE, app).arg(0))
                                .map(reply -> reply.size() == 0 ? Optional.empty() : Optional.of(position(reply))));
    }

    /** A user's position, made if they have none. A new one is on a replica before anything can be written at it. */
    public Uni<Position> assign(App app, UserId user) {
        return at(
                app,
                user,
                address -> address instanceof Position direct
                        ? Uni.createFrom().item(direct)
                        : calls.durably(address.call(LOCATE, app).arg(1)).map(Dictionary::position));
    }

    /** The same for many users, in their order. Blocks. */
    public List<Position> assignAll(App app, List<UserId> users) {
        List<UserId> others =
                users.stream().filter(user -> Address.direct(app, user) == null).toList();
        long[] found = assignPacked(app, others);
        List<Position> positions = new ArrayList<>(users.size());
        int next = 0;
        for (UserId user : users) {
            Position direct = Address.direct(app, user);
            positions.add(
                    direct != null
                            ? direct
                            : new Position(Position.segmentOf(found[next]), Position.offsetOf(found[next++])));
        }
        return positions;
    }

    /** The {@link Position#packed packed} positions of users whose ids are not direct. Blocks. */
    public long[] assignPacked(App app, List<UserId> users) {
        if (users.isEmpty()) {
            return new long[0];
        }
        return uni(() -> assignments.assign(app, users, lookups -> send(app, lookups)))
                .call(() -> calls.replicated())
                .await()
                .indefinitely();
    }

    /** The ids at some offsets of a segment, in their order and without those that were erased. Blocks. */
    public List<UserId> identify(App app, int segment, int[] offsets) {
        if (Position.isDirect(segment)) {
            long first = Position.firstId(app, segment);
            return Arrays.stream(offsets)
                    .mapToObj(offset -> UserId.of(first + offset))
                    .toList();
        }
        List<Call> lookups = new ArrayList<>();
        for (int from = 0; from < offsets.length; from += IDENTIFIED_AT_ONCE) {
            Call call = IDENTIFY.on(Position.partitionOf(segment))
                    .arg(prefix(app, segment))
                    .arg(segment)
                    .bulk();
            Arrays.stream(offsets, from, Math.min(offsets.length, from + IDENTIFIED_AT_ONCE))
                    .forEach(call::arg);
            lookups.add(call);
        }
        List<UserId> users = new ArrayList<>(offsets.length);
        for (List<Call> some : ListUtils.partition(lookups, LOOKUPS_AT_ONCE)) {
            calls.awaitAll(some).stream()
                    .flatMap(Response::stream)
                    .filter(Objects::nonNull)
                    .forEach(packed -> users.add(PackedIds.unpack(packed.toBytes())));
        }
        return users;
    }

    /** The Redis bitmap of a segment's positions that were given to anonymous ids. Blocks. */
    public byte[] anonymous(App app, int segment) {
        int nth = Math.max(0, segment - Position.FIRST_HASHED_SEGMENT) / Partitions.COUNT;
        Response bitmap = Position.isDirect(segment)
                ? null
                : calls.await(Call.of(Command.GET, prefix(app, segment) + "ids:anonymous:" + nth)
                        .bulk());
        return bitmap == null ? new byte[0] : bitmap.toBytes();
    }

    /** Removes an id from the dictionary that gave it a position. That position is never given out again. */
    public Uni<Void> forget(App app, UserId user, Position position) {
        return Position.isDirect(position.segment())
                ? Uni.createFrom().voidItem()
                : calls.durably(FORGET.on(position.partition())
                                .arg(prefix(app, position.segment()))
                                .arg(new Address.Hashed(user).token()))
                        .replaceWithVoid();
    }

    static RedisDown unsettled() {
        return new RedisDown("the instances do not yet agree on its masters");
    }

    private Future<Address> address(App app, Address.Hashed id) {
        return home.state(app).compose(state -> {
            Address atHome = new Address.AtHome(app.home(), id, state.mastersId());
            if (state.open() || state.empty()) {
                return Future.succeededFuture(state.open() ? atHome : id);
            }
            return send(app, List.of(new Assignments.Lookup(app.home(), state.mastersId(), List.of(id))))
                    .map(found -> found.get(0).get(0).toInteger() < 0 ? id : atHome);
        });
    }

    /** A few at a time, so that other callers of Redis get their turns between them. */
    private Future<List<Response>> send(App app, List<Assignments.Lookup> lookups) {
        Future<List<Response>> all = Future.succeededFuture(new ArrayList<>());
        for (List<Assignments.Lookup> some : ListUtils.partition(lookups, LOOKUPS_AT_ONCE)) {
            all = all.compose(replies -> Future.all(
                            some.stream().map(lookup -> submit(app, lookup)).toList())
                    .map(more -> {
                        replies.addAll(more.list());
                        return replies;
                    }));
        }
        return all;
    }

    private Future<Response> submit(App app, Assignments.Lookup lookup) {
        Call call = ASSIGN.on(lookup.partition())
                .arg(app.prefix(lookup.partition()))
                .arg(lookup.home());
        lookup.ids().forEach(id -> call.arg(id.token()));
        return calls.submit(lookup.ids().size() > 1 ? call.bulk() : call);
    }

    private static boolean isNotAtHome(Throwable failure) {
        return failure instanceof IllegalStateException
                && String.valueOf(failure.getMessage()).contains(NOT_HOME);
    }

    private static Position position(Response pair) {
        return new Position(pair.get(0).toInteger(), pair.get(1).toInteger());
    }

    private static <T> Uni<T> uni(Supplier<Future<T>> start) {
        return Uni.createFrom().emitter(emitter -> start.get().onComplete(emitter::complete, emitter::fail));
    }
}
