package io.rollcall.engine.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rollcall.platform.errors.Text;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * What tells an event from an equal one, as a {@code long}. It is negative for the hash of an id that the sender gave,
 * and positive for a serial number that Rollcall gave.
 */
public final class EventIds {
    public static final long NONE = 0;

    private static final int MAX_BYTES = 128;

    /** A serial need only differ among equal events of one millisecond. */
    private static final int SERIALS = (1 << 27) - 1;

    private static final AtomicInteger NEXT = new AtomicInteger();

    private EventIds() {}

    /** The name is for the message that refuses an empty or long id. */
    public static long parse(String name, String id) {
        return MurmurHash3.hash128x64(Text.bounded(name, id, MAX_BYTES).getBytes(UTF_8))[0] | Long.MIN_VALUE;
    }

    /** For an event that came with neither an id nor a time, and so is never a repeat. */
    public static long serial() {
        // Not in the initializer, which a native image runs once for all instances.
        if (NEXT.get() == 0) {
            NEXT.compareAndSet(0, ThreadLocalRandom.current().nextInt());
        }
        return 1L + (NEXT.incrementAndGet() & SERIALS);
    }

    public static boolean isGiven(long id) {
        return id < 0;
    }
}
