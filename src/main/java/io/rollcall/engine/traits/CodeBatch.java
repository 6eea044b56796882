package io.rollcall.engine.traits;

import io.rollcall.platform.ids.Position;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Codes for many users of one trait, by page. Of two for one user, the later comes later. */
public final class CodeBatch {
    static final int PAGES = 8;
    static final int PLANE_BYTES = Position.SEGMENT_BYTES / PAGES;
    static final int PAGE_USERS = PLANE_BYTES * Byte.SIZE;
    static final int ENTRY_BYTES = 5;

    private final Map<Integer, Page> pages = new HashMap<>();

    /** The users of one page, as the entries that {@code pages.lua} describes. */
    static final class Page {
        final int segment;
        final int number;
        private byte[] entries = new byte[ENTRY_BYTES];
        private int size;

        private Page(int segment, int number) {
            this.segment = segment;
            this.number = number;
        }

        int size() {
            return size;
        }

        byte[] entries(int from, int most) {
            return Arrays.copyOfRange(entries, from * ENTRY_BYTES, Math.min(size, from + most) * ENTRY_BYTES);
        }

        /** A plane of the users, and then the planes of their codes. */
        byte[] planes() {
            int highest =
                    IntStream.range(0, size).map(n -> code(entries, n)).max().orElse(0);
            int count = Integer.SIZE - Integer.numberOfLeadingZeros(highest | 1);
            byte[] planes = new byte[(1 + count) * PLANE_BYTES];
            for (int n = size - 1; n >= 0; n--) {
                int offset = offset(entries, n);
                byte bit = (byte) (0x80 >>> offset % Byte.SIZE);
                // From the end, and only once a user, so that their last code holds.
                int bits = (planes[offset / Byte.SIZE] & bit) == 0 ? code(entries, n) << 1 | 1 : 0;
                for (; bits != 0; bits &= bits - 1) {
                    planes[Integer.numberOfTrailingZeros(bits) * PLANE_BYTES + offset / Byte.SIZE] |= bit;
                }
            }
            return planes;
        }

        private void add(int offset, int code) {
            if (entries.length == size * ENTRY_BYTES) {
                entries = Arrays.copyOf(entries, 2 * entries.length);
            }
            ByteBuffer.wrap(entries, size++ * ENTRY_BYTES, ENTRY_BYTES)
                    .put((byte) (offset >> Short.SIZE))
                    .putShort((short) offset)
                    .putShort((short) code);
        }
    }

    public static CodeBatch of(Position user, int code) {
        CodeBatch batch = new CodeBatch();
        batch.add(user, code);
        return batch;
    }

    /** The code 0 is none. */
    public void add(Position user, int code) {
        pages.computeIfAbsent(
                        user.segment() * PAGES + user.offset() / PAGE_USERS, key -> new Page(key / PAGES, key % PAGES))
                .add(user.offset() % PAGE_USERS, code);
    }

    Collection<Page> pages() {
        return pages.values();
    }

    static int offset(byte[] entries, int n) {
        return ByteBuffer.wrap(entries).getInt(n * ENTRY_BYTES) >>> Byte.SIZE;
    }

    static int code(byte[] entries, int n) {
        return Short.toUnsignedInt(ByteBuffer.wrap(entries).getShort((n + 1) * ENTRY_BYTES - Short.BYTES));
    }
}
