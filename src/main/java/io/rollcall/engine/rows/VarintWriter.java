package io.rollcall.engine.rows;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** A growing array of bytes. {@link VarintReader} reads it back. */
public final class VarintWriter {
    private static final int MAX_VARINT_BYTES = 10;

    private byte[] bytes = new byte[128];
    private int size;
    private int partStart;

    /** The bytes that a number takes. */
    static int length(int value) {
        return (38 - Integer.numberOfLeadingZeros(value | 1)) / 7;
    }

    public void unsigned(long value) {
        makeRoom(MAX_VARINT_BYTES);
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
    }

    public void signed(long value) {
        unsigned(value << 1 ^ value >> 63);
    }

    public void fixed(long value, int width) {
        makeRoom(width);
        for (int shift = Byte.SIZE * (width - 1); shift >= 0; shift -= Byte.SIZE) {
            bytes[size++] = (byte) (value >>> shift);
        }
    }

    public void ascii(String text) {
        unsigned(text.length());
        makeRoom(text.length());
        for (int i = 0; i < text.length(); i++) {
            bytes[size++] = (byte) text.charAt(i);
        }
    }

    public void append(VarintWriter other) {
        makeRoom(other.size);
        System.arraycopy(other.bytes, 0, bytes, size, other.size);
        size += other.size;
    }

    public int size() {
        return size;
    }

    /** Adds the checksum of what was written since the last one, and returns the size so far. */
    public int endPart() {
        fixed(checksum(ByteBuffer.wrap(bytes, partStart, size - partStart)), Integer.BYTES);
        partStart = size;
        return size;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    public static int checksum(ByteBuffer part) {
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
