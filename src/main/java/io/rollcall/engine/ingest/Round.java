package io.rollcall.engine.ingest;

import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.kept.KeptBuffer;
import io.rollcall.engine.kept.KeptCompactor;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.people.Links;
import io.rollcall.engine.rows.Block;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.write.Placer;
import io.rollcall.engine.write.SliceBuffer;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;

/** One app's events of one round, on their way from ids to the steps that write them. */
final class Round {
    /** A step must be short, and its offsets must fit Lua's stack. The compactor bounds the combinations later. */
    private static final SliceBuffer.Bounds BOUNDS = new SliceBuffer.Bounds(1024, Integer.MAX_VALUE);

    private static final int MAX_NAMES = 256;

    /** Among so many events, a plain bit is set again about as quickly as it is looked for among the recent rows. */
    private static final int BULK_EVENTS = 2048;

    final App app;
    final Placer placer;

    private final RecentWrites.Share recent;
    private final Compactor compactor;
    private final SliceBuffer slices;
    private final KeptBuffer kept;
    private final BitSet partitions = new BitSet();
    private final List<String> names = new ArrayList<>();
    private final List<IdLink> links = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private final int plain;
    private int events;

    Round(App app, RecentWrites allRecent, Compactor compactor, KeptCompactor keeping) {
        this.app = app;
        this.compactor = compactor;
        recent = allRecent.of(app);
        plain = allRecent.combinations.of(Combination.PLAIN);
        kept = keeping.buffer(app, write -> steps.add(Step.kept(write)));
        slices = new SliceBuffer(app, kept, allRecent.combinations, BOUNDS, this::isNew, this::write);
        placer = new Placer(app, recent.positions, this::add);
    }

    void add(DatedEvents.Run run) {
        DatedEvents batch = run.of();
        events += run.to() - run.from();
        for (int i = run.from(); i < run.to(); i++) {
            if (i < batch.size()) {
                placer.add(batch.events.get(i), batch.days[i]);
            } else {
                links.add(batch.links.get(i - batch.size()));
            }
        }
    }

    /** The partitions of all its users, those of repeats too. */
    IntStream partitions() {
        return partitions.stream();
    }

    /** The steps that write what is new. Names come first, so that no question meets a row whose names it would refuse. */
    List<Step> steps() {
        slices.drain();
        kept.drain();
        ListUtils.partition(names, MAX_NAMES).forEach(some -> steps.add(0, Step.names(app, some)));
        ListUtils.partition(links, Links.MAX_A_CALL).forEach(some -> steps.add(Step.links(app, some)));
        return steps;
    }

    private void add(Event event, LocalDate day, long position) {
        if (position != Placer.NOWHERE) {
            partitions.set(Position.partitionOf(Position.segmentOf(position)));
        } else {
            // No row will bring a guest's names.
            event.combination().names().stream().filter(recent::addName).forEach(names::add);
        }
        slices.add(event, day, position);
    }

    private boolean isNew(int combination, LocalDate day, long position) {
        return (combination == plain && events >= BULK_EVENTS) || recent.addRow(combination, day, position);
    }

    private void write(SliceId slice, Piece piece, boolean ofSingleTags) {
        piece.names().stream().filter(recent::addName).forEach(names::add);
        steps.add(Step.rows(slice, (Block) piece));
        compactor.wrote(slice, true);
    }
}
