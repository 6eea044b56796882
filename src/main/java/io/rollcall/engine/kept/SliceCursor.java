package io.rollcall.engine.kept;

import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.kept.blocks.BlockCursor;
import io.rollcall.engine.kept.blocks.Copy;
import io.rollcall.engine.kept.blocks.Group;
import io.rollcall.engine.kept.blocks.Labeller;
import io.rollcall.platform.errors.Busy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the groups of a slice in their order, each once, and holds one block of each run. If a block is replaced
 * meanwhile, it lists the slice again and goes on after the last group that it gave. Its methods block.
 */
public final class SliceCursor {
    private static final int REQUESTS_AT_ONCE = 32;
    private static final int BLOCKS_AHEAD = 4;
    private static final int MAX_TRIES = 100;
    private static final int RUN_BYTES = 1024;

    private final BlockStore store;
    private final SliceId id;
    private final @Nullable Labeller labeller;
    private final @Nullable Predicate<StoredBlock> wanted;

    private final Queue<Run> unopened = new ArrayDeque<>();
    private final PriorityQueue<Run> open = new PriorityQueue<>();
    private int blocksAhead = 1;
    private boolean packed;
    private boolean withCopies;
    private long heldBytes;

    private int user = -1;
    private int time;
    private long amount;
    private long hash;
    private int label;
    private int count;
    private List<String> parts = List.of();
    private List<Copy> copies = List.of();

    /**
     * @param labeller null for a reader who wants each {@link #group}, and no {@link #label}
     * @param wanted the blocks to read; null for just the listed ones, which then fails if one is replaced
     */
    public SliceCursor(
            BlockStore store,
            SliceId id,
            List<StoredBlock> listed,
            @Nullable Labeller labeller,
            @Nullable Predicate<StoredBlock> wanted) {
        this.store = store;
        this.id = id;
        this.labeller = labeller;
        this.wanted = wanted;
        plan(listed);
    }

    /** About the most that it holds at once. */
    public long heldBytes() {
        return heldBytes;
    }

    /** The same for one run. A head takes about as much again once it is read. */
    static int heldBytes(List<StoredBlock> run, boolean withCopies) {
        int most = 0;
        for (StoredBlock block : run) {
            most = Math.max(most, (withCopies ? block.bytes() : block.bodyEnd()) + block.headEnd());
        }
        return RUN_BYTES + most;
    }

    /** Asks for its first blocks, without waiting for them. */
    void prefetch() {
        unopened.stream().limit(REQUESTS_AT_ONCE).forEach(Run::request);
    }

    /** Lets it hold more than {@link #heldBytes}, so that it seldom waits for a block. */
    void readAhead() {
        blocksAhead = BLOCKS_AHEAD;
    }

    public boolean next() {
        for (int tries = 1; ; tries++) {
            try {
                return step();
            } catch (BlockStore.Replaced e) {
                if (wanted == null || tries == MAX_TRIES) {
                    throw new Busy("the day %s keeps changing while it is read; ask again shortly".formatted(id.day()));
                }
                plan(store.list(id));
            }
        }
    }

    public Group group() {
        return new Group(user, time, amount, hash, parts, copies);
    }

    SliceId id() {
        return id;
    }

    int user() {
        return user;
    }

    int time() {
        return time;
    }

    long amount() {
        return amount;
    }

    int label() {
        return label;
    }

    int count() {
        return count;
    }

    private void plan(List<StoredBlock> listed) {
        List<List<StoredBlock>> runs = StoredBlock.runs(listed.stream()
                .filter(block -> block.lastUser() >= user && (wanted == null || wanted.test(block)))
                .toList());
        packed = StoredBlock.arePacked(runs);
        withCopies = !packed || labeller == null;
        open.clear();
        unopened.clear();
        heldBytes = 0;
        for (List<StoredBlock> run : runs) {
            unopened.add(new Run(run));
            heldBytes += heldBytes(run, withCopies);
        }
    }

    private int endOf(StoredBlock block) {
        return withCopies ? block.bytes() : block.bodyEnd();
    }

    /** Changes the group that it is at only once nothing can fail. */
    private boolean step() {
        if (!unopened.isEmpty()) {
            openRuns();
        } else if (packed && !open.isEmpty() && !open.element().next()) {
            open.clear();
        }
        if (open.isEmpty()) {
            return false;
        }
        if (packed) {
            BlockCursor at = open.element().cursor();
            user = at.user();
            time = at.time();
            amount = at.amount();
            hash = at.hash();
            label = at.label();
            count = at.count();
            if (withCopies) {
                parts = at.parts();
                copies = at.copies();
            }
        } else {
            merge();
        }
        return true;
    }

    private void openRuns() {
        for (int opened = 0; !unopened.isEmpty(); opened++) {
            if (opened % REQUESTS_AT_ONCE == 0) {
                prefetch();
            }
            Run run = unopened.remove();
            boolean more = run.next();
            while (more && run.cursor().compareWith(user, time, amount, hash) <= 0) {
                more = run.next();
            }
            if (more) {
                open.add(run);
            }
        }
    }

    private void merge() {
        Group first = open.element().cursor().group();
        int firstLabel = open.element().cursor().label();
        List<Copy> all = first.copies();
        advance();
        if (isAt(first)) {
            List<Copy> repeated = new ArrayList<>(all);
            for (; isAt(first); advance()) {
                repeated.addAll(open.element().cursor().copies());
            }
            all = Group.distinct(repeated);
        }
        user = first.user();
        time = first.time();
        amount = first.amount();
        hash = first.hash();
        parts = first.parts();
        label = firstLabel;
        copies = all;
        count = Group.count(all);
    }

    private void advance() {
        Run run = open.remove();
        if (run.next()) {
            open.add(run);
        }
    }

    private boolean isAt(Group group) {
        return !open.isEmpty()
                && open.element().cursor().compareWith(group.user(), group.time(), group.amount(), group.hash()) == 0;
    }

    private final class Run implements Comparable<Run> {
        private final Queue<StoredBlock> blocks;
        private final Queue<Supplier<BlockStore.Fetched>> requested = new ArrayDeque<>();
        private @Nullable BlockCursor cursor;

        Run(List<StoredBlock> blocks) {
            this.blocks = new ArrayDeque<>(blocks);
        }

        void request() {
            while (requested.size() < (packed ? blocksAhead : 1) && !blocks.isEmpty()) {
                StoredBlock block = blocks.remove();
                requested.add(store.request(id, block, endOf(block)));
            }
        }

        boolean next() {
            while (cursor == null || !cursor.next()) {
                request();
                if (requested.isEmpty()) {
                    return false;
                }
                BlockStore.Fetched fetched = requested.remove().get();
                cursor = new BlockCursor(fetched.block(), labeller, withCopies ? fetched.refused() : null);
            }
            return true;
        }

        BlockCursor cursor() {
            return Objects.requireNonNull(cursor);
        }

        @Override
        public int compareTo(Run other) {
            BlockCursor at = other.cursor();
            return cursor().compareWith(at.user(), at.time(), at.amount(), at.hash());
        }
    }
}
