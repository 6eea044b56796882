package io.rollcall.engine.archive;

import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.days.DayWrites;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.Slice;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.model.ImportIds;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.rows.RowEdit;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Clock;

/**
 * Applies {@code keepDays}. A slice's rows join those of {@link Days#BEFORE_ALL}, so that its users are never taken for new
 * ones, and then it expires in Redis and in the archive.
 */
@Singleton
record Expiry(
        SliceReader reader, DayWrites writes, Compactor compactor, Archiver archiver, RedisCalls calls, Clock clock) {
    private static final Script EXPIRE = new Script("engine/archive/expire.lua");

    /** Blocks, and is for the holder of the lease. Returns false if the slice changed meanwhile, and so stays for now. */
    boolean expire(SliceId id, Runnable checkpoint) {
        checkpoint.run();
        Runnable sameRedis = calls.failoverCheck();
        Slice slice = reader.read(id, Wanted.ALL_ROWS);
        SliceId seen = new SliceId(id.app(), Days.BEFORE_ALL, id.segment());
        // With their imports' ids, the rows of different days would never be found to repeat each other.
        RowEdit anonymous = RowEdit.of(combination -> ImportIds.isUndoable(combination.importId(), clock)
                ? combination
                : combination.from(null).kept(false));
        for (Piece piece : slice.pieces()) {
            checkpoint.run();
            sameRedis.run();
            writes.putBack(seen, anonymous.apply(piece), slice.head().flags() & SegmentDays.SINGLE_TAGS, false);
            compactor.wrote(seen, true);
        }
        checkpoint.run();
        sameRedis.run();
        boolean expired = calls.await(id.call(EXPIRE).arg(slice.head().stamp())).toBoolean();
        slice.head().archived().ifPresent(location -> archiver.noteLitter(id.app()));
        return expired;
    }
}
