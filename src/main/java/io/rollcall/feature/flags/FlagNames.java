package io.rollcall.feature.flags;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;

/** Which flags an app has. A flag's first write makes it, so their number is limited against ids sent as names. */
@Singleton
record FlagNames(RedisCalls calls, FlagSettings settings) {
    private static final Script ADMIT = Script.irreplaceable("feature/flags/admit.lua");

    /** By name. */
    Uni<List<Flag>> all(App app) {
        return calls.send(Call.of(Command.SMEMBERS, key(app)))
                .map(names -> names.stream()
                        .map(Response::toString)
                        .sorted()
                        .map(Flag::new)
                        .toList());
    }

    /** Makes those that are new, or none of them if there is no room for all. */
    Uni<Void> admit(App app, Collection<Flag> flags) {
        if (flags.size() > settings.most()) {
            return Uni.createFrom().failure(full(flags));
        }
        Call call = ADMIT.on(Partitions.HOME).arg(key(app)).arg(settings.most());
        flags.forEach(flag -> call.arg(flag.name()));
        return calls.send(call).map(Response::toInteger).chain(made -> {
            if (made < 0) {
                throw full(flags);
            }
            return made == 0 ? Uni.createFrom().voidItem() : calls.replicated(Partitions.HOME);
        });
    }

    /** Blocks. */
    void require(App app, Flag flag) {
        if (!calls.await(Call.of(Command.SISMEMBER, key(app)).arg(flag.name())).toBoolean()) {
            throw new NotFound("app %s has no flag %s; GET /v1/apps/%s/flags lists its flags"
                    .formatted(quote(app.name()), quote(flag.name()), app.name()));
        }
    }

    /** Blocks. */
    void remove(App app, Flag flag) {
        calls.await(Call.of(Command.SREM, key(app)).arg(flag.name()));
    }

    private BadInput full(Collection<Flag> flags) {
        String what = flags.size() == 1
                ? "flag " + quote(flags.iterator().next().name())
                : "these " + flags.size() + " flags";
        return new BadInput(
                "%s would pass the limit of %d flags an app (rollcall.flags.most); reuse a name, or delete a flag"
                        .formatted(what, settings.most()));
    }

    private static String key(App app) {
        return app.key(Partitions.HOME, "flags");
    }
}
