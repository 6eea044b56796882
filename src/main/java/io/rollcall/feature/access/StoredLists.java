package io.rollcall.feature.access;

import static io.rollcall.platform.redis.Partitions.HOME;

import io.rollcall.feature.access.ip.PackedRanges;
import io.rollcall.feature.access.lists.Entry;
import io.rollcall.feature.access.lists.Feed;
import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Stamps;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** The lists in Redis: one hash of entries, a short log of its changes, and the feeds' chunks. All methods block. */
@Singleton
record StoredLists(RedisCalls calls) {
    /** The value of a field that has no entry. */
    static final String NONE = "";

    private static final Script WRITE = new Script("feature/access/write.lua");
    private static final Script HEADS = new Script("feature/access/heads.lua");
    private static final Script CHANGES = new Script("feature/access/changes.lua");
    private static final Script FORGET = new Script("feature/access/forget.lua");
    private static final Script LOST = new Script("feature/access/lost.lua");
    private static final Script PUT_BACK = new Script("feature/access/put-back.lua");
    private static final int AT_ONCE = 64;
    private static final Duration UNFINISHED_UPLOAD = Duration.ofHours(1);

    /**
     * Where an app's lists stand. The count shows what the stamp cannot: a restore writes keys with no log.
     *
     * @param stamp that of the last change, then a space and the change's number
     */
    record Head(String stamp, int entries) {
        long number() {
            int space = stamp.indexOf(' ');
            return space < 0 ? 0 : Long.parseLong(stamp.substring(space + 1));
        }
    }

    /** The fields that changed up to a stamp, with their values now. */
    record Changes(String stamp, Map<String, String> values) {}

    /** Replaces a field's entry with a function of it, waits for a replica, and says whether anything changed. */
    boolean update(App app, String field, UnaryOperator<Optional<Entry>> change) {
        return update(app, field, change, null);
    }

    /** The same or, with a copy, as a part of its repair. */
    boolean update(App app, String field, UnaryOperator<Optional<Entry>> change, @Nullable Head copy) {
        while (true) {
            String stored = value(app, field);
            Optional<Entry> before = stored.equals(NONE) ? Optional.empty() : Optional.of(Entry.decode(field, stored));
            Optional<Entry> after = change.apply(before);
            String value = after.map(Entry::value).orElse(NONE);
            if (value.equals(stored) || write(app, field, stored, value, before, after, copy)) {
                calls.awaitReplica(HOME);
                return !value.equals(stored);
            }
        }
    }

    private boolean write(
            App app,
            String field,
            String stored,
            String value,
            Optional<Entry> before,
            Optional<Entry> after,
            @Nullable Head copy) {
        Call write =
                WRITE.on(HOME).arg(key(app)).arg(field).arg(stored).arg(value).arg(Stamps.random());
        for (Optional<Entry> entry : List.of(before, after)) {
            if (entry.orElse(null) instanceof Feed feed) {
                write.arg(chunkPrefix(app, feed)).arg(feed.shape().chunks());
            } else {
                write.arg(NONE).arg(0);
            }
        }
        int outcome =
                calls.await(copy == null ? write : write.arg(copy.number())).toInteger();
        if (outcome < 0) {
            throw new RedisDown("it lost a part of the feed during the upload");
        }
        return outcome > 0;
    }

    /** Leaves no trace of a removed field in the log. */
    void forget(App app, String field) {
        calls.awaitDurably(FORGET.on(HOME).arg(key(app)).arg(field).arg(Stamps.random()));
    }

    String value(App app, String field) {
        return Objects.toString(
                calls.await(Call.of(Command.HGET, key(app) + ":entries").arg(field)), NONE);
    }

    /** The stamp of the last change to any app's lists. The first release leaves it alone, and so does a restore. */
    String lastChange() {
        return Objects.toString(calls.await(Call.of(Command.GET, Partitions.prefix(HOME) + "lists-changed")), NONE);
    }

    List<Head> heads(List<App> apps) {
        List<Head> heads = new ArrayList<>();
        for (List<App> some : ListUtils.partition(apps, AT_ONCE)) {
            Call call = HEADS.on(HOME);
            some.forEach(app -> call.arg(key(app)));
            calls.await(call)
                    .forEach(head -> heads.add(
                            new Head(head.get(0).toString(), head.get(1).toInteger())));
        }
        return heads;
    }

    /** Empty if the log has nothing after this stamp, or does not know it. */
    Optional<Changes> changesAfter(App app, String stamp) {
        Response reply = calls.await(
                CHANGES.on(HOME).arg(key(app)).arg(stamp).arg(AT_ONCE).bulk());
        if (reply == null) {
            return Optional.empty();
        }
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 1; i < reply.size(); i += 2) {
            values.put(reply.get(i).toString(), reply.get(i + 1).toString());
        }
        return Optional.of(new Changes(reply.get(0).toString(), values));
    }

    /** Whether Redis has lost changes that a copy has. One that is merely far behind gets false. */
    boolean lacks(App app, Head copy) {
        return calls.await(LOST.on(HOME).arg(key(app)).arg(copy.stamp()).arg(copy.entries())) != null;
    }

    /** From here on, the repair of any older copy changes nothing. */
    void beginRepair(App app, Head copy) {
        calls.await(Call.of(Command.ZADD, key(app) + ":repairs")
                .arg("GT")
                .arg(copy.number())
                .arg("newest"));
    }

    /** Whether a field was changed later than a copy's last change, other than by a repair: see write.lua. */
    boolean changedSince(App app, String field, Head copy) {
        Response number =
                calls.await(Call.of(Command.ZSCORE, key(app) + ":changes").arg(field));
        return number != null && number.toDouble() > copy.number() && number.toDouble() % 1 == 0;
    }

    /** Notes that Redis has all of a copy's changes again. */
    void hasAgain(App app, Head copy) {
        calls.await(PUT_BACK.on(HOME).arg(key(app)).arg(copy.stamp()));
    }

    void forEach(App app, BiConsumer<String, String> fieldAndValue) {
        calls.scanHash(key(app) + ":entries", fieldAndValue);
    }

    /** Writes a feed's chunks, which expire unless an {@link #update} points to them. */
    void stage(App app, Feed feed, PackedRanges ranges) {
        for (int n = 0; n < feed.shape().chunks(); n++) {
            Call set = Call.of(Command.SET, chunkPrefix(app, feed) + n).arg(ranges.chunk(n));
            // A feed that is put back by two instances must not get its expiry again.
            calls.await(
                    set.arg("NX").arg("EX").arg(UNFINISHED_UPLOAD.toSeconds()).bulk());
        }
    }

    /** Empty if Redis lacks a chunk. */
    Optional<PackedRanges> ranges(App app, Feed feed) {
        return PackedRanges.assemble(feed.shape(), n -> {
            Response chunk =
                    calls.await(Call.of(Command.GET, chunkPrefix(app, feed) + n).bulk());
            return chunk == null ? new byte[0] : chunk.toBytes();
        });
    }

    private static String key(App app) {
        return app.key(HOME, "lists");
    }

    private static String chunkPrefix(App app, Feed feed) {
        return key(app) + ":chunk:" + feed.version() + ":";
    }
}
