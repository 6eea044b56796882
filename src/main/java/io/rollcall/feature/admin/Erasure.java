package io.rollcall.feature.admin;

import io.quarkus.arc.All;
import io.rollcall.engine.archive.DayUpgrade;
import io.rollcall.engine.deletion.Tombstones;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.ids.Bans;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Shows all that an app stores about one user, or removes it. */
@Singleton
final class Erasure {
    private final Tombstones tombstones;
    private final Dictionary dictionary;
    private final DayUpgrade upgrade;
    private final Revisions revisions;
    private final Bans bans;
    private final List<Erasable> holders;

    Erasure(
            Tombstones tombstones,
            Dictionary dictionary,
            DayUpgrade upgrade,
            Revisions revisions,
            Bans bans,
            @All List<Erasable> holders) {
        this.upgrade = upgrade;
        this.revisions = revisions;
        this.tombstones = tombstones;
        this.dictionary = dictionary;
        this.bans = bans;
        this.holders = holders;
    }

    /** Blocks. Of what the user has none, nothing is said. */
    Map<String, Object> describe(App app, UserId user) {
        Position position = position(app, user);
        Map<String, Object> held = new TreeMap<>();
        holders.forEach(holder -> held.putAll(holder.describe(app, user, position)));
        held.values().removeIf(Erasure::isNothing);
        held.put("user", user.text());
        return held;
    }

    /**
     * Blocks, and says whether the user had a ban. The id goes last: until then it leads to the user's bits, so an erasure
     * that failed can be repeated.
     */
    boolean erase(App app, UserId user, boolean keepBan) {
        tombstones.forUser(app, user, position(app, user));
        return remove(app, user, keepBan);
    }

    /** The same for a user whose erasure has its tombstone already. */
    boolean remove(App app, UserId user, boolean keepBan) {
        upgrade.finish(app);
        try {
            // Until the tombstone was left, an event on its way could still give the user a position.
            Position position = position(app, user);
            holders.forEach(holder -> holder.erase(app, user, position));
            if (position != null) {
                dictionary.forget(app, user, position).await().indefinitely();
            }
            return keepBan ? bans.keep(app, user) : bans.lift(app, user);
        } finally {
            // Instances that remember the user's position or events must forget them.
            revisions.advance();
        }
    }

    static boolean isNothing(Object member) {
        return member instanceof Map<?, ?> map ? map.isEmpty() : member instanceof Collection<?> all && all.isEmpty();
    }

    private @Nullable Position position(App app, UserId user) {
        return dictionary.find(app, user).await().indefinitely().orElse(null);
    }
}
