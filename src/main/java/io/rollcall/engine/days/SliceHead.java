package io.rollcall.engine.days;

import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Block;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Stamps;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.ResponseType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a slice consisted of at one moment, as {@code engine/days/heads.lua} tells it.
 *
 * @param layoutStamp that of the segment's index
 * @param only the combination that stands for everyone whom Redis holds, unless the slice has rows and those were asked for
 * @param few those users, if they are a set and no bitmap
 * @param bitmapBytes the length of their bitmap otherwise
 * @param fields the slice's blocks and crowds
 * @param small the block of each field, if they are all blocks and small; else none
 */
public record SliceHead(
        SliceId id,
        int flags,
        String stamp,
        String layoutStamp,
        Optional<ArchivedSlice> archived,
        @Nullable Combination only,
        Bits few,
        int bitmapBytes,
        List<String> fields,
        List<Block> small) {
    private static final char CROWD = 'c';
    private static final int MAX_HELD_BYTES = 12 << 20;

    static SliceHead parse(SliceId id, String layoutStamp, Response reply) {
        Response location = reply.get(2);
        Response only = reply.get(3);
        Response users = reply.get(4);
        boolean dense = users != null && users.type() == ResponseType.NUMBER;
        return new SliceHead(
                id,
                reply.get(0).toInteger(),
                reply.get(1).toString(),
                layoutStamp,
                location == null ? Optional.empty() : Optional.of(ArchivedSlice.parse(location.toString())),
                only == null ? null : Combination.parse(only.toString()),
                users == null || dense ? Bits.empty() : Bitmaps.offsets(users.toString()),
                dense ? users.toInteger() : 0,
                reply.get(5).stream().map(Response::toString).toList(),
                reply.get(6).stream().map(block -> new Block(block.toBytes())).toList());
    }

    /** The field of a new block: {@code t} in the tail or {@code p} once packed, {@link Block#unkept}, a stamp, and its length. */
    static String fieldOf(Block block, boolean packed) {
        return (packed ? "p" : "t") + block.unkept() + Stamps.random() + ":" + block.bytes();
    }

    static boolean isCrowd(String field) {
        return field.charAt(0) == CROWD;
    }

    static boolean isTail(String field) {
        return field.charAt(0) == 't';
    }

    static Combination crowdOf(String field) {
        return Combination.parse(field.substring(1));
    }

    /** A crowd is taken for a whole segment. */
    static int bytesOf(String field) {
        return isCrowd(field)
                ? Position.SEGMENT_BYTES
                : Integer.parseInt(field, field.indexOf(':') + 1, field.length(), 10);
    }

    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    /** The same with only some of its fields, and nothing in the archive. */
    SliceHead inRedis(List<String> some) {
        return new SliceHead(id, flags, stamp, layoutStamp, Optional.empty(), only, few, bitmapBytes, some, List.of());
    }

    /** Whether a reader must take it in parts. Crowds do not count, since they can be held in a byte for each user. */
    boolean isLarge(Wanted wanted) {
        long bytes = wanted.rows() && wanted.archived()
                ? archived.map(ArchivedSlice::tableBytes).orElse(0)
                : 0;
        for (String field : fields) {
            bytes += isCrowd(field) ? 0 : bytesOf(field);
        }
        return bytes > MAX_HELD_BYTES;
    }

    /** About what a reader will have to hold. */
    long bytes(Wanted wanted) {
        return bitmapBytes
                + few.bytes()
                + fields.stream().mapToLong(SliceHead::bytesOf).sum()
                + archived.filter(found -> wanted.archived())
                        .map(found -> wanted.rows() ? found.bytes() : found.usersBytes())
                        .orElse(0);
    }
}
