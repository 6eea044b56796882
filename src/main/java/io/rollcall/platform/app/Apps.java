package io.rollcall.platform.app;

import static io.rollcall.platform.errors.Refusal.quote;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.quarkus.scheduler.Scheduled;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.redis.RedisDown;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Finds apps by name. It keeps a copy of the catalog, in memory and on disk, for hot paths and for outages. */
@Startup
@Singleton
public final class Apps {
    private static final Logger LOG = Logger.getLogger(Apps.class);

    @RegisterForReflection
    record Copy(Map<String, AppEntry> apps) {}

    /** An entry, with the number of the read that brought it, so that a slow read cannot undo a later one. */
    private record Known(AppEntry entry, Optional<App> app, long read) {}

    private final Catalog catalog;
    private final Revisions revisions;
    private final StoreVersion version;
    private final Snapshot<Copy> snapshot;
    private final Map<String, Known> known = new ConcurrentHashMap<>();
    private final AtomicLong reads = new AtomicLong();
    private volatile @Nullable String revision;

    Apps(Catalog catalog, Revisions revisions, StoreVersion version, InstanceSettings instance, ObjectMapper json) {
        this.catalog = catalog;
        this.revisions = revisions;
        this.version = version;
        snapshot = new Snapshot<>(instance.dataDir().resolve("apps-1.json"), Copy.class, json);
        Copy saved = snapshot.readOr(new Copy(Map.of(App.DEFAULT, AppEntry.FIRST_DEFAULT)));
        saved.apps().forEach((name, entry) -> learn(name, entry, 0));
        refresh();
    }

    /** The app as Redis has it now or, in an outage, as it was last seen. */
    public Uni<App> find(String name) {
        long read = reads.incrementAndGet();
        return catalog.find(name)
                .invoke(entry -> entry.ifPresent(found -> learn(name, found, read)))
                .onFailure(failure -> failure instanceof RedisDown && known.containsKey(name))
                .recoverWithNull()
                .map(entry -> cached(name).orElseThrow(() -> unknown(name)));
    }

    /** Like {@link #find}, but blocks. */
    public App get(String name) {
        return find(name).await().indefinitely();
    }

    /** The app as it was at most a second ago, with no call to Redis. */
    public Optional<App> cached(String name) {
        Known app = known.get(name);
        return app == null ? Optional.empty() : app.app();
    }

    /** The cached app; Redis is asked only for a name that is new to this instance. */
    public Uni<App> recent(String name) {
        return cached(name).map(app -> Uni.createFrom().item(app)).orElseGet(() -> find(name));
    }

    /** The revision that this copy has caught up with, at most a second ago. */
    public String revision() {
        return Objects.requireNonNullElse(revision, "");
    }

    /** All cached apps, by name. */
    public List<App> all() {
        return known.values().stream()
                .flatMap(app -> app.app().stream())
                .sorted(Comparator.comparing(App::name))
                .toList();
    }

    /** Brings the copy up to date. Deleted apps leave a tombstone, so one that Redis lacks was lost and is put back. */
    public Uni<Void> reload() {
        long read = reads.incrementAndGet();
        return revisions.reload().chain(catalog::all).chain(entries -> {
            entries.forEach((name, entry) -> learn(name, entry, read));
            Uni<Void> restored = Uni.createFrom().voidItem();
            if (!version.current()) {
                if (version.waiting() && !entries.containsKey(App.DEFAULT)) {
                    learn(App.DEFAULT, AppEntry.UPGRADED_DEFAULT, read);
                }
                return restored;
            }
            for (Map.Entry<String, Known> app : known.entrySet()) {
                AppEntry entry = app.getValue().entry();
                if (!entries.containsKey(app.getKey()) && !entry.equals(AppEntry.FIRST_DEFAULT)) {
                    restored = restored.call(() -> catalog.replace(app.getKey(), Optional.empty(), entry));
                }
            }
            return restored;
        });
    }

    /** Like {@link #reload}, but blocks. */
    public void awaitReload() {
        reload().await().indefinitely();
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void refresh() {
        try {
            revisions.catchUp();
            String current = version.number() + " " + revisions.current();
            if (!current.equals(revision)) {
                awaitReload();
                revision = current;
            }
        } catch (RedisDown e) {
            LOG.debug("Keeping the copy of the apps", e);
        }
        save();
    }

    /** Puts the copy on disk, if it has changed. Blocks. */
    public synchronized void save() {
        Map<String, AppEntry> entries = new HashMap<>();
        known.forEach((name, app) -> entries.put(name, app.entry()));
        snapshot.save(new Copy(entries));
    }

    public static NotFound unknown(String name) {
        return new NotFound("there is no app %s; create it with PUT /v1/apps/{app}, or list the apps with GET /v1/apps"
                .formatted(quote(name)));
    }

    /** Takes an entry that this instance has just stored. */
    void learn(String name, AppEntry entry) {
        learn(name, entry, reads.incrementAndGet());
    }

    private void learn(String name, AppEntry entry, long read) {
        known.compute(name, (key, before) -> {
            if (before != null && before.read() > read) {
                return before;
            }
            return new Known(
                    entry, before != null && before.entry().equals(entry) ? before.app() : entry.app(name), read);
        });
    }
}
