package io.rollcall.feature.access;

import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.bitmap.BitmapUploads;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.feature.access.lists.Entry;
import io.rollcall.feature.access.lists.ListName;
import io.rollcall.feature.access.lists.Lists;
import io.rollcall.feature.access.lists.Rule;
import io.rollcall.feature.access.lists.UserBlock;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.RedisCalls;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.collections4.ListUtils;

/** Keeps each list's users as a bitmap beside their rules, so that queries can use them. All methods block. */
@Singleton
record ListedUsers(ListCaches caches, Dictionary dictionary, Bitmaps bitmaps, BitmapUploads uploads, RedisCalls calls) {
    static Bitmap bitmap(ListName list) {
        return Bitmap.of("lists", list.toString());
    }

    /**
     * Makes a user's bit say what their rules do. The two lie in different partitions, so no script can change both;
     * instead the rules are read again after the bit is written, and the last of any racing changes leaves it right.
     */
    void align(App app, ListName list, UserId user) {
        boolean listed = caches.refresh(app).holds(list, user);
        while (true) {
            write(app, list, user, listed);
            if (caches.refresh(app).holds(list, user) == listed) {
                return;
            }
            listed = !listed;
        }
    }

    /** The same for many users, of whom those that are listed are written together. */
    void alignAll(App app, ListName list, List<UserId> users) {
        Lists before = caches.refresh(app);
        List<UserId> listed =
                users.stream().filter(user -> before.holds(list, user)).toList();
        Set<UserId> right = new HashSet<>();
        if (!listed.isEmpty()) {
            uploads.add(app, bitmap(list), listed);
            Lists after = caches.refresh(app);
            listed.stream().filter(user -> after.holds(list, user)).forEach(right::add);
        }
        users.stream().filter(user -> !right.contains(user)).forEach(user -> align(app, list, user));
    }

    private void write(App app, ListName list, UserId user, boolean listed) {
        Uni<Optional<Position>> position =
                listed ? dictionary.assign(app, user).map(Optional::of) : dictionary.find(app, user);
        position.await().indefinitely().ifPresent(bit -> write(app, list, bit, listed));
    }

    void clear(App app, ListName list, Position bit) {
        write(app, list, bit, false);
    }

    private void write(App app, ListName list, Position bit, boolean listed) {
        bitmaps.set(app, bitmap(list), bit, listed).await().indefinitely();
        calls.awaitReplica(bit.partition());
    }

    /** Redis will have lost the bits together with the entries. */
    void realign(@ObservesAsync ListRepairs.Repaired repaired) {
        App app = repaired.app();
        for (Entry entry : ListUtils.union(repaired.added(), repaired.removed())) {
            if (entry instanceof Rule rule && rule.user() != null) {
                align(app, rule.list(), UserId.parse(rule.user()));
            } else if (entry instanceof UserBlock block) {
                Lists lists = caches.refresh(app);
                if (lists.get(block.field()) instanceof UserBlock now) {
                    addAll(app, now);
                }
                block.ids()
                        .mapToObj(UserId::of)
                        .filter(user -> !lists.holds(block.list(), user))
                        .forEach(user -> align(app, block.list(), user));
            }
        }
    }

    void addAll(App app, UserBlock block) {
        uploads.add(app, bitmap(block.list()), block.ids().mapToObj(UserId::of).toList());
    }
}
