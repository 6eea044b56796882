package io.rollcall.engine.sample;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.rows.RowCursor;
import io.rollcall.engine.sample.sketch.UserHash;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jboss.logging.Logger;

/** Gives the sample the days of a restored app, which were written by position and so passed it by. */
@Singleton
public record Refills(Sample sample, Exchange exchange, DayIndexes indexes, SliceReader slices, Clock clock) {
    private static final Logger LOG = Logger.getLogger(Refills.class);

    /** The hashes of a backup's dictionary, by position, as long as they fit 16 MB. */
    public static final class KnownUsers {
        private static final int MAX = 2_000_000;

        private final Map<Integer, long[]> hashes = new HashMap<>();
        private long room = MAX;

        /** Notes the n-th of the {@code count} ids of the dictionary that begins with a segment. */
        public void add(int segment, int count, int n, UserId user) {
            if (!hashes.containsKey(segment)) {
                room -= count > Position.SEGMENT_BITS ? MAX + 1 : count;
                hashes.put(segment, new long[room < 0 ? 0 : count]);
            }
            long[] known = of(segment);
            if (n < known.length) {
                known[n] = UserHash.of(user);
            }
        }

        private long[] of(int segment) {
            return hashes.getOrDefault(segment, new long[0]);
        }
    }

    /** Blocks. The app is there already, so this does not fail: days that it cannot give, the sample will refuse. */
    public void refill(App app, KnownUsers users) {
        try {
            DayIndex index = indexes.of(app, EventFilter.ANY, Days.ALL);
            LocalDate first = users.room >= 0
                    ? index.firstKept()
                    : index.span().map(span -> span.last().plusDays(1)).orElse(LocalDate.MIN);
            sample.giveUp(Change.Horizon.ofTotals(app.incarnation(), first));
            index.segments().forEach(segment -> add(index, segment, users.of(segment)));
            exchange.sync();
        } catch (Refusal e) {
            LOG.warnf("The sample lacks the restored days of app %s: %s", app.name(), e.detail());
            sample.giveUp(
                    Change.Horizon.ofTotals(app.incarnation(), app.today(clock).plusDays(1)));
        }
    }

    private void add(DayIndex index, int segment, long[] hashes) {
        App app = index.app();
        for (LocalDate day : index.of(segment).daysWith(SegmentDays.SINGLE_TAGS)) {
            sample.giveUp(Change.Horizon.ofTwoTags(app.incarnation(), day.plusDays(1)));
        }
        // The latest first, and none that a full sample has given up, so that little is read in vain.
        List<LocalDate> days = new ArrayList<>(index.daysWithData(segment, Days.ALL));
        days.removeIf(sample.firstDay(app.incarnation())::isAfter);
        Collections.reverse(days);
        slices.read(
                index,
                segment,
                days,
                LocalDate.MAX,
                Wanted.ALL_ROWS,
                slice -> slice.pieces().forEach(piece -> add(app, slice.day(), segment, piece, hashes)));
    }

    private void add(App app, LocalDate day, int segment, Piece piece, long[] hashes) {
        boolean direct = Position.isDirect(segment);
        long firstId = Position.firstId(app, segment);
        if (direct && piece instanceof Crowd crowd) {
            sample.add(app.incarnation(), crowd.combination(), day, firstId, crowd.users());
            return;
        }
        for (RowCursor row = piece.rows(); row.next(); ) {
            String key = row.key();
            row.forEach(offset -> {
                long hash = direct ? UserHash.of(firstId + offset) : offset < hashes.length ? hashes[offset] : 0;
                if (hash != 0) {
                    sample.add(app.incarnation(), key, day, hash);
                }
            });
        }
    }
}
