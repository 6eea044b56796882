package io.rollcall.platform.ids;

import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.Partitions;
import java.nio.ByteBuffer;

/**
 * A user's bit in every bitmap of an app. A segment's number modulo 64 is its partition. Direct ids fill the segments from
 * the number of the app's {@link App#home home} up. Other ids fill its {@link #homeSegment}, and then those from
 * {@link #FIRST_HASHED_SEGMENT}.
 */
public record Position(int segment, int offset) implements Address {
    // 64 bytes short of 128 KiB: with Redis's string header, that fills one allocator size class.
    public static final int SEGMENT_BYTES = 131_008;
    public static final int SEGMENT_BITS = SEGMENT_BYTES * Byte.SIZE;
    public static final int FIRST_HASHED_SEGMENT = 1 << 20;

    private static final int FIRST_HOME_SEGMENT = FIRST_HASHED_SEGMENT - Partitions.COUNT;
    private static final int OFFSET_BITS = 20;

    /** The position of the direct id that is so far from the start of the range. */
    public static Position direct(App app, long index) {
        return new Position(app.home() + (int) (index / SEGMENT_BITS), (int) (index % SEGMENT_BITS));
    }

    /** The position of the id that a partition's dictionary took as its n-th. */
    static Position hashed(int partition, long n) {
        return new Position(FIRST_HASHED_SEGMENT + (int) (n / SEGMENT_BITS) * Partitions.COUNT + partition, (int)
                (n % SEGMENT_BITS));
    }

    public static boolean isDirect(int segment) {
        return segment < FIRST_HOME_SEGMENT;
    }

    /** The segment of an app's first ids that are not direct. */
    public static int homeSegment(App app) {
        return FIRST_HOME_SEGMENT + app.home();
    }

    /** Whether any app can have a segment of this number. */
    public static boolean isPossible(int segment) {
        return segment >= 0 && segment < 2 * FIRST_HASHED_SEGMENT;
    }

    /** The id at offset 0 of a segment of direct ids. */
    public static long firstId(App app, int segment) {
        return app.settings().directIds().from() + (long) (segment - app.home()) * SEGMENT_BITS;
    }

    public static int partitionOf(int segment) {
        return segment % Partitions.COUNT;
    }

    public static int segmentOf(long packed) {
        return (int) (packed >>> OFFSET_BITS);
    }

    public static int offsetOf(long packed) {
        return (int) packed & ((1 << OFFSET_BITS) - 1);
    }

    /** The segment and offset as one number of 41 bits, for code that handles many. */
    public long packed() {
        return (long) segment << OFFSET_BITS | offset;
    }

    @Override
    public int partition() {
        return partitionOf(segment);
    }

    @Override
    public byte[] token() {
        return ByteBuffer.allocate(9)
                .put((byte) 0)
                .putInt(segment)
                .putInt(offset)
                .array();
    }
}
