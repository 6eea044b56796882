package io.rollcall.engine.kept.blocks;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** A growing array of bytes. {@link VarintReader} reads it back. */
final class VarintWriter {
    private static final int MAX_VARINT_BYTES = 10;

    private byte[] bytes = new byte[128];
    private int size;
    private int partStart;

    void unsigned(long value) {
        makeRoom(MAX_VARINT_BYTES);
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
    }

    void signed(long value) {
        unsigned(value << 1 ^ value >> 63);
    }

    void fixed(long value, int width) {
        makeRoom(width);
        for (int shift = Byte.SIZE * (width - 1); shift >= 0; shift -= Byte.SIZE) {
            bytes[size++] = (byte) (value >>> shift);
        }
    }

    void ascii(String text) {
        unsigned(text.length());
        makeRoom(text.length());
        for (int i = 0; i < text.length(); i++) {
            bytes[size++] = (byte) text.charAt(i);
        }
    }

    void append(VarintWriter other) {
        makeRoom(other.size);
        System.arraycopy(other.bytes, 0, bytes, size, other.size);
        size += other.size;
    }

    int size() {
        return size;
    }

    /** Adds the checksum of what was written since the last one, and returns the size so far. */
    int endPart() {
        fixed(checksum(ByteBuffer.wrap(bytes, partStart, size - partStart)), Integer.BYTES);
        partStart = size;
        return size;
    }

    byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    static int checksum(ByteBuffer part) {
        CRC32C checksum = new CRC32C();
        checksum.update(part);
        return (int) checksum.getValue();
    }

    private void makeRoom(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (size + more));
        }
    }
}
