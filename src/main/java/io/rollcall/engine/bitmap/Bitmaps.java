package io.rollcall.engine.bitmap;

import io.quarkus.redis.datasource.ReactiveRedisDataSource;
import io.quarkus.redis.datasource.bitmap.ReactiveBitMapCommands;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * Reads and writes any {@link Bitmap}. Methods that return no {@link Uni} block. Writes do not wait for a replica:
 * follow them with {@link RedisCalls#replicated}.
 */
@Singleton
public final class Bitmaps {
    private static final Script PEEK = new Script("engine/bitmap/peek.lua");
    private static final Script ERASE = Script.irreplaceable("engine/bitmap/erase-members.lua");
    private static final Script MERGE = Script.irreplaceable("engine/bitmap/merge.lua");
    private static final int PEEKED_AT_ONCE = 128;
    private static final int FETCHED_AT_ONCE = 8;

    private final RedisCalls calls;
    private final ReactiveBitMapCommands<String> bitmap;

    Bitmaps(RedisCalls calls, ReactiveRedisDataSource redis) {
        this.calls = calls;
        bitmap = redis.bitmap();
    }

    /** The segments in which any of an app's bitmaps has had a member, in rising order. */
    public List<Integer> segments(App app) {
        return calls.awaitEverywhere(Command.SUNION, partition -> List.of(app.key(partition, "segments")))
                .flatMap(Response::stream)
                .map(Response::toInteger)
                .sorted()
                .toList();
    }

    // The set is asked first: if the segment turns dense in between, the bitmap has it all.
    public Uni<Long> count(App app, Bitmap of, int segment) {
        return Uni.combine()
                .all()
                .unis(
                        calls.send(Call.of(Command.SCARD, of.sparseKey(app, segment))),
                        bitmap.bitcount(of.denseKey(app, segment)))
                .with((few, many) -> Math.max(few.toLong(), many));
    }

    public long count(App app, Bitmap of) {
        List<Uni<Long>> counts =
                segments(app).stream().map(segment -> count(app, of, segment)).toList();
        return counts.isEmpty()
                ? 0
                : Uni.join().all(counts).usingConcurrencyOf(4).andFailFast().await().indefinitely().stream()
                        .mapToLong(Long::longValue)
                        .sum();
    }

    /** Adds a user, or removes them even at {@code maxmemory}. */
    public Uni<Void> set(App app, Bitmap of, Position user, boolean member) {
        return member
                ? merge(app, of, user.segment(), Bits.of(user.offset()))
                : calls.send(ERASE.on(user.partition())
                                .arg(app.prefix(user.partition()))
                                .arg(user.segment())
                                .arg(user.offset())
                                .arg(of.name()))
                        .replaceWithVoid();
    }

    public Uni<Void> merge(App app, Bitmap into, int segment, Bits bits) {
        return bits.isEmpty()
                ? Uni.createFrom().voidItem()
                : calls.send(Payload.append(call(MERGE, app, into, segment), bits))
                        .replaceWithVoid();
    }

    public void delete(App app, Bitmap of) {
        calls.awaitAll(segments(app).stream()
                .map(segment -> Call.of(Command.UNLINK, of.denseKey(app, segment))
                        .arg(of.sparseKey(app, segment))
                        .irreplaceable())
                .toList());
    }

    public Bits union(App app, List<Bitmap> all, int segment) {
        Union union = new Union();
        read(app, all, segment, (bits, index) -> union.add(bits));
        return union.bits();
    }

    /** Gives one segment of each bitmap, with its index, in their order and with only a few in memory at a time. */
    public void read(App app, List<Bitmap> all, int segment, ObjIntConsumer<Bits> reader) {
        for (int done = 0; done < all.size(); ) {
            Call peek = PEEK.on(Position.partitionOf(segment)).bulk();
            all.subList(done, Math.min(all.size(), done + PEEKED_AT_ONCE))
                    .forEach(next -> peek.arg(next.denseKey(app, segment)));
            List<Response> peeked = calls.await(peek).stream().toList();
            for (int from = 0; from < peeked.size(); from += FETCHED_AT_ONCE) {
                List<Response> some = peeked.subList(from, Math.min(peeked.size(), from + FETCHED_AT_ONCE));
                for (Bits bits : fetch(app, all.subList(done, done + some.size()), segment, some)) {
                    reader.accept(bits, done++);
                }
            }
        }
    }

    private List<Bits> fetch(App app, List<Bitmap> some, int segment, List<Response> peeked) {
        List<Call> gets = new ArrayList<>();
        for (int i = 0; i < some.size(); i++) {
            if (peeked.get(i) == null) {
                gets.add(
                        Call.of(Command.GET, some.get(i).denseKey(app, segment)).bulk());
            }
        }
        var dense = (gets.isEmpty() ? List.<Response>of() : calls.awaitAll(gets)).iterator();
        List<Bits> read = new ArrayList<>();
        for (Response members : peeked) {
            if (members == null) {
                Response bytes = dense.next();
                read.add(bytes == null ? Bits.empty() : Bits.fromRedis(bytes.toBytes()));
            } else {
                read.add(offsets(members.toString()));
            }
        }
        return read;
    }

    /** Reads offsets that a script has listed with blanks between them. */
    public static Bits offsets(String listed) {
        return listed.isEmpty()
                ? Bits.empty()
                : Bits.of(Arrays.stream(listed.split(" "))
                        .mapToInt(Integer::parseInt)
                        .toArray());
    }

    private static Call call(Script script, App app, Bitmap of, int segment) {
        int partition = Position.partitionOf(segment);
        return script.on(partition).arg(app.prefix(partition)).arg(of.name()).arg(segment);
    }
}
