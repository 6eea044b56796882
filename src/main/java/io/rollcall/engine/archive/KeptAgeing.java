package io.rollcall.engine.archive;

import io.rollcall.engine.archive.files.Archive;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.kept.KeptCompactor;
import io.rollcall.engine.kept.KeptEdits;
import io.rollcall.engine.kept.KeptIndex;
import io.rollcall.engine.kept.KeptIndexes;
import io.rollcall.engine.kept.blocks.Origins;
import io.rollcall.platform.app.App;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What falls due as kept events grow older: their ids are settled, they move to the archive, and they are dropped. */
@Singleton
record KeptAgeing(KeptIndexes indexes, KeptCompactor compactor, KeptEdits edits, Archive archive, Clock clock) {
    /** Blocks. So does each step, which is for the holder of the lease. */
    List<BooleanSupplier> steps(App app, LocalDate firstHot, Runnable checkpoint) {
        KeptIndex index = indexes.stored(app, Days.ALL);
        LocalDate firstDay = app.firstKept(clock).orElse(Days.ALL.first());
        LocalDate firstEvents = KeptIndexes.firstKept(app, clock);
        List<Runnable> steps = new ArrayList<>();
        index.bySegment().forEach((segment, days) -> {
            days.forEach((day, kept) -> {
                SliceId id = new SliceId(app, day, segment);
                boolean moves = archive.configured() && day.isBefore(firstHot) && kept.inRedis();
                boolean settles = kept.unsettled() > 0 && kept.unsettled() < Origins.firstUnsettled(clock);
                if (kept.hasEvents() && (day.isBefore(firstDay) || day.isBefore(firstEvents))) {
                    steps.add(() -> edits.removeAll(id, !day.isBefore(firstDay)));
                } else if (moves || settles) {
                    steps.add(() -> compactor.mergeWhole(id, moves, checkpoint));
                }
            });
            if (days.headMap(firstDay).values().stream().anyMatch(KeptIndex.KeptDay::lost)) {
                Days expired = new Days(Days.ALL.first(), firstDay.minusDays(1));
                steps.add(() -> indexes.forgetLosses(app, segment, expired, null));
            }
        });
        return steps.stream()
                .<BooleanSupplier>map(step -> () -> {
                    step.run();
                    return true;
                })
                .toList();
    }

    /** The segments whose files may be among the litter. */
    List<Integer> segments(App app) {
        return indexes.segments(app);
    }
}
