package io.rollcall.engine.kept;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.kept.KeptIndex.KeptDay;
import io.rollcall.engine.rows.Block;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.rows.Piece;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Finds the activity whose events are not kept: that of earlier releases, of uploaded bitmaps, of events with neither a name
 * nor an amount, and what {@code keepEvents} or {@code keepEventDays} left out. Of those, only the rows are known.
 */
@Singleton
public final class UnkeptRows {
    private final SliceReader slices;

    UnkeptRows(SliceReader slices) {
        this.slices = slices;
    }

    /**
     * Those of some days on which a segment may have such rows, as far as the indexes tell.
     *
     * @param unnamed whether events with no name are of interest
     */
    public static List<LocalDate> days(DayIndex rows, KeptIndex kept, int segment, Days within, boolean unnamed) {
        SegmentDays days = rows.of(segment).within(within);
        Map<LocalDate, KeptDay> keptDays = kept.of(segment, within);
        return IntStream.range(0, days.size())
                .filter(n -> !days.has(n, SegmentDays.NAMED_KEPT)
                        || (unnamed && !days.has(n, SegmentDays.UNNAMED_KEPT))
                        || isLost(keptDays, days.day(n)))
                .mapToObj(days::day)
                .toList();
    }

    /**
     * Gives such rows of some {@link #days}, a piece at a time and by day. A user may have kept events of the same
     * combination too. The pieces have yet to be put through a question's filters. It blocks.
     */
    public void read(
            DayIndex rows, KeptIndex kept, int segment, List<LocalDate> days, BiConsumer<LocalDate, Piece> reader) {
        if (days.isEmpty()) {
            return;
        }
        Map<LocalDate, KeptDay> keptDays = kept.of(segment, Days.ALL);
        slices.read(rows, segment, days, days.get(0), Wanted.ALL_ROWS, slice -> {
            for (Piece piece : slice.pieces()) {
                if (isLost(keptDays, slice.day()) || (piece instanceof Crowd crowd && !crowd.combination().isKept())) {
                    reader.accept(slice.day(), piece);
                } else if (piece instanceof Block block) {
                    block.withoutKept().ifPresent(rest -> reader.accept(slice.day(), rest));
                }
            }
        });
    }

    private static boolean isLost(Map<LocalDate, KeptDay> days, LocalDate day) {
        KeptDay kept = days.get(day);
        return kept != null && kept.lost();
    }
}
