package io.rollcall.feature.backup;

import io.rollcall.engine.archive.files.Archive;
import io.rollcall.engine.days.Leases;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.kept.BlockStore;
import io.rollcall.engine.kept.KeptCompactor;
import io.rollcall.engine.kept.KeptIndexes;
import io.rollcall.engine.kept.SliceCursor;
import io.rollcall.engine.kept.StoredBlock;
import io.rollcall.engine.kept.blocks.BlockCutter;
import io.rollcall.platform.app.App;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Consumer;

/** Copies an app's kept events, from Redis and the archive alike. Their ids are claimed anew by a restore. It blocks. */
@Singleton
record KeptCopier(KeptIndexes indexes, BlockStore store, KeptCompactor compactor, Archive archive, Leases leases) {
    void save(App app, Consumer<Part> file) {
        indexes.of(app, Days.ALL)
                .bySegment()
                .forEach((segment, days) -> days.forEach((day, kept) -> {
                    if (kept.lost()) {
                        file.accept(new Part.KeptLoss(day, segment));
                    }
                    if (kept.hasEvents()) {
                        save(new SliceId(app, day, segment), file);
                    }
                }));
    }

    /** Moves a restored slice on to the archive, if there is one. */
    void archive(SliceId id, Runnable alive) {
        if (archive.configured()) {
            try (Leases.Lease lease = leases.await(id.app().incarnation())) {
                compactor.mergeWhole(id, true, alive);
            }
        }
    }

    private void save(SliceId id, Consumer<Part> file) {
        List<StoredBlock> blocks = store.list(id);
        boolean archived = blocks.stream().anyMatch(StoredBlock::isArchived);
        BlockCutter records = new BlockCutter(
                full -> file.accept(new Part.KeptEvents(id.day(), id.segment(), archived, full.groups())));
        for (SliceCursor slice = new SliceCursor(store, id, blocks, null, any -> true); slice.next(); ) {
            records.add(slice.group());
        }
        records.finish();
    }
}
