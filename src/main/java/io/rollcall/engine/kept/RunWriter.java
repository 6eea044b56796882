package io.rollcall.engine.kept;

import io.rollcall.engine.kept.blocks.BlockCutter;
import io.rollcall.engine.kept.blocks.BlockEncoder;
import io.rollcall.engine.kept.blocks.Copy;
import io.rollcall.engine.kept.blocks.Group;
import io.rollcall.engine.kept.blocks.KeptBlock;
import io.rollcall.engine.kept.blocks.Origins;
import io.rollcall.platform.redis.Stamps;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Packs groups that come in their order as the blocks of a new run. */
final class RunWriter {
    interface Sink {
        void write(StoredBlock stored, KeptBlock block, List<Group> groups);
    }

    final String run = Stamps.random();

    private final Sink sink;
    private final BlockCutter cutter = new BlockCutter(this::write);
    private @Nullable Group last;
    private int blocks;

    RunWriter(Sink sink) {
        this.sink = sink;
    }

    /** The earliest day from some epoch day on when any copy of some groups arrived, or 0 if none did. */
    static int firstArrival(List<Group> groups, int from) {
        int first = 0;
        String seen = Origins.SETTLED;
        for (Group group : groups) {
            for (Copy copy : group.copies()) {
                if (!copy.origin().equals(seen)) {
                    seen = copy.origin();
                    int day = Origins.dayOf(seen);
                    first = day >= from && (first == 0 || day < first) ? day : first;
                }
            }
        }
        return first;
    }

    void add(Group group) {
        cutter.add(group);
    }

    /** Writes the rest, and returns the number of all its blocks. */
    int finish() {
        cutter.finish();
        return blocks;
    }

    private void write(BlockEncoder full) {
        List<Group> groups = full.groups();
        KeptBlock block = full.encode();
        boolean goesOn = last != null && Group.ORDER.compare(last, groups.get(0)) == 0;
        last = groups.get(groups.size() - 1);
        sink.write(StoredBlock.of(run, blocks++, groups, block, goesOn), block, groups);
    }
}
