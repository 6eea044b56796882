package io.rollcall.engine.ingest;

import io.rollcall.engine.rows.CombinationNumbers;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.ids.LongTable;
import io.rollcall.platform.ids.PositionCache;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * What one writer has lately stored, so that a repeat stops here and a known id needs no look-up. It holds only while the
 * writer's marks do, and for each app while its {@link Revisions revision} stays and is settled. It takes at most 40 MiB,
 * and is for one round at a time.
 */
final class RecentWrites {
    private static final long MAX_COMBINATION_BYTES = 16 << 20;

    /** An app's share has a number, of which {@link PositionCache} has 2^20. */
    private static final int MAX_SHARES = 1 << 19;

    final CombinationNumbers combinations = new CombinationNumbers();

    private final Function<App, Revisions.OfApp> revisions;
    private final PositionCache allPositions = new PositionCache();
    private final LongTable rows = new LongTable();
    private final Map<String, Share> apps = new HashMap<>();
    private int shares;
    private boolean refused;

    /** What is remembered of one app. */
    final class Share {
        final PositionCache.OfApp positions = allPositions.forAnotherApp();

        private final int number = shares++;
        private final Set<String> names = new HashSet<>();
        private final App app;
        private final Revisions.OfApp revision;
        private final boolean settled;

        private Share(App app, Revisions.OfApp revision) {
            this.app = app;
            this.revision = revision;
            settled = revision.settled();
        }

        /** Notes a user's row of a day, and says whether it must be written. */
        boolean addRow(int combination, LocalDate day, long position) {
            long dayNumber = day.toEpochDay() - Days.BEFORE_ALL.toEpochDay();
            return rows.put(position << 22 | dayNumber, (long) number << Integer.SIZE | combination, 0) || refused;
        }

        /** Notes an event's name or a tag's value, and says whether it must be written. */
        boolean addName(String name) {
            return names.add(name) || refused;
        }
    }

    RecentWrites(Function<App, Revisions.OfApp> revisions) {
        this.revisions = revisions;
    }

    boolean isWornOut() {
        return combinations.bytes() > MAX_COMBINATION_BYTES || shares > MAX_SHARES;
    }

    /** An app's share for one round. */
    Share of(App app) {
        Revisions.OfApp revision = revisions.apply(app);
        return apps.compute(
                app.name(),
                (name, known) ->
                        known != null && known.settled && known.revision.equals(revision) && known.app.equals(app)
                                ? known
                                : new Share(app, revision));
    }

    /** A round that Redis refused has noted rows that it never stored. It must come again next, and is then written whole. */
    void endRound(boolean stored) {
        refused = !stored;
    }
}
