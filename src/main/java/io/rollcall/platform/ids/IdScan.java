package io.rollcall.platform.ids;

import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.BitSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/**
 * Reads a dictionary from end to end. Its buckets split meanwhile, but a split only moves ids to a new last bucket. So a
 * walk upwards meets each id, some twice. Every method blocks.
 */
@Singleton
public record IdScan(RedisCalls calls, Dictionary dictionary) {
    private static final Script BUCKETS = new Script("platform/ids/buckets.lua");
    private static final int BUCKETS_AT_ONCE = 32;
    private static final int IDS_AT_ONCE = 4096;
    /** Looking one id up reads a bucket, which has about so many. */
    private static final int IDS_A_BUCKET = 40;

    /** How many positions the dictionary of a segment has given out. */
    public int count(App app, int segment) {
        return calls.await(page(app, segment, 0, 0)).get(0).toInteger();
    }

    /** Gives each packed id of that dictionary, with its place in the order of their arrival. */
    public void each(App app, int segment, ObjIntConsumer<byte[]> reader) {
        for (CompletableFuture<Response> next = request(app, segment, 0); next != null; ) {
            Response page = Uni.createFrom().completionStage(next).await().indefinitely();
            int bucket = page.get(1).toInteger();
            next = bucket == 0 ? null : request(app, segment, bucket);
            page.stream().skip(2).forEach(entries -> {
                for (int i = 0; i < entries.size(); i += 2) {
                    reader.accept(entries.get(i).toBytes(), entries.get(i + 1).toInteger());
                }
            });
        }
    }

    /** Gives the id at each of some offsets of a segment, once. Only direct ids come in order. It may empty the set. */
    public void identify(App app, int segment, BitSet offsets, Consumer<UserId> users) {
        int wanted = offsets.cardinality();
        if (Position.isDirect(segment) || wanted < IDS_A_BUCKET || wanted < count(app, segment) / IDS_A_BUCKET) {
            for (int from = 0; from < offsets.length(); from += IDS_AT_ONCE) {
                int start = from;
                int[] some = offsets.get(from, from + IDS_AT_ONCE).stream()
                        .map(offset -> start + offset)
                        .toArray();
                dictionary.identify(app, segment, some).forEach(users);
            }
            return;
        }
        int first = Math.max(0, (segment - Position.FIRST_HASHED_SEGMENT) / Partitions.COUNT) * Position.SEGMENT_BITS;
        each(app, segment, (packed, place) -> {
            if (place >= first && offsets.get(place - first)) {
                offsets.clear(place - first);
                users.accept(PackedIds.unpack(packed));
            }
        });
    }

    private CompletableFuture<Response> request(App app, int segment, int firstBucket) {
        return calls.submit(page(app, segment, firstBucket, BUCKETS_AT_ONCE))
                .toCompletionStage()
                .toCompletableFuture();
    }

    private static Call page(App app, int segment, int firstBucket, int buckets) {
        return BUCKETS.on(Position.partitionOf(segment))
                .arg(Dictionary.prefix(app, segment))
                .arg(firstBucket)
                .arg(buckets)
                .bulk();
    }
}
