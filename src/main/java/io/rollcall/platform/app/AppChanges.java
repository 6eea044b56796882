package io.rollcall.platform.app;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.KeyScan;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Creates, changes and deletes apps in the catalog. Every method blocks. */
@Singleton
public record AppChanges(
        Catalog catalog, Apps apps, Revisions revisions, KeyScan keys, RedisCalls calls, Purges purges) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}");

    /** The kinds of key that stay when every day has been deleted. */
    private static final Set<String> LEFT_BY_UNDO =
            Set.of("segments", "index", "oldest", "tombstones", "names", "vocabulary", "windows", "archive", "imports");

    /** Gives an app the settings that {@code change} makes of it as it is now, or of its absence. */
    public Defined<App> change(String name, Function<Optional<App>, AppSettings> change) {
        requireName(name);
        while (true) {
            Optional<AppEntry> stored = catalog.get(name);
            Optional<App> before = current(name, stored);
            AppSettings settings = change.apply(before);
            AppEntry after = before.map(app -> app.entry().with(settings))
                    .orElseGet(() -> AppEntry.fresh(App.partitionOf(name), settings));
            Optional<App> moving = before.filter(app -> !app.settings().storesLike(settings));
            if (moving.map(app -> whileEmpty(app, settings, () -> publish(name, stored, after)))
                    .orElseGet(() -> publish(name, stored, after))) {
                return new Defined<>(apps.get(name), before.isEmpty());
            }
        }
    }

    /** Deletes an app with all its data. {@code default} starts anew. */
    public void delete(String name) {
        while (true) {
            Optional<AppEntry> stored = catalog.get(name);
            App app = current(name, stored).orElseThrow(() -> Apps.unknown(name));
            purges.schedule(app, Duration.ofMinutes(1));
            AppSettings left = name.equals(App.DEFAULT) ? AppSettings.DEFAULTS : null;
            if (publish(name, stored, AppEntry.fresh(app.home(), left))) {
                purges.purge(app);
                return;
            }
        }
    }

    /** A new incarnation for a name whose app is missing or empty. Nobody sees it before {@link #adopt}. */
    public App draft(String name, int home, AppSettings settings) {
        requireName(name);
        requireEmpty(current(name, catalog.get(name)));
        return new App(name, AppEntry.fresh(home, settings), settings);
    }

    /** Makes a draft the app of its name, unless that has got data meanwhile. */
    public void adopt(App draft) {
        String name = draft.name();
        AppEntry entry = draft.entry();
        Optional<AppEntry> stored;
        do {
            stored = catalog.get(name);
            Optional<App> replaced = current(name, stored);
            requireEmpty(replaced);
            replaced.ifPresent(app -> purges.schedule(app, Duration.ofMinutes(1)));
        } while (!store(name, stored, entry));
        try {
            announce();
        } catch (RedisDown e) {
            // The app is there, and a repeat would be refused for it. The revision follows when Redis is back.
            apps.learn(name, entry);
            apps.save();
        }
    }

    private boolean hasData(App app, Predicate<String> kinds) {
        return keys.pages(app.keyPattern())
                .flatMap(List::stream)
                .filter(key ->
                        !key.endsWith(":ids:home") && !key.endsWith(":kept:segments") && !key.contains(":kept:ids:"))
                .map(key -> key.split(":", 5)[3].replace("home", "ids"))
                .anyMatch(kinds.and(kind -> !LEFT_BY_UNDO.contains(kind)));
    }

    private static void requireName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new BadInput("%s cannot name an app; use 1 to 64 letters, digits, dots, dashes or underscores"
                            .formatted(quote(name))
                    + ", beginning with a letter or digit");
        }
    }

    private void requireEmpty(Optional<App> app) {
        app.filter(found -> hasData(found, kind -> true)).ifPresent(used -> {
            throw new Conflict(
                    "app %s has data; restore under another name, or delete it first".formatted(quote(used.name())));
        });
    }

    private static Optional<App> current(String name, Optional<AppEntry> stored) {
        return stored.or(() -> Optional.of(AppEntry.FIRST_DEFAULT).filter(first -> name.equals(App.DEFAULT)))
                .flatMap(entry -> entry.app(name));
    }

    /**
     * Makes a change to where events go, and says whether it did. The search for data is slow, so writes go on meanwhile.
     * They are then paused, and the change is made only if none came.
     */
    private boolean whileEmpty(App app, AppSettings settings, BooleanSupplier change) {
        String writes = traceOfWrites(app);
        // The dictionary and what is kept of links outlive an undo, and mean the same in any time zone.
        boolean sameIds = app.settings().directIds().equals(settings.directIds());
        if (hasData(app, kind -> !(sameIds && Set.of("ids", "links", "merged").contains(kind)))) {
            throw new Conflict(
                    "app %s has data, so its timeZone, dayStart and directIds are fixed;".formatted(quote(app.name()))
                            + " create another app, or delete this one first");
        }
        return revisions.whilePaused(() -> traceOfWrites(app).equals(writes) && change.getAsBoolean());
    }

    /** A text that changes with the first write to an empty app: its segments, their indexes of days, and its years of sign-ins. */
    private String traceOfWrites(App app) {
        List<Integer> numbers = calls.awaitEverywhere(
                        Command.SUNION, p -> List.of(app.key(p, "segments"), app.key(p, "sign-ins", "years")))
                .flatMap(Response::stream)
                .map(Response::toInteger)
                .sorted()
                .toList();
        return numbers + " "
                + calls.awaitAll(numbers.stream()
                        .map(n -> Call.of(Command.HLEN, app.key(n % Partitions.COUNT, "index", "" + n)))
                        .toList());
    }

    private boolean publish(String name, Optional<AppEntry> expected, AppEntry entry) {
        boolean stored = store(name, expected, entry);
        if (stored) {
            announce();
        }
        return stored;
    }

    private boolean store(String name, Optional<AppEntry> expected, AppEntry entry) {
        try {
            return catalog.replace(name, expected, entry).await().indefinitely();
        } catch (RedisDown e) {
            revisions.owe();
            throw e;
        }
    }

    /** Without a new revision, other instances would go on writing to the app as it was. */
    private void announce() {
        revisions.advanceOrOwe();
        apps.awaitReload();
        apps.save();
    }
}
