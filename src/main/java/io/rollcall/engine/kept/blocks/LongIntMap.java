package io.rollcall.engine.kept.blocks;

/** A map from hashes to numbers that are not negative, with no object for an entry. */
public final class LongIntMap {
    public static final int MISSING = -1;

    private long[] keys = new long[16];

    /** One more than the value, so that 0 marks a free slot. */
    private int[] values = new int[16];

    private int size;

    public int get(long key) {
        return values[slotOf(key)] - 1;
    }

    public void put(long key, int value) {
        int slot = slotOf(key);
        size += values[slot] == 0 ? 1 : 0;
        keys[slot] = key;
        values[slot] = value + 1;
        if (4 * size > 3 * keys.length) {
            grow();
        }
    }

    public int size() {
        return size;
    }

    /** Spreads a number's bits, as the last step of SplitMix64 does. */
    public static long mix(long value) {
        long mixed = (value ^ value >>> 30) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ mixed >>> 27) * 0x94D049BB133111EBL;
        return mixed ^ mixed >>> 31;
    }

    private int slotOf(long key) {
        int mask = keys.length - 1;
        int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) & mask;
        while (values[slot] != 0 && keys[slot] != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        long[] oldKeys = keys;
        int[] oldValues = values;
        keys = new long[2 * oldKeys.length];
        values = new int[keys.length];
        for (int old = 0; old < oldKeys.length; old++) {
            if (oldValues[old] != 0) {
                int slot = slotOf(oldKeys[old]);
                keys[slot] = oldKeys[old];
                values[slot] = oldValues[old];
            }
        }
    }
}
