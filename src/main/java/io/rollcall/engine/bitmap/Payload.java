package io.rollcall.engine.bitmap;

import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.redis.Call;

/** Puts a segment's members at the end of a script's arguments, as {@code payload_from} in bits.lua reads them. */
public final class Payload {
    /** {@code MAX_SPARSE} in bits.lua. */
    private static final int MAX_LISTED = 512;

    private static final int ALWAYS_LISTED = 64;
    private static final int BITS_A_MEMBER = 128;
    private static final int STRING_HEADER = 64;

    private Payload() {}

    /** Whether so many users are stored as a bitmap, by the rule of {@code stays_sparse} in bits.lua. */
    public static boolean isBitmap(Bits bits) {
        int count = bits.count();
        return count > MAX_LISTED || (count > ALWAYS_LISTED && bits.last() <= count * BITS_A_MEMBER);
    }

    public static Call append(Call call, Bits bits) {
        if (isBitmap(bits)) {
            return call.arg("bitmap")
                    .arg(bits.toRedis(sizeFor(bits.last() / Byte.SIZE + 1)))
                    .bulk();
        }
        call.arg(bits.last());
        bits.stream().forEach(call::arg);
        return call.bulk();
    }

    /** {@code size_for} in strings.lua. */
    private static int sizeFor(int bytes) {
        int step = Integer.highestOneBit(bytes + STRING_HEADER - 1) / 4;
        return (bytes + STRING_HEADER + step - 1) / step * step - STRING_HEADER;
    }
}
