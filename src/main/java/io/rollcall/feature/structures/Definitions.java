package io.rollcall.feature.structures;

import static io.rollcall.platform.errors.Refusal.quote;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Defined;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.errors.Text;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.KeyScan;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Stamps;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Defines, finds, lists and deletes an app's named things. Methods that return no {@link Uni} block. */
@Singleton
public record Definitions(Apps apps, RedisCalls calls, KeyScan keys, ObjectMapper json, DefinitionSettings settings) {
    private static final Script DEFINE = Script.irreplaceable("feature/structures/define.lua");
    private static final Script RETIRE = Script.irreplaceable("feature/structures/retire.lua");
    private static final Script REPLACE = Script.irreplaceable("feature/structures/replace.lua");
    private static final Script DROP = Script.irreplaceable("feature/structures/drop.lua");
    private static final int MAX_NAME_BYTES = 128;

    public <S> Uni<Definition<S>> find(String app, Kind<S> kind, String name) {
        return apps.find(app)
                .chain(found -> calls.send(reading(found, kind, name)).map(stored -> read(found, kind, name, stored)));
    }

    public <S> Definition<S> get(App app, Kind<S> kind, String name) {
        return read(app, kind, name, calls.await(reading(app, kind, name)));
    }

    public <S> Definition<S> get(String app, Kind<S> kind, String name) {
        return find(app, kind, name).await().indefinitely();
    }

    /** All of a kind, by name. */
    public <S> List<Definition<S>> all(String app, Kind<S> kind) {
        return all(apps.get(app), kind);
    }

    /** All of a kind, by name. */
    public <S> List<Definition<S>> all(App app, Kind<S> kind) {
        Map<String, Definition<S>> found = new TreeMap<>();
        calls.scanHash(catalog(app, kind), (name, stored) -> found.put(name, parse(app, kind, name, stored)));
        return List.copyOf(found.values());
    }

    /** Stores what {@code change} makes of the present spec, if there is one. After a race it is asked again. */
    public <S> Defined<Definition<S>> define(
            String appName, Kind<S> kind, String name, Function<Optional<S>, S> change) {
        Text.bounded("the %s's name".formatted(kind.noun()), name, MAX_NAME_BYTES);
        App app = apps.get(appName);
        int most = Math.min(kind.most(), settings.most());
        while (true) {
            Optional<String> stored =
                    Optional.ofNullable(calls.await(reading(app, kind, name))).map(Response::toString);
            Optional<Definition<S>> before = stored.map(text -> parse(app, kind, name, text));
            String id = before.map(Definition::id).orElseGet(Stamps::random);
            var after = new Definition<>(app, kind, name, id, change.apply(before.map(Definition::spec)));
            String outcome = calls.awaitDurably(DEFINE.on(Partitions.HOME)
                            .arg(catalog(app, kind))
                            .arg(name)
                            .arg(stored.orElse(""))
                            .arg(write(after))
                            .arg(most))
                    .toString();
            if (outcome.equals("full")) {
                throw new Conflict("app %s has %d %ss, the most that it may; delete one to make room for %s"
                        .formatted(quote(appName), most, kind.noun(), quote(name)));
            } else if (outcome.equals("stored")) {
                return new Defined<>(after, before.isEmpty());
            }
        }
    }

    /** Deletes a thing and its data, and finishes any deletion in the app that a failure cut short. */
    public void delete(String appName, Kind<?> kind, String name) {
        App app = apps.get(appName);
        Call retire = RETIRE.on(Partitions.HOME)
                .arg(catalog(app, kind))
                .arg(name)
                .arg(retired(app))
                .arg(kind.noun());
        boolean existed = calls.awaitDurably(retire).toBoolean();
        purgeRetired(app);
        if (!existed) {
            throw kind.unknown(name);
        }
    }

    /** Gives a thing the name of another in one step, and deletes that other. {@code change} makes its new spec. */
    public <S> Definition<S> replace(
            String appName, Kind<S> kind, String name, String successor, UnaryOperator<S> change) {
        App app = get(appName, kind, name).app();
        while (true) {
            Response stored = calls.await(reading(app, kind, successor));
            Definition<S> before = read(app, kind, successor, stored);
            var after = new Definition<>(app, kind, name, before.id(), change.apply(before.spec()));
            Call replace = REPLACE.on(Partitions.HOME)
                    .args(List.of(
                            catalog(app, kind),
                            name,
                            successor,
                            stored.toString(),
                            write(after),
                            retired(app),
                            kind.noun()));
            if (calls.awaitDurably(replace).toBoolean()) {
                purgeRetired(app);
                return after;
            }
        }
    }

    private void purgeRetired(App app) {
        for (Response stem : calls.await(Call.of(Command.SMEMBERS, retired(app)))) {
            purge(app, stem.toString());
            calls.await(Call.of(Command.SREM, retired(app)).arg(stem.toString()));
        }
    }

    /** Bars the writers that are still in flight, and then removes the keys under {@code noun:id}. */
    private void purge(App app, String stem) {
        String id = stem.substring(stem.indexOf(':') + 1);
        calls.awaitAll(Partitions.all()
                .mapToObj(partition ->
                        DROP.on(partition).arg(app.prefix(partition)).arg(id))
                .toList());
        keys.unlink(app.keyPattern().replace("*", stem + ":*"));
        calls.awaitReplicas();
    }

    private static Call reading(App app, Kind<?> kind, String name) {
        return Call.of(Command.HGET, catalog(app, kind)).arg(name);
    }

    private <S> Definition<S> read(App app, Kind<S> kind, String name, @Nullable Response stored) {
        if (stored == null) {
            throw kind.unknown(name);
        }
        return parse(app, kind, name, stored.toString());
    }

    private <S> Definition<S> parse(App app, Kind<S> kind, String name, String stored) {
        try {
            JsonNode entry = json.readTree(stored);
            return new Definition<>(
                    app, kind, name, entry.path("id").asText(), json.treeToValue(entry.path("spec"), kind.spec()));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String write(Definition<?> definition) {
        return json.createObjectNode()
                .put("id", definition.id())
                .set("spec", json.valueToTree(definition.spec()))
                .toString();
    }

    private static String catalog(App app, Kind<?> kind) {
        return app.key(Partitions.HOME, "definitions", kind.noun());
    }

    private static String retired(App app) {
        return app.key(Partitions.HOME, "definitions", "retired");
    }
}
