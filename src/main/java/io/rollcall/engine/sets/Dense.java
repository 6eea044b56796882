package io.rollcall.engine.sets;

import io.rollcall.platform.ids.Position;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Big-endian words: offset 0 is the sign bit of the first. Words past the end count as zero. */
final class Dense implements Bits {
    static final Dense EVERYONE = new Dense(LongStream.generate(() -> -1)
            .limit(Position.SEGMENT_BITS / Long.SIZE)
            .toArray());

    final long[] words;

    Dense(long[] words) {
        this.words = words;
    }

    static Dense of(Bits bits) {
        return bits instanceof Dense dense ? dense : of(((Sparse) bits).offsets);
    }

    static Dense of(int[] offsets) {
        long[] words = new long[wordsFor(highest(offsets))];
        set(words, offsets);
        return new Dense(words);
    }

    static int highest(int[] offsets) {
        int highest = -1;
        for (int offset : offsets) {
            highest = Math.max(highest, offset);
        }
        return highest;
    }

    static int wordsFor(int lastOffset) {
        return (lastOffset + Long.SIZE) / Long.SIZE;
    }

    static void set(long[] words, int[] offsets) {
        for (int offset : offsets) {
            words[offset >> 6] |= Long.MIN_VALUE >>> offset;
        }
    }

    static Dense and(Dense a, Dense b) {
        long[] other = b.words;
        long[] result = Arrays.copyOf(a.words, Math.min(a.words.length, other.length));
        for (int i = 0; i < result.length; i++) {
            result[i] &= other[i];
        }
        return new Dense(result);
    }

    static int andCount(Dense a, Dense b) {
        return andCount(a.words, b.words, 0);
    }

    /** Four at once: each of its own words is then loaded once, and the native image, which unrolls nothing, loops less. */
    int[] andCounts(long[] a, long[] b, long[] c, long[] d) {
        long[] own = words;
        int shared = Math.min(own.length, Math.min(Math.min(a.length, b.length), Math.min(c.length, d.length)));
        int inA = 0;
        int inB = 0;
        int inC = 0;
        int inD = 0;
        for (int i = 0; i < shared; i++) {
            long word = own[i];
            inA += Long.bitCount(word & a[i]);
            inB += Long.bitCount(word & b[i]);
            inC += Long.bitCount(word & c[i]);
            inD += Long.bitCount(word & d[i]);
        }
        return new int[] {
            inA + andCount(own, a, shared),
            inB + andCount(own, b, shared),
            inC + andCount(own, c, shared),
            inD + andCount(own, d, shared)
        };
    }

    private static int andCount(long[] left, long[] right, int from) {
        int count = 0;
        for (int i = from, end = Math.min(left.length, right.length); i < end; i++) {
            count += Long.bitCount(left[i] & right[i]);
        }
        return count;
    }

    static Dense minus(Dense a, Dense b) {
        long[] other = b.words;
        long[] result = a.words.clone();
        for (int i = 0, end = Math.min(result.length, other.length); i < end; i++) {
            result[i] &= ~other[i];
        }
        return new Dense(result);
    }

    static Dense xor(Dense a, Dense b) {
        long[] other = b.words;
        long[] result = Arrays.copyOf(a.words, Math.max(a.words.length, other.length));
        for (int i = 0; i < other.length; i++) {
            result[i] ^= other[i];
        }
        return new Dense(result);
    }

    @Override
    public int count() {
        int count = 0;
        for (long word : words) {
            count += Long.bitCount(word);
        }
        return count;
    }

    @Override
    public boolean contains(int offset) {
        return offset >> 6 < words.length && words[offset >> 6] << offset < 0;
    }

    @Override
    public int last() {
        for (int i = words.length - 1; i >= 0; i--) {
            if (words[i] != 0) {
                return i * Long.SIZE + Long.SIZE - 1 - Long.numberOfTrailingZeros(words[i]);
            }
        }
        return -1;
    }

    @Override
    public IntStream stream() {
        return IntStream.iterate(next(0), offset -> offset >= 0, offset -> next(offset + 1));
    }

    private int next(int from) {
        for (int i = from >> 6; i < words.length; i++) {
            long word = i == from >> 6 ? words[i] & (-1L >>> from) : words[i];
            if (word != 0) {
                return i * Long.SIZE + Long.numberOfLeadingZeros(word);
            }
        }
        return -1;
    }

    @Override
    public int[] toArray() {
        int[] offsets = new int[count()];
        int size = 0;
        for (int i = 0; i < words.length; i++) {
            for (long word = words[i]; word != 0; word ^= Long.highestOneBit(word)) {
                offsets[size++] = i * Long.SIZE + Long.numberOfLeadingZeros(word);
            }
        }
        return offsets;
    }
}
