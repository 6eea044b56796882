package io.rollcall.engine.deletion;

import io.rollcall.engine.archive.Archiver;
import io.rollcall.engine.bitmap.Payload;
import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.days.DayWrites;
import io.rollcall.engine.days.Leases;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.Slice;
import io.rollcall.engine.days.SliceHead;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.rows.RowEdit;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Takes rows or a user out of one slice, in Redis and in the archive, while events go on arriving. What is left of a piece
 * is added before the piece goes, and everyone is made to agree with the rows last, so it can be run again after a failure.
 */
@Singleton
public record SliceEditor(
        SliceReader reader, DayWrites writes, Archiver archiver, Compactor compactor, Leases leases, RedisCalls calls) {
    private static final Script SUBTRACT = new Script("engine/deletion/subtract.lua");
    private static final Script MEND = new Script("engine/deletion/mend.lua");
    private static final int MAX_TRIES = 20;

    private record Edit(RowEdit rows, boolean irreplaceable, BiConsumer<SliceHead, Collection<Piece>> before) {}

    /** Blocks. */
    void edit(SliceId id, RowEdit edit) {
        edit(id, edit, true, (head, pieces) -> {});
    }

    /**
     * Blocks.
     *
     * @param irreplaceable false if it would be done again after Redis had lost it
     * @param before is shown the pieces, some at a time, before anything is taken out of them
     */
    public void edit(SliceId id, RowEdit rows, boolean irreplaceable, BiConsumer<SliceHead, Collection<Piece>> before) {
        Edit edit = new Edit(rows, irreplaceable, before);
        try (Leases.Lease lease = leases.await(id.app().incarnation())) {
            for (int tries = 1; !(editRedis(id, edit) && editArchive(id, edit)); tries++) {
                if (tries == MAX_TRIES) {
                    throw new Busy("the day %s keeps changing; send the request again".formatted(id.day()));
                }
            }
            lease.requireUnbroken();
        }
    }

    /** False if the slice's layout changed meanwhile. The same holds below. */
    private boolean editRedis(SliceId id, Edit edit) {
        Runnable sameRedis = calls.failoverCheck();
        Slice slice = reader.read(id, Wanted.ALL_ROWS.inRedis());
        for (Slice part : slice.parts()) {
            if (!editPart(part, edit, sameRedis)) {
                return false;
            }
        }
        return slice.head().only() != null || !slice.head().has(SegmentDays.IN_REDIS) || reconcile(id, edit);
    }

    private boolean editPart(Slice slice, Edit edit, Runnable sameRedis) {
        SliceId id = slice.head().id();
        edit.before().accept(slice.head(), slice.inRedis().values());
        for (Map.Entry<String, Piece> stored : slice.inRedis().entrySet()) {
            Piece piece = stored.getValue();
            List<Piece> left = edit.rows().apply(piece);
            Bits leaving = piece instanceof Crowd ? piece.users() : Bits.empty();
            if (left.equals(List.of(piece))) {
                continue;
            } else if (piece instanceof Crowd was
                    && !left.isEmpty()
                    && ((Crowd) left.get(0)).combination().equals(was.combination())) {
                leaving = leaving.minus(left.get(0).users());
            } else {
                sameRedis.run();
                writes.putBack(id, left, 0, false);
                compactor.wrote(id, true);
            }
            sameRedis.run();
            if (!subtract(slice.head(), stored.getKey(), leaving, edit)) {
                return false;
            }
        }
        return true;
    }

    /** Makes everyone the users of the rows. */
    private boolean reconcile(SliceId id, Edit edit) {
        Slice everyone = reader.read(id, Wanted.EVERYONE.inRedis());
        Bits withRows = reader.read(id, Wanted.ALL_ROWS.inRedis()).users();
        Bits leaving = everyone.users().minus(withRows);
        if (!leaving.isEmpty()) {
            if (!subtract(everyone.head(), Slice.EVERYONE, leaving, edit)) {
                return false;
            }
            // An event that came between the reading and the subtraction has just lost its place among everyone.
            withRows = reader.read(id, Wanted.ALL_ROWS.inRedis()).users();
        }
        Bits missing = withRows.minus(everyone.users().minus(leaving));
        if (!missing.isEmpty()) {
            calls.await(Payload.append(id.call(MEND), missing));
        }
        return true;
    }

    private boolean editArchive(SliceId id, Edit edit) {
        if (reader.head(id).archived().isEmpty()) {
            return true;
        }
        Slice slice = reader.read(id, Wanted.ALL_ROWS);
        boolean changes = false;
        for (Slice part : slice.parts()) {
            edit.before().accept(part.head(), part.elsewhere());
            changes = changes
                    || part.elsewhere().stream()
                            .anyMatch(piece -> !edit.rows().apply(piece).equals(List.of(piece)));
        }
        return !changes || archiver.replace(slice, edit.rows());
    }

    private boolean subtract(SliceHead head, String field, Bits users, Edit edit) {
        Call call =
                Payload.append(head.id().call(SUBTRACT).arg(head.layoutStamp()).arg(field), users);
        return calls.await(edit.irreplaceable() ? call.irreplaceable() : call).toBoolean();
    }
}
