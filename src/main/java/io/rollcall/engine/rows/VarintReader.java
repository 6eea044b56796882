package io.rollcall.engine.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads what a {@link VarintWriter} wrote. Damaged bytes may make it fail unchecked. */
public final class VarintReader {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] bytes;
    private int at;

    public VarintReader(byte[] bytes, int at) {
        this.bytes = bytes;
        this.at = at;
    }

    public int position() {
        return at;
    }

    void moveTo(int position) {
        at = position;
    }

    public int integer() {
        return (int) unsigned();
    }

    /**
     * Passes over the pairs that follow, before an index, for as long as their first number is one of some bytes. Returns
     * the sum of their second numbers, each of which must be below 2^28. This is the inner loop of a total, so it has no
     * branch on a number's length, which the processor could not foresee.
     */
    public int skipPairs(boolean[] firsts, int end) {
        int next = at;
        int sum = 0;
        while (next < end && firsts[bytes[next] & 0xFF]) {
            int word = (int) WORD.get(bytes, next + 1);
            int ends = ~word & 0x8080_8080;
            next += (Integer.numberOfTrailingZeros(ends) >> 3) + 2;
            word &= ends ^ (ends - 1);
            sum += (word & 0x7F) | (word >> 1 & 0x3F80) | (word >> 2 & 0x1F_C000) | (word >> 3 & 0xFE0_0000);
        }
        at = next;
        return sum;
    }

    /** The number of some items that follow, each of which takes at least a byte. */
    public int count() {
        int count = integer();
        if (count < 0 || count > bytes.length - at) {
            throw new IllegalArgumentException("more items than bytes");
        }
        return count;
    }

    public long unsigned() {
        long value = bytes[at++];
        if (value >= 0) {
            return value;
        }
        value &= 0x7F;
        for (int shift = 7; ; shift += 7) {
            long next = bytes[at++];
            value |= (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    public long signed() {
        long value = unsigned();
        return value >>> 1 ^ -(value & 1);
    }

    public long fixedLong() {
        long value = 0;
        for (int end = at + Long.BYTES; at < end; at++) {
            value = value << Byte.SIZE | (bytes[at] & 0xFF);
        }
        return value;
    }

    public String ascii() {
        int length = count();
        at += length;
        return new String(bytes, at - length, length, ISO_8859_1);
    }
}
