package io.rollcall.engine.model;

import io.rollcall.platform.redis.Stamps;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The id that an import's rows carry. It begins with the hour of the import, so a row tells whether it may yet be undone. */
public final class ImportIds {
    public static final Duration UNDOABLE = Duration.ofDays(7);

    public static final int HOUR_LETTERS = 4;

    private ImportIds() {}

    public static String fresh(Clock clock) {
        return hour(clock.millis()) + Stamps.random();
    }

    public static boolean isUndoable(@Nullable String id, Clock clock) {
        return id != null && id.compareTo(hour(clock.millis() - UNDOABLE.toMillis())) >= 0;
    }

    /** The letters with which the id of an import begins that starts at an epoch millisecond. */
    public static String hour(long millis) {
        String letters = Long.toString(Duration.ofMillis(millis).toHours(), Character.MAX_RADIX);
        return "0".repeat(Math.max(0, HOUR_LETTERS - letters.length())) + letters;
    }
}
