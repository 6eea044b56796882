package io.rollcall.engine.sample.sketch;

import io.rollcall.platform.ids.UserId;

/**
 * A user's hash, and the <i>pair</i> in which the sample holds it: a {@code long} that is never negative, of the hash's
 * upper 45 bits, 17 bits that number a combination, and a flag. So pairs sort by user. Hashes are stored, and must not
 * change.
 */
public final class UserHash {
    /** The log in Redis has this pair. Of two pairs that differ only in this, a union keeps the greater. */
    public static final long SHARED = 1;

    /** The bits of a pair that are not the user's. */
    public static final int LOW_BITS = 18;

    private static final long LOW = (1L << LOW_BITS) - 1;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private UserHash() {}

    public static long of(UserId user) {
        if (user instanceof UserId.Numeric id) {
            return of(id.value());
        }
        if (user instanceof UserId.Anonymous visitor) {
            return of(~of(visitor.id()));
        }
        String text = user.text();
        long state = ~text.length() * GOLDEN_RATIO;
        for (int i = 0; i < text.length(); i++) {
            state = (state ^ text.charAt(i)) * GOLDEN_RATIO;
            state ^= state >>> 32;
        }
        return of(state);
    }

    /** 61 bits of SplitMix64's output at this index, which spreads ids that follow one another as well as any. */
    public static long of(long id) {
        long bits = (id + 1) * GOLDEN_RATIO;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return (bits ^ (bits >>> 31)) >>> 3 << 2;
    }

    /** The pair with another combination. Given a hash, it makes one that is not shared. */
    public static long pair(long pair, int combination) {
        return user(pair) | (long) combination << 1 | (pair & SHARED);
    }

    public static long user(long pair) {
        return pair & ~LOW;
    }

    public static int combination(long pair) {
        return (int) (pair & LOW) >>> 1;
    }

    public static boolean isShared(long pair) {
        return (pair & SHARED) != 0;
    }
}
