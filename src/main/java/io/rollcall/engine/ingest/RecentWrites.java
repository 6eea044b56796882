package io.rollcall.engine.ingest;

import io.rollcall.engine.rows.CombinationNumbers;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.LongTable;
import io.rollcall.platform.ids.PositionCache;
import io.rollcall.platform.time.Days;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * What one writer has lately stored, so that a repeat stops here and a known id needs no look-up. It holds only while the
 * writer's marks and revisions do: a writer whose mark went back is replaced, and a new revision gets a new one of these.
 * It takes at most 40 MiB, and is for one round at a time.
 */
final class RecentWrites {
    private static final long MAX_COMBINATION_BYTES = 16 << 20;

    /** A deletion changes the revision when it ends. This bounds the harm of one that died before that. */
    private static final Duration MAX_AGE = Duration.ofMinutes(30);

    final CombinationNumbers combinations = new CombinationNumbers();

    private final PositionCache allPositions = new PositionCache();
    private final LongTable rows = new LongTable();
    private final IdentityHashMap<App, OfApp> apps = new IdentityHashMap<>();
    private final long began = System.nanoTime();

    /** What is remembered of one app. */
    final class OfApp {
        final PositionCache.OfApp positions = allPositions.forAnotherApp();

        private final int number = apps.size();
        private final Set<String> names = new HashSet<>();

        /** Notes a user's row of a day, and says whether it is new. */
        boolean addRow(int combination, LocalDate day, long position) {
            long dayNumber = day.toEpochDay() - Days.BEFORE_ALL.toEpochDay();
            return rows.put(position << 22 | dayNumber, (long) number << Integer.SIZE | combination, 0);
        }

        /** Notes an event's name or a tag's value, and says whether it is new. */
        boolean addName(String name) {
            return names.add(name);
        }
    }

    boolean isWornOut() {
        return combinations.bytes() > MAX_COMBINATION_BYTES || System.nanoTime() - began > MAX_AGE.toNanos();
    }

    /** An app whose settings have changed starts anew. */
    OfApp of(App app) {
        return apps.computeIfAbsent(app, key -> new OfApp());
    }
}
