package io.rollcall.engine.kept;

import io.rollcall.engine.archive.files.Archive;
import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.days.SliceFile;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.kept.blocks.Group;
import io.rollcall.engine.kept.blocks.KeptBlock;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Stamps;
import jakarta.inject.Singleton;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts a new run in the place of some of a slice's blocks, in Redis or in the archive. The run is hidden until one script
 * shows it and drops the old blocks, so there is nothing to undo at whichever step the process dies. It blocks, and is for
 * the holder of the app's lease.
 */
@Singleton
record KeptRewrites(RedisCalls calls, Archive archive, Compactor compactor) {
    private static final Script REWRITE = new Script("engine/kept/rewrite.lua");
    private static final int FILE_BYTES = 4 << 20;

    /** What a rewrite does to the slice's events. */
    enum Outcome {
        SAME,
        /** Some are elsewhere now. If Redis loses that, the mover finds them again. */
        MOVED,
        REMOVED,
        /** Removed, while their rows stay. */
        LOST
    }

    /**
     * @param settledBefore the epoch day before which its copies have been settled as far as they can be, or 0
     * @param checkpoint runs before each step, and may throw to stop there
     */
    Rewrite begin(SliceId id, boolean toArchive, int settledBefore, Runnable checkpoint) {
        Rewrite rewrite = new Rewrite(id, toArchive, settledBefore, checkpoint);
        rewrite.send(rewrite.step("begin"));
        return rewrite;
    }

    final class Rewrite {
        private final SliceId id;
        private final boolean toArchive;
        private final int settledBefore;
        private final Runnable checkpoint;
        private final RunWriter writer = new RunWriter(this::write);
        private final ByteArrayOutputStream file = new ByteArrayOutputStream();
        private final List<StoredBlock> inFile = new ArrayList<>();
        private int unsettled;

        private Rewrite(SliceId id, boolean toArchive, int settledBefore, Runnable checkpoint) {
            this.settledBefore = settledBefore;
            this.id = id;
            this.toArchive = toArchive;
            this.checkpoint = checkpoint;
        }

        /** The groups come in their order. */
        void add(Group group) {
            writer.add(group);
        }

        /** If any of the old blocks is archived, all of the slice's archived ones must be among them. */
        void replace(List<StoredBlock> old, Outcome outcome) {
            int blocks = writer.finish();
            upload();
            Call end = step("end").arg(blocks).arg(outcome.name()).arg(unsettled);
            old.forEach(block -> end.arg(block.field()));
            send(outcome == Outcome.REMOVED ? end.irreplaceable() : end);
            if (old.stream().anyMatch(StoredBlock::isArchived)) {
                // So that the archive's job comes to delete the old files.
                compactor.wrote(id, false);
            }
        }

        private void write(StoredBlock stored, KeptBlock block, List<Group> groups) {
            // An older copy that was just left as it is settles together with the younger one that is in its way.
            int arrival = RunWriter.firstArrival(groups, Math.max(1, settledBefore));
            unsettled = arrival > 0 && (unsettled == 0 || arrival < unsettled) ? arrival : unsettled;
            if (!toArchive) {
                send(step("add").arg(stored.field()).arg(block.content()));
                return;
            }
            inFile.add(stored);
            file.writeBytes(block.content());
            if (file.size() >= FILE_BYTES) {
                upload();
            }
        }

        /** As with a slice's rows, the file is litter until the slice names it. */
        private void upload() {
            if (inFile.isEmpty()) {
                return;
            }
            String name = Stamps.random() + ".rk3";
            send(step("upload").arg(name));
            calls.awaitReplica(id.partition());
            // So that the archive's job comes to delete it, should this fail.
            compactor.wrote(id, false);
            checkpoint.run();
            archive.put(new SliceFile(id, name).file(), file.toByteArray());
            Call add = step("add");
            int offset = 0;
            for (StoredBlock block : inFile) {
                add.arg(block.in(name, offset).field()).arg("");
                offset += block.bytes();
            }
            send(add);
            inFile.clear();
            file.reset();
        }

        private Call step(String name) {
            return id.call(REWRITE).arg(name).arg(writer.run);
        }

        private void send(Call step) {
            checkpoint.run();
            if (!calls.await(step).toBoolean()) {
                throw new Busy("the day %s changed while it was rewritten; send the request again".formatted(id.day()));
            }
        }
    }
}
