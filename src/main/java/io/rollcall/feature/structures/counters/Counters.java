package io.rollcall.feature.structures.counters;

import static io.rollcall.platform.errors.Refusal.quote;

import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.feature.structures.Definition;
import io.rollcall.feature.structures.Definitions;
import io.rollcall.feature.structures.Kind;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Defined;
import io.rollcall.platform.app.Idempotency;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.ResponseType;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An app's counters. A counter's terms lie with its value and its users in one partition, so that one script decides
 * by all three. Methods that return no {@link Uni} block.
 */
@Singleton
record Counters(Definitions definitions, RedisCalls calls, Idempotency idempotency) implements Erasable {
    private static final Kind<Home> KIND = new Kind<>("counter", Home.class);
    private static final Script DEFINE = Script.irreplaceable("feature/structures/counters/define.lua");
    private static final Script READ = new Script("feature/structures/counters/read.lua");
    private static final Script ADD = Script.irreplaceable("feature/structures/counters/add.lua");
    private static final Script RELEASE = Script.irreplaceable("feature/structures/counters/release.lua");

    @RegisterForReflection
    record Home(int partition) {}

    /** If this fails halfway, the counter has a name but no state, and counts as missing until it is sent again. */
    Defined<Counter> define(String app, String name, Terms terms) {
        Definition<Home> counter = definitions
                .define(
                        app,
                        KIND,
                        name,
                        before -> before.orElseGet(() -> {
                            terms.requireComplete();
                            return new Home(App.partitionOf(name));
                        }))
                .value();
        Boolean once = terms.oncePerUser();
        Call call = call(DEFINE, counter)
                .arg(Objects.toString(terms.value(), ""))
                .arg(Objects.toString(terms.min(), ""))
                .arg(Objects.toString(terms.max(), ""))
                .arg(once == null ? "" : once ? "1" : "0");
        Outcome outcome = outcome(counter, calls.awaitDurably(call));
        Counter state = outcome.counter();
        if (outcome.verdict().equals("bounds")) {
            throw new Conflict("counter %s would be at %d, with min %s and max %s; send a value and bounds that agree"
                    .formatted(quote(name), state.value(), state.min(), state.max()));
        }
        return new Defined<>(state, outcome.verdict().equals("created"));
    }

    List<Counter> list(String app) {
        List<Definition<Home>> all = definitions.all(app, KIND);
        List<Response> replies =
                calls.awaitAll(all.stream().map(counter -> call(READ, counter)).toList());
        return IntStream.range(0, all.size())
                .filter(i -> replies.get(i).type() == ResponseType.BULK)
                .mapToObj(i -> outcome(all.get(i), replies.get(i)).counter())
                .toList();
    }

    Uni<Counter> describe(String app, String name) {
        return definitions
                .find(app, KIND, name)
                .chain(counter -> calls.send(call(READ, counter))
                        .map(reply -> outcome(counter, reply).counter()));
    }

    void delete(String app, String name) {
        definitions.delete(app, KIND, name);
    }

    Uni<Counter> add(String app, String name, long by, @Nullable UserId user, @Nullable String idempotencyKey) {
        Terms.requireExact("by", by);
        String who = user == null ? "" : user.text();
        return definitions.find(app, KIND, name).chain(counter -> {
            String ticket = idempotency.ticket(idempotencyKey, by + " " + who, "counter", counter.id());
            return calls.durably(call(ADD, counter).arg(by).arg(who).arg(ticket))
                    .map(reply -> outcome(counter, Idempotency.answer(reply)).afterAdding(by, who));
        });
    }

    Uni<Boolean> hasUser(String app, String name, UserId user) {
        return definitions
                .find(app, KIND, name)
                .chain(counter ->
                        calls.send(Call.of(Command.SISMEMBER, users(counter)).arg(user.text())))
                .map(Response::toBoolean);
    }

    /** Takes a user off a counter and adds to it, as for a cancelled order. */
    Uni<Counter> release(String app, String name, long by, UserId user) {
        Terms.requireExact("by", by);
        return definitions
                .find(app, KIND, name)
                .chain(counter -> calls.durably(call(RELEASE, counter).arg(by).arg(user.text()))
                        .map(reply -> outcome(counter, reply).afterAdding(by, user.text())));
    }

    @Override
    public boolean goesByText() {
        return true;
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        List<Definition<Home>> all = definitions.all(app, KIND);
        List<Response> tookPart = calls.awaitAll(all.stream()
                .map(counter -> Call.of(Command.SISMEMBER, users(counter)).arg(user.text()))
                .toList());
        return Map.of(
                "counters",
                IntStream.range(0, all.size())
                        .filter(i -> tookPart.get(i).toBoolean())
                        .mapToObj(i -> all.get(i).name())
                        .toList());
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        calls.awaitAll(definitions.all(app, KIND).stream()
                .map(counter -> Call.of(Command.SREM, users(counter)).arg(user.text()))
                .toList());
        calls.awaitReplicas();
    }

    private static Call call(Script script, Definition<Home> counter) {
        return counter.call(script, counter.spec().partition());
    }

    private static String users(Definition<Home> counter) {
        return counter.key(counter.spec().partition(), "users");
    }

    private static Outcome outcome(Definition<Home> counter, Response reply) {
        return Outcome.of(counter.name(), counter.checked(reply));
    }
}
