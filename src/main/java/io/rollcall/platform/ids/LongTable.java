package io.rollcall.platform.ids;

import java.util.Arrays;

/**
 * A cache from pairs of numbers to numbers, with no object for an entry. It grows to 12 MiB, and then starts anew. It is
 * for one thread at a time.
 */
public final class LongTable {
    public static final long MISSING = -1;

    private static final int FIRST_SLOTS = 1 << 8;
    private static final int MAX_SLOTS = 1 << 19;

    /** Each slot is a key's two halves and its value plus one, so that 0 marks a free one. */
    private long[] slots = new long[3 * FIRST_SLOTS];

    private int size;

    public long get(long high, long low) {
        return slots[find(high, low) + 2] - 1;
    }

    /** Sets a value that is not negative, and says whether the key is new. */
    public boolean put(long high, long low, long value) {
        int at = find(high, low);
        boolean fresh = slots[at + 2] == 0;
        slots[at] = high;
        slots[at + 1] = low;
        slots[at + 2] = value + 1;
        if (fresh && ++size > slots.length / 4) {
            makeRoom();
        }
        return fresh;
    }

    private void makeRoom() {
        long[] full = slots;
        size = 0;
        if (full.length == 3 * MAX_SLOTS) {
            Arrays.fill(full, 0);
            return;
        }
        slots = new long[full.length * 2];
        for (int at = 0; at < full.length; at += 3) {
            if (full[at + 2] != 0) {
                put(full[at], full[at + 1], full[at + 2] - 1);
            }
        }
    }

    private int find(long high, long low) {
        long hash = (high * 0x9E3779B97F4A7C15L + low) * 0xBF58476D1CE4E5B9L;
        int mask = slots.length / 3 - 1;
        for (int slot = (int) (((hash ^ (hash >>> 32)) * 0x94D049BB133111EBL) >>> 40) & mask;
                ;
                slot = (slot + 1) & mask) {
            int at = 3 * slot;
            if (slots[at + 2] == 0 || (slots[at] == high && slots[at + 1] == low)) {
                return at;
            }
        }
    }
}
