package io.rollcall.feature.access;

import static io.rollcall.platform.errors.Refusal.quote;
import static java.util.stream.Collectors.toSet;

import io.quarkus.logging.Log;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.rollcall.feature.access.StoredLists.Head;
import io.rollcall.feature.access.lists.Feed;
import io.rollcall.feature.access.lists.Lists;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.InstanceSettings;
import io.rollcall.platform.app.Upkeep;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.redis.Topology;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.File;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a {@link ListCache} for each app, by its incarnation, and keeps them fresh. */
@Singleton
final class ListCaches {
    private static final Duration LOOK_ANYWAY = Duration.ofMinutes(1);

    /** What was so when every copy was last found to be fresh. While it stays so, no app needs to be asked. */
    private record Seen(String lastChange, String revision, int apps, long disruptions) {}

    private final Apps apps;
    private final StoredLists stored;
    private final ListRepairs repairs;
    private final AccessSettings settings;
    private final Clock clock;
    private final Topology topology;
    private final Path directory;
    private final Map<String, ListCache> caches = new ConcurrentHashMap<>();
    private final Map<String, CompletableFuture<Lists>> firstReads = new ConcurrentHashMap<>();

    private final Upkeep thread = new Upkeep("lists", 1);

    private @Nullable Seen seen;
    private long seenAt;

    ListCaches(
            Apps apps,
            StoredLists stored,
            ListRepairs repairs,
            AccessSettings settings,
            InstanceSettings instance,
            Topology topology,
            Clock clock) {
        this.topology = topology;
        this.apps = apps;
        this.stored = stored;
        this.repairs = repairs;
        this.settings = settings;
        this.clock = clock;
        this.directory = instance.dataDir().resolve("lists");
    }

    void start(@Observes StartupEvent event) {
        apps.all().forEach(app -> of(app).open());
        Stream.ofNullable(directory.toFile().listFiles(file -> !caches.containsKey(file.getName())))
                .flatMap(Stream::of)
                .map(File::toPath)
                .forEach(ofDeletedApp -> new SavedLists(ofDeletedApp).delete());
        thread.every(settings.refresh().toMillis(), this::refreshAll);
    }

    void stop(@Observes ShutdownEvent event) {
        thread.shutdown();
        caches.values().forEach(ListCache::save);
    }

    /** An app's lists, with no call to Redis unless this instance has yet to read them. */
    Uni<Lists> find(String name) {
        Lists lists = apps.cached(name).map(app -> of(app).lists()).orElse(null);
        return lists != null ? Uni.createFrom().item(lists) : apps.recent(name).chain(this::firstRead);
    }

    /** An app's lists with every change so far. Blocks. */
    Lists refresh(App app, Feed... atHand) {
        Lists lists = of(app).refresh(List.of(atHand));
        // After a restart with Redis down, the copy is found through its app.
        apps.save();
        return lists;
    }

    ListCache of(App app) {
        ListCache copy = caches.get(app.incarnation());
        return copy != null
                ? copy
                : caches.computeIfAbsent(
                        app.incarnation(),
                        key -> new ListCache(app, stored, repairs, new SavedLists(directory.resolve(key)), clock));
    }

    long bytes() {
        return caches.values().stream()
                .map(ListCache::lists)
                .filter(Objects::nonNull)
                .mapToLong(Lists::bytes)
                .sum();
    }

    /** Refuses entries that every instance's heap would have no room for. */
    void checkRoom(long moreBytes) {
        long used = bytes();
        long limit = settings.memory().asLongValue();
        if (moreBytes > 0 && used + moreBytes > limit) {
            throw new TooLarge(("the lists take %d bytes of memory, and %d more would pass the limit of %d; remove some"
                            + " rules or feeds, or raise rollcall.access.memory and the heap on every instance")
                    .formatted(used, moreBytes, limit));
        }
    }

    /** All the checks that wait for one app share one read. */
    private Uni<Lists> firstRead(App app) {
        CompletableFuture<Lists> read = firstReads.computeIfAbsent(
                app.incarnation(), key -> CompletableFuture.supplyAsync(() -> refresh(app), thread));
        return Uni.createFrom()
                .completionStage(read.whenComplete((lists, failure) -> firstReads.remove(app.incarnation(), read))
                        .copy())
                .onFailure(RedisDown.class)
                .transform(down -> new Unavailable(
                        "this instance has no copy of the lists of app %s, and cannot reach Redis for one; ask another"
                                .formatted(quote(app.name())),
                        down));
    }

    private void refreshAll() {
        discardDeleted();
        caches.values().forEach(ListCache::saveIfDue);
        String revision = apps.revision();
        List<App> all = apps.all();
        long disruptions = topology.disruptions();
        Seen now = new Seen(stored.lastChange(), revision, all.size(), disruptions);
        if (now.equals(seen) && System.nanoTime() - seenAt < LOOK_ANYWAY.toNanos()) {
            return;
        }
        seen = null;
        boolean fresh = true;
        List<Head> heads = stored.heads(all);
        for (int i = 0; i < all.size(); i++) {
            if (!of(all.get(i)).isAt(heads.get(i))) {
                fresh = false;
                catchUp(all.get(i));
            }
        }
        seen = fresh ? now : null;
        seenAt = System.nanoTime();
    }

    private void catchUp(App app) {
        try {
            refresh(app);
        } catch (RedisDown e) {
            throw e;
        } catch (RuntimeException e) {
            Log.errorf(e, "Cannot refresh the lists of app %s", app.name());
        }
    }

    private void discardDeleted() {
        // In this order, since an app is known before its copy is made.
        Map<String, ListCache> held = Map.copyOf(caches);
        Set<String> live = apps.all().stream().map(App::incarnation).collect(toSet());
        held.forEach((incarnation, copy) -> {
            if (!live.contains(incarnation)) {
                caches.remove(incarnation);
                copy.discard();
            }
        });
    }
}
