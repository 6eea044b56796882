package io.rollcall.feature.access;

import io.quarkus.logging.Log;
import io.quarkus.scheduler.Scheduled;
import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.bitmap.SetSource;
import io.rollcall.feature.access.lists.Entry;
import io.rollcall.feature.access.lists.ListName;
import io.rollcall.feature.access.lists.Lists;
import io.rollcall.feature.access.lists.Rule;
import io.rollcall.feature.access.lists.UserBlock;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.ids.Bans;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.RedisDown;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds, removes and expires rules. Methods that return no {@link Uni} block, and this instance's copy has the change when they return. */
@Singleton
record Rules(Apps apps, StoredLists stored, ListCaches caches, ListedUsers listedUsers, Clock clock)
        implements SetSource, Erasable, Bans {
    /** Refuses all the rules unless there is room for all. Of two for one subject, the later stays. */
    void put(App app, ListName list, List<Rule> rules) {
        Map<String, Rule> byField = new LinkedHashMap<>();
        rules.forEach(rule -> byField.put(rule.field(), rule));
        Lists held = caches.refresh(app);
        caches.checkRoom(byField.values().stream()
                .mapToLong(rule -> rule.bytes()
                        - Optional.ofNullable(held.get(rule.field()))
                                .map(Entry::bytes)
                                .orElse(0L))
                .sum());
        List<UserId> users = new ArrayList<>();
        for (Rule rule : byField.values()) {
            stored.update(app, rule.field(), any -> Optional.of(rule));
            String user = rule.user();
            if (user != null) {
                users.add(UserId.parse(user));
            }
        }
        settle(app, list, users);
    }

    /** Removes whatever rule has the same subject, and says whether one was in force. */
    boolean remove(App app, Rule subject) {
        Lists before = caches.refresh(app);
        String user = subject.user();
        boolean held = user != null
                ? before.holds(subject.list(), UserId.parse(user))
                : before.get(subject.field()) instanceof Rule rule && rule.holds(clock);
        stored.update(app, subject.field(), any -> Optional.empty());
        settle(app, subject.list(), user == null ? List.of() : List.of(UserId.parse(user)));
        return held;
    }

    /** Once a user's own rule is set or removed, an earlier bitmap has no more say about them. */
    private void settle(App app, ListName list, List<UserId> changed) {
        for (UserId user : changed) {
            if (user instanceof UserId.Numeric id) {
                stored.update(
                        app,
                        UserBlock.field(list, id.value()),
                        before -> before.flatMap(block -> ((UserBlock) block).without(id.value())));
            }
        }
        listedUsers.alignAll(app, list, changed);
    }

    @Scheduled(every = "1m", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void removeExpired() {
        try {
            for (App app : apps.all()) {
                Lists lists = caches.of(app).lists();
                if (lists != null) {
                    removeExpired(app, lists);
                }
            }
        } catch (RedisDown e) {
            Log.debug("Leaving expired rules for later", e);
        }
    }

    private void removeExpired(App app, Lists lists) {
        for (Entry entry : lists.entries()) {
            if (entry instanceof Rule rule && !rule.holds(clock)) {
                // The bit goes first: while the rule is there, a sweep that failed halfway is taken up again.
                String user = rule.user();
                if (user != null) {
                    listedUsers.align(app, rule.list(), UserId.parse(user));
                }
                stored.update(app, rule.field(), now -> now.filter(renewed -> !renewed.equals(rule)));
            }
        }
    }

    @Override
    public Uni<Boolean> isBanned(App app, UserId user) {
        return caches.find(app.name()).map(lists -> !lists.check(null, user).allowed());
    }

    @Override
    public String kind() {
        return "list";
    }

    @Override
    public List<Bitmap> bitmaps(App app, List<String> names) {
        ListName list = ListName.parse(names.get(0));
        removeExpired(app, caches.refresh(app));
        return List.of(ListedUsers.bitmap(list));
    }

    @Override
    public List<Bitmap> known(App app) {
        removeExpired(app, caches.refresh(app));
        return List.of(ListedUsers.bitmap(ListName.WHITELIST), ListedUsers.bitmap(ListName.BLACKLIST));
    }

    @Override
    public boolean goesByText() {
        return true;
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        Lists lists = caches.refresh(app);
        return Map.of(
                "rules",
                Stream.of(ListName.values())
                        .flatMap(list -> Stream.ofNullable(lists.rule(list, user)))
                        .toList());
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        forget(app, ListName.WHITELIST, user);
        // The ban itself goes by lift. If it stays, it gets a new position, since this one is given up.
        if (position != null) {
            listedUsers.clear(app, ListName.BLACKLIST, position);
        }
    }

    @Override
    public long bytes() {
        return caches.bytes();
    }

    @Override
    public boolean lift(App app, UserId user) {
        return forget(app, ListName.BLACKLIST, user);
    }

    @Override
    public boolean keep(App app, UserId user) {
        boolean banned = caches.refresh(app).holds(ListName.BLACKLIST, user);
        if (banned) {
            listedUsers.align(app, ListName.BLACKLIST, user);
        } else {
            // A rule that has run out may still be stored.
            lift(app, user);
        }
        return banned;
    }

    /** Removes a user's rule and every trace of it, and says whether it was in force. */
    private boolean forget(App app, ListName list, UserId user) {
        if (user instanceof UserId.Anonymous) {
            return false;
        }
        Rule subject = Rule.of(list, user.text());
        boolean held = remove(app, subject);
        stored.forget(app, subject.field());
        caches.refresh(app);
        caches.of(app).save();
        return held;
    }
}
