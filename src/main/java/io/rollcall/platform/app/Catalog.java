package io.rollcall.platform.app;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.function.Uncheck;

/** The Redis hash of all apps. */
@Singleton
record Catalog(RedisCalls calls, ObjectMapper json) {
    private static final String KEY = StoreVersion.CATALOG;
    private static final Set<String> MARKERS = Set.of(StoreVersion.marker(2), StoreVersion.marker(3));
    private static final Script REPLACE = new Script("platform/app/replace.lua");

    Uni<Optional<AppEntry>> find(String name) {
        return stored(name).map(text -> text.map(this::read));
    }

    /** Like {@link #find}, but blocks. */
    Optional<AppEntry> get(String name) {
        return find(name).await().indefinitely();
    }

    Uni<Map<String, AppEntry>> all() {
        return collect("0", new HashMap<>());
    }

    /** Stores an entry unless someone has changed the expected one meanwhile, and says whether it did. */
    Uni<Boolean> replace(String name, Optional<AppEntry> expected, AppEntry entry) {
        // The script compares texts, and an earlier release wrote the same entry in other words.
        return stored(name).chain(text -> {
            if (!text.map(this::read).equals(expected)) {
                return Uni.createFrom().item(false);
            }
            Call replace = REPLACE.on(Partitions.HOME)
                    .arg(KEY)
                    .arg(name)
                    .arg(text.map(Response::toString).orElse(""))
                    .arg(json.valueToTree(entry).toString());
            // The instances put back an entry that is missing, but not one that is out of date.
            return calls.durably(expected.isPresent() ? replace.irreplaceable() : replace)
                    .map(Response::toBoolean);
        });
    }

    private Uni<Optional<Response>> stored(String name) {
        return calls.send(Call.of(Command.HGET, KEY).arg(name))
                .map(reply -> Optional.ofNullable(reply).filter(Catalog::isApp));
    }

    private Uni<Map<String, AppEntry>> collect(String cursor, Map<String, AppEntry> entries) {
        return calls.send(Call.of(Command.HSCAN, KEY).arg(cursor).arg("COUNT").arg(500))
                .chain(page -> {
                    Response pairs = page.get(1);
                    for (int i = 0; i < pairs.size(); i += 2) {
                        if (isApp(pairs.get(i + 1))) {
                            entries.put(pairs.get(i).toString(), read(pairs.get(i + 1)));
                        }
                    }
                    String next = page.get(0).toString();
                    return next.equals("0") ? Uni.createFrom().item(entries) : collect(next, entries);
                });
    }

    private AppEntry read(Response stored) {
        return Uncheck.get(() -> json.readValue(stored.toString(), AppEntry.class));
    }

    /** The marker of a later version is taken for an app, and so stops this release as ours stops the earlier ones. */
    private static boolean isApp(Response stored) {
        return !MARKERS.contains(stored.toString());
    }
}
