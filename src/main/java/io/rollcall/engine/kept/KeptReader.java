package io.rollcall.engine.kept;

import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.kept.blocks.Labeller;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;

/** Reads the kept events of one segment, from Redis and the archive, a few blocks at a time. Every method blocks. */
@Singleton
public record KeptReader(BlockStore store) {
    /** What reading by user may hold. A compacted day takes about 45 KiB of it, however many events it has. */
    private static final int MAX_HELD_BYTES = 24 << 20;

    /** The events by user, and each user's by day. It holds a block of every day, and refuses if those are too many. */
    public KeptCursor byUser(KeptIndex index, int segment, Days days, Labeller labeller) {
        List<SliceCursor> slices = cursors(index, segment, days, labeller, any -> true);
        if (slices.stream().mapToLong(SliceCursor::heldBytes).sum() > MAX_HELD_BYTES) {
            throw new BadInput(
                    "the days from %s to %s hold too many events to follow each user through; ask about fewer or, just after a large import, a little later"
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
}
