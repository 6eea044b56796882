package io.rollcall.engine.kept.blocks;

import java.util.function.Consumer;
import org.apache.commons.collections4.ListUtils;

/** Cuts a stream of groups into blocks of a bounded size. */
public final class BlockCutter {
    /** More would spread a head's cost over more events, but a reader holds a block for each of its days. */
    private static final int MAX_COPIES = 8192;

    /** As estimated from above. A block must fit in one record of a backup. */
    private static final int MAX_BYTES = 640 << 10;

    private static final int COPY_BYTES = 32;

    private final Consumer<BlockEncoder> taker;
    private BlockEncoder block = new BlockEncoder();
    private int copies;

    public BlockCutter(Consumer<BlockEncoder> taker) {
        this.taker = taker;
    }

    /** A group with too many copies for one block goes on in the next. One with none is left out. */
    public void add(Group group) {
        int more = group.copies().size();
        if (more > MAX_COPIES) {
            ListUtils.partition(group.copies(), MAX_COPIES).forEach(some -> add(group.with(some)));
        } else if (more > 0) {
            if (copies + more > MAX_COPIES || block.headBytes() + COPY_BYTES * copies > MAX_BYTES) {
                finish();
            }
            block.add(group);
            copies += more;
        }
    }

    /** Hands over what it holds. */
    public void finish() {
        if (copies > 0) {
            BlockEncoder full = block;
            block = new BlockEncoder();
            copies = 0;
            taker.accept(full);
        }
    }
}
