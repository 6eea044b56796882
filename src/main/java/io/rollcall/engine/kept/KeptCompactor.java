package io.rollcall.engine.kept;

import io.quarkus.scheduler.Scheduled;
import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.days.DueSlices;
import io.rollcall.engine.days.Leases;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.kept.blocks.Copy;
import io.rollcall.engine.kept.blocks.Group;
import io.rollcall.engine.kept.blocks.Origins;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppDeleted;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Merges the runs of slices. Every write adds a run; merging drops their repeats. Each instance
 * sees to the slices that it wrote to. A slice that is never compacted is only larger, and slower to read.
 */
@Singleton
public final class KeptCompactor {
    private static final int MANY_WRITES = 64;
    private static final Duration QUIET = Duration.ofSeconds(5);

    /** A slice of up to this size is merged whole, however little has been added. */
    private static final int SMALL_BYTES = 1 << 20;

    /** What one merge may hold of its runs' blocks. Unpacked, they take a few times as much. */
    private static final int MAX_HELD_BYTES = 6 << 20;

    /** By then, events that were timed in the same millisecond by another instance have arrived. */
    private static final Duration SERIALS_MATTER = Duration.ofHours(1);

    private final BlockStore store;
    private final KeptRewrites rewrites;
    private final Compactor rows;
    private final Clock clock;
    private final DueSlices written;

    KeptCompactor(BlockStore store, KeptRewrites rewrites, Compactor rows, Leases leases, Clock clock) {
        this.store = store;
        this.rewrites = rewrites;
        this.rows = rows;
        written = new DueSlices(leases, MANY_WRITES, QUIET);
        this.clock = clock;
    }

    /** A buffer whose writes will be compacted. It may be used on an event loop. */
    public KeptBuffer buffer(App app, Consumer<KeptWrite> sink) {
        return new KeptBuffer(app, clock, write -> {
            wrote(write.slice());
            sink.accept(write);
        });
    }

    void wrote(SliceId id) {
        rows.wrote(id, false);
        written.wrote(id);
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void compactDue() {
        written.compact(this::compact);
    }

    /**
     * Merges what Redis holds of a slice, as far as that is worth it. This and the methods below block, and are for the
     * holder of the app's lease.
     *
     * @param quiet whether writes have stopped, so that a little is worth merging with much
     */
    public void compact(SliceId id, boolean quiet) {
        List<StoredBlock> all = listFew(id, () -> {});
        List<List<StoredBlock>> runs = runsInRedis(all);
        if (StoredBlock.arePacked(runs)) {
            return;
        }
        // A run joins only once the smaller ones are a share of it, which keeps the work in step with the writes.
        List<StoredBlock> chosen = new ArrayList<>();
        long bytes = 0;
        for (int n = 0; n < runs.size(); n++) {
            long own = bytes(runs.get(n));
            if (own > (quiet ? 20 * bytes + SMALL_BYTES : 2 * bytes + SMALL_BYTES / 32) && n > 0) {
                break;
            }
            chosen.addAll(runs.get(n));
            bytes += own;
        }
        if (!StoredBlock.arePacked(StoredBlock.runs(chosen))) {
            merge(id, chosen, chosen.size() == all.size(), false, () -> {});
        }
    }

    /** Makes a slice one run, in which the copies that are old enough are settled. An archived slice stays so. */
    public void mergeWhole(SliceId id, boolean toArchive, Runnable checkpoint) {
        List<StoredBlock> all = listFew(id, checkpoint);
        merge(id, all, true, toArchive || all.stream().anyMatch(StoredBlock::isArchived), checkpoint);
    }

    /** A slice's blocks, once their runs are few enough to be read side by side. */
    List<StoredBlock> listFew(SliceId id, Runnable checkpoint) {
        while (true) {
            List<StoredBlock> all = store.list(id);
            List<List<StoredBlock>> runs = runsInRedis(all);
            int fitting = 0;
            for (long held = 0; fitting < runs.size() && held < MAX_HELD_BYTES; fitting++) {
                held += SliceCursor.heldBytes(runs.get(fitting), true);
            }
            if (fitting == runs.size()) {
                return all;
            }
            merge(id, runs.subList(0, fitting).stream().flatMap(List::stream).toList(), false, false, checkpoint);
        }
    }

    void deleted(@Observes AppDeleted deleted) {
        written.forget(deleted.app());
    }

    /** Only a whole slice is settled, since other blocks may hold more copies of the same origin. */
    private void merge(SliceId id, List<StoredBlock> blocks, boolean whole, boolean toArchive, Runnable checkpoint) {
        int firstUnsettled = whole ? Origins.firstUnsettled(clock) : 0;
        long serialsFrom = clock.millis() - SERIALS_MATTER.toMillis() - Group.epochOf(id.day());
        Predicate<Copy> old = copy -> Origins.dayOf(copy.origin()) < firstUnsettled;
        Predicate<Copy> oldOrSerial = old.or(copy -> whole && copy.id() > 0 && Origins.isLive(copy.origin()));

        KeptRewrites.Rewrite rewrite = rewrites.begin(id, toArchive, firstUnsettled, checkpoint);
        for (SliceCursor slice = new SliceCursor(store, id, blocks, null, null); slice.next(); ) {
            rewrite.add(slice.group().settling(slice.time() < serialsFrom ? oldOrSerial : old));
        }
        rewrite.replace(blocks, KeptRewrites.Outcome.SAME);
    }

    /** The smallest first. */
    private static List<List<StoredBlock>> runsInRedis(List<StoredBlock> blocks) {
        return StoredBlock.runs(
                        blocks.stream().filter(block -> !block.isArchived()).toList())
                .stream()
                .sorted(Comparator.comparingLong(KeptCompactor::bytes))
                .toList();
    }

    private static long bytes(List<StoredBlock> run) {
        long bytes = 0;
        for (StoredBlock block : run) {
            bytes += block.bytes();
        }
        return bytes;
    }
}
