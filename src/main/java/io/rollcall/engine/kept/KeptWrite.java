package io.rollcall.engine.kept;

import io.rollcall.engine.days.SliceId;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Script;

/**
 * What {@code add_kept} in {@code engine/kept/blocks.lua} adds to a slice.
 *
 * @param unsettled with {@code today}, an epoch day: see {@link KeptIndex.KeptDay#unsettled}
 * @param claims with {@code users}, see {@link io.rollcall.engine.kept.blocks.IdClaims}
 */
@SuppressWarnings("ArrayRecordComponent") // It is only passed on.
public record KeptWrite(
        SliceId slice, String field, byte[] block, int unsettled, int today, byte[] claims, byte[] users) {
    /** How many {@link #appendTo} adds. */
    public static final int ARGUMENTS = 6;

    private static final Script ADD = new Script("engine/kept/add.lua");

    public Call appendTo(Call call) {
        return call.arg(field).arg(block).arg(unsettled).arg(today).arg(claims).arg(users);
    }

    /** A call of its own, for a write that skips the journal. */
    public Call call() {
        return appendTo(slice.call(ADD));
    }

    /** About the microseconds that it takes Redis. */
    public int cost() {
        return 15 + block.length / 256 + claims.length / 6;
    }
}
