package io.rollcall.feature.access;

import io.quarkus.logging.Log;
import io.rollcall.feature.access.StoredLists.Head;
import io.rollcall.feature.access.ip.PackedRanges;
import io.rollcall.feature.access.lists.Entry;
import io.rollcall.feature.access.lists.Feed;
import io.rollcall.feature.access.lists.Lists;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.NotFound;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Puts changes that Redis has lost back from this instance's copy: additions and removals alike. An entry that someone
 * has changed since the loss stays as it is. Several instances may do this, in any order, and the newest copy wins.
 */
@Singleton
record ListRepairs(StoredLists stored, Apps apps, Event<Repaired> repaired) {
    /** The entries that a repair added to an app's lists, and those that it replaced or removed. */
    record Repaired(App app, List<Entry> added, List<Entry> removed) {}

    /** Blocks, and does nothing unless Redis lacks something. The copy must not change meanwhile. */
    void repair(App app, Lists copy, Head head) {
        if (!stored.lacks(app, head) || deleted(app)) {
            return;
        }
        stored.beginRepair(app, head);
        Map<String, String> found = new HashMap<>();
        stored.forEach(app, found::put);
        Repaired done = new Repaired(app, new ArrayList<>(), new ArrayList<>());
        try {
            for (Entry entry : copy.entries()) {
                if (!entry.value().equals(found.remove(entry.field())) && staged(app, entry)) {
                    putBack(entry.field(), Optional.of(entry), head, done);
                }
            }
            found.keySet().forEach(field -> putBack(field, Optional.empty(), head, done));
            stored.hasAgain(app, head);
        } finally {
            // On another thread, since those who listen read the copy again.
            var unused = repaired.fireAsync(done);
        }
        Log.warnf(
                "Redis had lost changes to the lists of app %s. They are back, from this instance's copy", app.name());
    }

    private void putBack(String field, Optional<Entry> wanted, Head head, Repaired done) {
        stored.update(
                done.app(),
                field,
                now -> {
                    if (stored.changedSince(done.app(), field, head)) {
                        return now;
                    }
                    wanted.ifPresent(done.added()::add);
                    now.ifPresent(done.removed()::add);
                    return wanted;
                },
                head);
    }

    /** False for a feed whose ranges the copy never got. */
    private boolean staged(App app, Entry entry) {
        if (!(entry instanceof Feed feed)) {
            return true;
        }
        PackedRanges ranges = feed.ranges();
        if (ranges != null) {
            stored.stage(app, feed, ranges);
        }
        return ranges != null;
    }

    /** The keys of a deleted app go on purpose, perhaps before this instance has heard of it. */
    private boolean deleted(App app) {
        try {
            return !apps.get(app.name()).incarnation().equals(app.incarnation());
        } catch (NotFound e) {
            return true;
        }
    }
}
