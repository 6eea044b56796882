package io.rollcall.feature.analysis.sets;

import static io.rollcall.platform.errors.Refusal.quote;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Stamps;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.collections4.ListUtils;

/** The JSON of an app's audiences in Redis. Every method blocks. */
@Singleton
record AudienceStore(RedisCalls calls, ObjectMapper json) {
    private static final Script CHANGE = Script.irreplaceable("feature/analysis/sets/change-audience.lua");
    private static final int READ_AT_ONCE = 16;

    String get(App app, String name) {
        Response saved = calls.await(reading(app, name));
        if (saved == null) {
            throw unknown(name);
        }
        return saved.toString();
    }

    /** By name. */
    SortedMap<String, String> all(App app) {
        List<String> names = calls.await(Call.of(Command.SMEMBERS, namesKey(app))).stream()
                .map(Response::toString)
                .toList();
        SortedMap<String, String> all = new TreeMap<>();
        for (List<String> some : ListUtils.partition(names, READ_AT_ONCE)) {
            List<Response> saved =
                    calls.awaitAll(some.stream().map(name -> reading(app, name)).toList());
            for (int i = 0; i < some.size(); i++) {
                if (saved.get(i) != null) {
                    all.put(some.get(i), saved.get(i).toString());
                }
            }
        }
        return all;
    }

    /**
     * Sets one audience to what {@code change} makes of them all, or deletes it if that is empty, and says whether it is
     * new. After a race it asks again, so that what it has checked of the others still holds.
     */
    boolean change(App app, String name, Function<SortedMap<String, String>, Optional<String>> change) {
        while (true) {
            Response revision = calls.await(Call.of(Command.GET, namesKey(app) + ":revision"));
            SortedMap<String, String> all = all(app);
            Call call = CHANGE.on(Partitions.HOME)
                    .arg(namesKey(app))
                    .arg(key(app, name))
                    .arg(name)
                    .arg(change.apply(all).orElse(""))
                    .arg(Objects.toString(revision, ""))
                    .arg(Stamps.random());
            if (calls.awaitDurably(call).toBoolean()) {
                return !all.containsKey(name);
            }
        }
    }

    JsonNode tree(String saved) {
        try {
            return json.readTree(saved);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static NotFound unknown(String name) {
        return new NotFound(
                "there is no audience %s; save it with PUT audiences/{name}, or list the names with GET audiences"
                        .formatted(quote(name)));
    }

    private static Call reading(App app, String name) {
        return Call.of(Command.GET, key(app, name)).bulk();
    }

    private static String key(App app, String name) {
        return app.key(Partitions.HOME, "audience", name);
    }

    private static String namesKey(App app) {
        return app.key(Partitions.HOME, "audiences");
    }
}
