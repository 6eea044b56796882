package io.rollcall.platform.ids;

/**
 * A cache from pairs of numbers to numbers, with no object for an entry. A key's hash picks a bucket of eight entries, the
 * newest first. A full bucket doubles the table, up to 12 MiB; from then on it drops its oldest entry. It is for one thread
 * at a time.
 */
public final class LongTable {
    public static final long MISSING = -1;

    /** A key's two halves and its value plus one, so that 0 marks a free place. */
    private static final int ENTRY = 3;

    private static final int BUCKET = 8 * ENTRY;
    private static final int MIN_BUCKETS = 1 << 5;
    private static final int MAX_BUCKETS = 1 << 16;

    private int buckets = MIN_BUCKETS;
    private long[] slots = new long[MIN_BUCKETS * BUCKET];

    public long get(long high, long low) {
        int at = find(bucketOf(high, low), high, low);
        return at < 0 ? MISSING : slots[at + 2] - 1;
    }

    /** Sets a value that is not negative, and says whether the key was missing. */
    public boolean put(long high, long low, long value) {
        int bucket = bucketOf(high, low);
        int at = find(bucket, high, low);
        if (at >= 0) {
            slots[at + 2] = value + 1;
            return false;
        }
        if (slots[bucket + BUCKET - 1] != 0 && buckets < MAX_BUCKETS) {
            grow();
            return put(high, low, value);
        }
        System.arraycopy(slots, bucket, slots, bucket + ENTRY, BUCKET - ENTRY);
        slots[bucket] = high;
        slots[bucket + 1] = low;
        slots[bucket + 2] = value + 1;
        return true;
    }

    private void grow() {
        long[] full = slots;
        buckets *= 2;
        slots = new long[buckets * BUCKET];
        for (int at = full.length - ENTRY; at >= 0; at -= ENTRY) {
            if (full[at + 2] != 0) {
                put(full[at], full[at + 1], full[at + 2] - 1);
            }
        }
    }

    private int bucketOf(long high, long low) {
        long hash = (high * 0x9E3779B97F4A7C15L + low) * 0xBF58476D1CE4E5B9L;
        return ((int) (((hash ^ (hash >>> 32)) * 0x94D049BB133111EBL) >>> 40) & (buckets - 1)) * BUCKET;
    }

    private int find(int bucket, long high, long low) {
        for (int at = bucket; at < bucket + BUCKET && slots[at + 2] != 0; at += ENTRY) {
            if (slots[at] == high && slots[at + 1] == low) {
                return at;
            }
        }
        return -1;
    }
}
