package io.rollcall.engine.kept.blocks;

import io.rollcall.engine.model.ImportIds;
import java.time.Clock;
import java.time.Duration;

/**
 * Where a {@link Copy} came from: an import's id or, for a live event, the hour with which such an id begins. Both say
 * when it arrived. After a week it can be neither undone nor repeated by its id, and is {@link #SETTLED}.
 */
public final class Origins {
    public static final String SETTLED = "";

    /** Days in UTC. One more than a week, since an origin's own day is partly over. */
    private static final int DAYS_TO_SETTLE = 8;

    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private Origins() {}

    public static String live(Clock clock) {
        return ImportIds.hour(today(clock) * DAY_MILLIS);
    }

    public static boolean isLive(String origin) {
        return origin.length() == ImportIds.HOUR_LETTERS;
    }

    public static boolean isImport(String origin) {
        return origin.length() > ImportIds.HOUR_LETTERS;
    }

    /** Copies that arrived before this epoch day are due to be settled. */
    public static int firstUnsettled(Clock clock) {
        return today(clock) - DAYS_TO_SETTLE + 1;
    }

    /** The epoch day of its arrival, or 0 if it is settled. */
    public static int dayOf(String origin) {
        return origin.isEmpty() ? 0 : Integer.parseInt(origin, 0, ImportIds.HOUR_LETTERS, Character.MAX_RADIX) / 24;
    }

    public static int today(Clock clock) {
        return (int) (clock.millis() / DAY_MILLIS);
    }
}
