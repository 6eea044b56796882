package io.rollcall.engine.sets;

import java.util.Arrays;

/** The union of many sets and single offsets, gathered in place. */
public final class Union {
    private static final int[] NO_OFFSETS = {};
    private static final long[] NO_WORDS = {};

    /** Offsets as they came, until there are enough for words. */
    private int[] listed = NO_OFFSETS;

    private int size;
    private long[] words = NO_WORDS;

    /** How many of the words may be changed: none while a {@link Dense} has them too. */
    private int writable;

    public void add(int offset) {
        if (offset >> 6 < writable) {
            words[offset >> 6] |= Long.MIN_VALUE >>> offset;
        } else if (size < listed.length) {
            listed[size++] = offset;
        } else if (words.length == 0 && size < Sparse.MAX) {
            listed = Arrays.copyOf(listed, Math.max(8, 2 * size));
            listed[size++] = offset;
        } else {
            // Offsets mostly come in rising order, so some room is added for the next.
            own(Dense.wordsFor(offset < words.length * Long.SIZE ? 0 : offset + Math.min(offset, 1 << 16)));
            words[offset >> 6] |= Long.MIN_VALUE >>> offset;
        }
    }

    public Union add(Bits bits) {
        if (bits instanceof Sparse few) {
            for (int offset : few.offsets) {
                add(offset);
            }
        } else if (words.length == 0) {
            words = ((Dense) bits).words;
        } else {
            long[] more = ((Dense) bits).words;
            long[] target = own(more.length);
            for (int i = 0; i < more.length; i++) {
                target[i] |= more[i];
            }
        }
        return this;
    }

    /** The union so far. Adding more does not change it. */
    public Bits bits() {
        if (words.length == 0) {
            return size == 0 ? Bits.empty() : Bits.of(Arrays.copyOf(listed, size));
        }
        if (size > 0) {
            int[] rest = Arrays.copyOf(listed, size);
            Dense.set(own(Dense.wordsFor(Dense.highest(rest))), rest);
            size = 0;
        }
        writable = 0;
        return new Dense(words);
    }

    /** The heap that it takes. */
    public int bytes() {
        return listed.length * Integer.BYTES + words.length * Long.BYTES;
    }

    private long[] own(int length) {
        if (writable == 0 || words.length < length) {
            words = Arrays.copyOf(words, Math.max(words.length, length));
            writable = words.length;
        }
        return words;
    }
}
