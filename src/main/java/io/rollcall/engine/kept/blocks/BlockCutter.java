package io.rollcall.engine.kept.blocks;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.collections4.ListUtils;

/** Cuts a stream of groups into lists that each make a block of a bounded size. */
public final class BlockCutter {
    /** More would spread a head's cost over more events, but a reader holds a block for each of its days. */
    private static final int MAX_COPIES = 16_384;

    /** As estimated from above. A block must fit in one record of a backup. */
    private static final int MAX_BYTES = 640 << 10;

    private static final int COPY_BYTES = 24;

    private final Consumer<List<Group>> taker;
    private final Set<String> names = new HashSet<>();
    private LongIntMap combinations = new LongIntMap();
    private List<Group> groups = new ArrayList<>();
    private int copies;
    private int bytes;

    public BlockCutter(Consumer<List<Group>> taker) {
        this.taker = taker;
    }

    /** A group with too many copies for one block goes on in the next. One with none is left out. */
    public void add(Group group) {
        if (group.copies().size() > MAX_COPIES) {
            ListUtils.partition(group.copies(), MAX_COPIES).forEach(some -> add(group.with(some)));
            return;
        }
        if (group.copies().isEmpty()) {
            return;
        }
        if (copies + group.copies().size() > MAX_COPIES || bytes > MAX_BYTES) {
            finish();
        }
        groups.add(group);
        copies += group.copies().size();
        bytes += COPY_BYTES * group.copies().size();
        if (combinations.get(group.hash()) == LongIntMap.MISSING) {
            combinations.put(group.hash(), 0);
            for (String part : group.parts()) {
                bytes += names.add(part) ? part.length() + 4 : 2;
            }
        }
    }

    /** Hands over what it holds. */
    public void finish() {
        if (!groups.isEmpty()) {
            List<Group> full = groups;
            groups = new ArrayList<>();
            combinations = new LongIntMap();
            names.clear();
            copies = 0;
            bytes = 0;
            taker.accept(full);
        }
    }
}
