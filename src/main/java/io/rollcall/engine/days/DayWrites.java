package io.rollcall.engine.days;

import io.rollcall.engine.bitmap.Payload;
import io.rollcall.engine.rows.Block;
import io.rollcall.engine.rows.CombinationNumbers;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.rows.Rows;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import jakarta.inject.Singleton;
import java.util.List;

/** Adds pieces to slices, past the journal. Methods block, and do not wait for a replica. */
@Singleton
public record DayWrites(RedisCalls calls) {
    private static final Script ADD = Script.irreplaceable("engine/days/add.lua");
    private static final Script PUT_BACK = new Script("engine/days/put-back.lua");

    /** The field under which a live write adds a block to a slice's tail. */
    public static String tailField(Block block) {
        return SliceHead.fieldOf(block, false);
    }

    /**
     * The calls that add a piece, and set some of the slice's flags.
     *
     * @param moving whether it is only being moved, and so may be written at {@code maxmemory}
     */
    public List<Call> adding(SliceId id, Piece piece, int flags, boolean moving) {
        return calls(moving ? PUT_BACK : ADD, id, piece, flags, false);
    }

    /**
     * Adds pieces that are only being moved or rewritten, even at {@code maxmemory}.
     *
     * @param packed whether they repeat nothing else in the slice, and so need no compacting
     */
    public void putBack(SliceId id, List<Piece> pieces, int flags, boolean packed) {
        pieces.forEach(piece -> calls(PUT_BACK, id, piece, flags, packed).forEach(calls::await));
    }

    private static List<Call> calls(Script script, SliceId id, Piece piece, int flags, boolean packed) {
        Bits users = piece.users();
        if (piece instanceof Crowd small && !Payload.isBitmap(users)) {
            Rows row = new Rows(new CombinationNumbers());
            row.add(small);
            return row.pack().stream()
                    .flatMap(block -> calls(script, id, block, flags, packed).stream())
                    .toList();
        }
        Call call = id.call(script).arg(flags);
        if (piece instanceof Block block) {
            call.arg(block.onlyKey()).arg(SliceHead.fieldOf(block, packed)).arg(block.content());
        } else {
            call.arg(((Crowd) piece).combination().key()).arg("").arg("");
        }
        return List.of(Payload.append(call, users));
    }
}
