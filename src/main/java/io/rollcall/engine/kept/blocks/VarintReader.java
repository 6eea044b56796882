package io.rollcall.engine.kept.blocks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads what a {@link VarintWriter} wrote. Damaged bytes may make it fail unchecked. */
final class VarintReader {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] bytes;
    private int at;

    VarintReader(byte[] bytes, int at) {
        this.bytes = bytes;
        this.at = at;
    }

    int position() {
        return at;
    }

    /** It has no branch on a number's length, which the processor could not foresee. */
    int integer() {
        int word = at + Integer.BYTES <= bytes.length ? (int) WORD.get(bytes, at) : -1;
        int ends = ~word & 0x8080_8080;
        if (ends == 0) {
            return (int) unsigned();
        }
        at += (Integer.numberOfTrailingZeros(ends) >> 3) + 1;
        word &= ends ^ (ends - 1);
        return (word & 0x7F) | (word >> 1 & 0x3F80) | (word >> 2 & 0x1F_C000) | (word >> 3 & 0xFE0_0000);
    }

    /** The number of some items that follow, each of which takes at least a byte. */
    int count() {
        int count = integer();
        if (count < 0 || count > bytes.length - at) {
            throw new IllegalArgumentException("more items than bytes");
        }
        return count;
    }

    long unsigned() {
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

    long signed() {
        long value = unsigned();
        return value >>> 1 ^ -(value & 1);
    }

    long fixedLong() {
        long value = 0;
        for (int end = at + Long.BYTES; at < end; at++) {
            value = value << Byte.SIZE | (bytes[at] & 0xFF);
        }
        return value;
    }

    String ascii() {
        int length = count();
        at += length;
        return new String(bytes, at - length, length, ISO_8859_1);
    }
}
