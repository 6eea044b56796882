package io.rollcall.feature.presence;

import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.bitmap.Payload;
import io.rollcall.engine.bitmap.SetSource;
import io.rollcall.engine.ingest.Recorder;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Address;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.time.Moment;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Who is online. Nothing sweeps the silent away: the bitmaps that hold them stop being read, and expire. */
@Singleton
record Presence(
        RedisCalls calls,
        Dictionary dictionary,
        Recorder recorder,
        Bitmaps bitmaps,
        SegmentExecutor segments,
        Clock clock)
        implements SetSource, Erasable {
    private static final Script BEAT = new Script("feature/presence/beat.lua");
    private static final Script LEAVE = new Script("feature/presence/leave.lua");
    private static final Script CHECK = new Script("feature/presence/check.lua");
    private static final Script LIVE = new Script("feature/presence/live.lua");
    private static final Script COUNT = new Script("engine/query/count.lua");

    /** Quarters never move, so the script has no index to check. */
    private static final String NO_INDEX = "";

    /** The event goes first, so that the journal keeps it even when Redis refuses the heartbeat. */
    Uni<Void> beat(App app, UserId user) {
        Event event = new Event(user, new Moment.Exact(clock.instant()), Combination.PLAIN);
        return recorder.record(app, event)
                .chain(() -> dictionary.at(app, user, address -> calls.durably(call(BEAT, app, address))))
                .replaceWithVoid();
    }

    Uni<Void> leave(App app, UserId user) {
        return dictionary
                .at(app, user, address -> calls.durably(call(LEAVE, app, address)))
                .replaceWithVoid();
    }

    Uni<Boolean> online(App app, UserId user) {
        return dictionary
                .at(app, user, address -> calls.send(call(CHECK, app, address)))
                .map(Response::toBoolean);
    }

    /** Blocks. */
    long count(App app) {
        List<Bitmap> quarters = bitmaps(app, List.of());
        return segments.sum(bitmaps.segments(app), 1, segment -> new long[] {count(app, quarters, segment)})[0];
    }

    @Override
    public String kind() {
        return "online";
    }

    @Override
    public List<Bitmap> bitmaps(App app, List<String> names) {
        return calls.await(LIVE.on(Partitions.HOME).arg(app.settings().presenceSeconds())).stream()
                .map(name -> new Bitmap(name.toString()))
                .toList();
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        return position != null && calls.await(call(CHECK, app, position)).toBoolean()
                ? Map.of("online", true)
                : Map.of();
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        if (position != null) {
            calls.awaitDurably(call(LEAVE, app, position));
        }
    }

    private long count(App app, List<Bitmap> quarters, int segment) {
        int partition = Position.partitionOf(segment);
        Call call = COUNT.on(partition)
                .arg(app.prefix(partition))
                .arg(NO_INDEX)
                .arg("")
                .arg("OR")
                .arg(quarters.size())
                .bulk();
        quarters.forEach(quarter -> call.arg(quarter.denseKey(app, segment)));
        long ifAllDense = calls.await(Payload.append(call, Bits.empty())).toLong();
        return ifAllDense >= 0
                ? ifAllDense
                : bitmaps.union(app, quarters, segment).count();
    }

    private static Call call(Script script, App app, Address user) {
        return user.call(script, app).arg(app.settings().presenceSeconds());
    }
}
