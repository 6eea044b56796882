package io.rollcall.engine.sets;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A few offsets, in rising order. */
final class Sparse implements Bits {
    static final int MAX = 1024;
    static final Sparse EMPTY = new Sparse(new int[0]);

    final int[] offsets;

    private Sparse(int[] offsets) {
        this.offsets = offsets;
    }

    static Sparse of(int[] given) {
        int[] sorted = given.clone();
        Arrays.sort(sorted);
        int kept = 0;
        for (int offset : sorted) {
            if (kept == 0 || sorted[kept - 1] != offset) {
                sorted[kept++] = offset;
            }
        }
        return new Sparse(Arrays.copyOf(sorted, kept));
    }

    /** The offsets that another set holds, or those that it lacks. */
    Sparse where(Bits other, boolean held) {
        int[] kept = new int[offsets.length];
        int size = 0;
        for (int offset : offsets) {
            if (other.contains(offset) == held) {
                kept[size++] = offset;
            }
        }
        return new Sparse(Arrays.copyOf(kept, size));
    }

    @Override
    public int count() {
        return offsets.length;
    }

    @Override
    public boolean contains(int offset) {
        return Arrays.binarySearch(offsets, offset) >= 0;
    }

    @Override
    public int last() {
        return offsets.length == 0 ? -1 : offsets[offsets.length - 1];
    }

    @Override
    public IntStream stream() {
        return Arrays.stream(offsets);
    }

    @Override
    public int[] toArray() {
        return offsets.clone();
    }
}
