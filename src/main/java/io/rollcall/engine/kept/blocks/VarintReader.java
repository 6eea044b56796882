package io.rollcall.engine.kept.blocks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** Reads what a {@link VarintWriter} wrote. Damaged bytes may make it fail unchecked. */
final class VarintReader {
    private final byte[] bytes;
    private int at;

    VarintReader(byte[] bytes, int at) {
        this.bytes = bytes;
        this.at = at;
    }

    int position() {
        return at;
    }

    int integer() {
        return (int) unsigned();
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
