package io.rollcall.engine.kept.blocks;

import java.nio.ByteBuffer;

/**
 * Some {@link Group groups} in their order, as three parts that each end in a checksum. A reader fetches only as far as it
 * needs: the head has the combinations and their sums, the body has each group and its count, and the rest has the copies.
 * See {@code docs/changing/storage.md}.
 *
 * @param content the block, or its first parts
 * @param headEnd with {@code bodyEnd}, the index at which that part ends
 */
@SuppressWarnings("ArrayRecordComponent") // No one changes or compares it.
public record KeptBlock(byte[] content, int headEnd, int bodyEnd) {
    // The flags of a group in the body, below its kind.
    static final int COUNTED = 1;
    static final int NEW_USER = 2;
    static final int GROUP_FLAGS = 2;

    // The flags of a copy, below its origin.
    static final int MORE = 1;
    static final int OUTDONE = 2;
    static final int TIMES = 4;
    static final int SHORT_ID = 8;
    static final int LONG_ID = 16;
    static final int COPY_FLAGS = 5;

    /** Whether each part that it has is as it was written. */
    public boolean isSound() {
        return isSound(0, headEnd)
                && (content.length == headEnd || isSound(headEnd, bodyEnd))
                && (content.length <= bodyEnd || isSound(bodyEnd, content.length));
    }

    private boolean isSound(int from, int to) {
        int end = to - Integer.BYTES;
        return from <= end
                && to <= content.length
                && VarintWriter.checksum(ByteBuffer.wrap(content, from, end - from))
                        == ByteBuffer.wrap(content).getInt(end);
    }
}
