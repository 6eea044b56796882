package io.rollcall.engine.kept;

import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.kept.blocks.BlockHead;
import io.rollcall.engine.kept.blocks.Labeller;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Reads the kept events of one segment, from Redis and the archive, a few blocks at a time. Every method blocks. */
@Singleton
public final class KeptReader {
    /** What reading by user may hold. A day takes up to about 130 KiB of it, however many events it has. */
    private static final int MAX_HELD_BYTES = 64 << 20;

    private static final int HEADS_AHEAD = 16;

    private final BlockStore store;

    KeptReader(BlockStore store) {
        this.store = store;
    }

    /** The events by user, and each user's by day. It holds a block of every day, and refuses if those are too many. */
    public KeptCursor byUser(KeptIndex index, int segment, Days days, Labeller labeller) {
        List<SliceCursor> slices = cursors(index, segment, days, labeller, any -> true);
        if (slices.stream().mapToLong(SliceCursor::heldBytes).sum() > MAX_HELD_BYTES) {
            throw new BadInput(
                    "the days from %s to %s hold too many events to follow each user through; ask about fewer"
                            .formatted(days.first(), days.last()));
        }
        return new KeptCursor(slices, true);
    }

    /** The events by day, and each day's by user. The days may be any number. */
    public KeptCursor byDay(KeptIndex index, int segment, Days days, Labeller labeller) {
        return new KeptCursor(cursors(index, segment, days, labeller, any -> true), false);
    }

    /** The same, but only from the blocks that can hold a user. The caller skips the other users' events in those. */
    public KeptCursor near(KeptIndex index, Position user, Days days, Labeller labeller) {
        Predicate<StoredBlock> holds = block -> block.firstUser() <= user.offset() && user.offset() <= block.lastUser();
        return new KeptCursor(cursors(index, user.segment(), days, labeller, holds), false);
    }

    /** Gives each day's sums by label. Of a day that has been compacted, it reads the blocks' heads and no event. */
    public void sums(
            KeptIndex index,
            int segment,
            Days days,
            Labeller labeller,
            BiConsumer<LocalDate, Map<Integer, KeptSum>> taker) {
        List<SliceId> ids = slices(index, segment, days);
        List<List<StoredBlock>> listed = store.list(ids);
        List<Boolean> packed = listed.stream()
                .map(blocks -> StoredBlock.arePacked(StoredBlock.runs(blocks)))
                .toList();
        Heads heads = new Heads(ids, listed, packed);
        for (int i = 0; i < ids.size(); i++) {
            Map<Integer, KeptSum> sums = new HashMap<>();
            if (!packed.get(i) || !heads.add(listed.get(i).size(), labeller, sums)) {
                sums.clear();
                SliceCursor slice = new SliceCursor(store, ids.get(i), listed.get(i), labeller, any -> true);
                for (KeptCursor event = new KeptCursor(List.of(slice), false); event.next(); ) {
                    sums.computeIfAbsent(event.label(), label -> new KeptSum()).add(event.amount(), event.count());
                }
            }
            taker.accept(ids.get(i).day(), sums);
        }
    }

    private List<SliceCursor> cursors(
            KeptIndex index, int segment, Days days, Labeller labeller, Predicate<StoredBlock> wanted) {
        List<SliceId> ids = slices(index, segment, days);
        Iterator<List<StoredBlock>> listed = store.list(ids).iterator();
        return ids.stream()
                .map(id -> new SliceCursor(store, id, listed.next(), labeller, wanted))
                .toList();
    }

    private static List<SliceId> slices(KeptIndex index, int segment, Days days) {
        return index.days(segment, days).stream()
                .map(day -> new SliceId(index.app(), day, segment))
                .toList();
    }

    /** The heads of the packed slices' blocks in their order, of which the next few are always on their way. */
    private final class Heads {
        private final Queue<Supplier<Supplier<BlockStore.Fetched>>> unsent = new ArrayDeque<>();
        private final Queue<Supplier<BlockStore.Fetched>> sent = new ArrayDeque<>();

        Heads(List<SliceId> ids, List<List<StoredBlock>> listed, List<Boolean> packed) {
            for (int i = 0; i < ids.size(); i++) {
                SliceId id = ids.get(i);
                if (packed.get(i)) {
                    listed.get(i).forEach(block -> unsent.add(() -> store.request(id, block, block.headEnd())));
                }
            }
        }

        /** Adds the sums of so many of the next blocks. Returns false if one of them has been replaced. */
        boolean add(int blocks, Labeller labeller, Map<Integer, KeptSum> sums) {
            boolean whole = true;
            for (int n = 0; n < blocks; n++) {
                while (sent.size() < HEADS_AHEAD && !unsent.isEmpty()) {
                    sent.add(unsent.remove().get());
                }
                try {
                    for (BlockHead kind = new BlockHead(sent.remove().get().block()); kind.next(); ) {
                        int label = labeller.of(kind);
                        if (label != Labeller.SKIP && kind.events() > 0) {
                            sums.computeIfAbsent(label, key -> new KeptSum()).add(kind);
                        }
                    }
                } catch (BlockStore.Replaced e) {
                    whole = false;
                }
            }
            return whole;
        }
    }
}
