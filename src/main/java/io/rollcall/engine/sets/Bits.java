package io.rollcall.engine.sets;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An immutable set of offsets in one segment.
 *
 * <p>A large one is plain words in Redis's bit order, so that it is read with one copy and combined by loops that the
 * compiler vectorises. Roaring would turn a day with under one user in sixteen into arrays, and intersect those an
 * element at a time.
 */
public sealed interface Bits permits Sparse, Dense {
    static Bits empty() {
        return Sparse.EMPTY;
    }

    /** Every offset that a segment has. */
    static Bits everyone() {
        return Dense.EVERYONE;
    }

    /** The set of some offsets, in any order and with repeats. */
    static Bits of(int... offsets) {
        // Setting bits is far quicker than sorting, unless they are few and far apart.
        boolean close = offsets.length > 16 && offsets.length * 512L > Dense.highest(offsets);
        return close || offsets.length > Sparse.MAX ? Dense.of(offsets) : Sparse.of(offsets);
    }

    /** Reads a Redis bitmap: offset 0 is the highest bit of the first byte. */
    static Bits fromRedis(byte[] bitmap) {
        return fromRedis(ByteBuffer.wrap(bitmap));
    }

    static Bits fromRedis(ByteBuffer bitmap) {
        int whole = bitmap.remaining() / Long.BYTES;
        long[] words = new long[(bitmap.remaining() + Long.BYTES - 1) / Long.BYTES];
        bitmap.asLongBuffer().get(words, 0, whole);
        for (int at = whole * Long.BYTES; at < bitmap.remaining(); at++) {
            words[whole] |=
                    (bitmap.get(bitmap.position() + at) & 0xFFL) << (Long.SIZE - Byte.SIZE * (at % Long.BYTES + 1));
        }
        return new Dense(words);
    }

    /** The Redis bitmap of this set, in {@code length} bytes: a multiple of 8 that reaches {@link #last}. */
    default byte[] toRedis(int length) {
        long[] words = Dense.of(this).words;
        byte[] bitmap = new byte[length];
        ByteBuffer.wrap(bitmap).asLongBuffer().put(words, 0, Math.min(words.length, length / Long.BYTES));
        return bitmap;
    }

    int count();

    boolean contains(int offset);

    /** The highest offset, or -1. */
    int last();

    /** The offsets in rising order. */
    IntStream stream();

    /** The same as an array. */
    int[] toArray();

    /** The heap that its members take. */
    default int bytes() {
        return this instanceof Dense dense ? dense.words.length * Long.BYTES : count() * Integer.BYTES;
    }

    default boolean isEmpty() {
        return last() < 0;
    }

    default Bits and(Bits other) {
        if (this instanceof Sparse few) {
            return few.where(other, true);
        }
        return other instanceof Dense dense ? Dense.and((Dense) this, dense) : other.and(this);
    }

    /** The size of {@link #and}, with nothing allocated for large sets. */
    default int andCount(Bits other) {
        return this instanceof Dense a && other instanceof Dense b
                ? Dense.andCount(a, b)
                : and(other).count();
    }

    /** {@link #andCount} with each of some sets. */
    default int[] andCounts(List<Bits> others) {
        int[] counts = new int[others.size()];
        for (int i = 0; i < counts.length; ) {
            if (i + 4 <= counts.length
                    && this instanceof Dense own
                    && others.get(i) instanceof Dense a
                    && others.get(i + 1) instanceof Dense b
                    && others.get(i + 2) instanceof Dense c
                    && others.get(i + 3) instanceof Dense d) {
                System.arraycopy(own.andCounts(a.words, b.words, c.words, d.words), 0, counts, i, 4);
                i += 4;
            } else {
                counts[i] = andCount(others.get(i));
                i++;
            }
        }
        return counts;
    }

    default Bits minus(Bits other) {
        if (other.isEmpty()) {
            return this;
        }
        return this instanceof Sparse few ? few.where(other, false) : Dense.minus((Dense) this, Dense.of(other));
    }

    default Bits or(Bits other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        return new Union().add(this).add(other).bits();
    }

    default Bits xor(Bits other) {
        return this instanceof Sparse && other instanceof Sparse
                ? minus(other).or(other.minus(this))
                : Dense.xor(Dense.of(this), Dense.of(other));
    }
}
