package io.rollcall.engine.query;

import io.rollcall.engine.bitmap.Payload;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.rows.RowSelector;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.redis.Call;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/**
 * One segment's users on some days, for Redis to combine: the large bitmaps, which have stayed there, and all the rest.
 *
 * @param archived whether any of the rest came from outside Redis
 */
record DayUnion(List<String> keys, Bits rest, boolean archived) {
    /** More would keep Redis over a millisecond or two. */
    static final int MAX_KEYS = 64;

    /** Blocks, and fails if a day from {@code needed} on has expired. */
    static DayUnion read(SliceReader slices, DayIndex index, int segment, List<LocalDate> days, LocalDate needed) {
        RowSelector selector = new RowSelector(index.filter(), Split.NONE);
        List<String> keys = new ArrayList<>();
        Union rest = new Union();
        boolean[] archived = {false};
        slices.read(index, segment, days, needed, Wanted.of(index.filter()).leavingLarge(), slice -> {
            keys.addAll(slice.keysLeft());
            slice.pieces().forEach(piece -> selector.select(piece, group -> rest));
            archived[0] |= slice.head().archived().isPresent();
        });
        return new DayUnion(keys, rest.bits(), archived[0]);
    }

    /** Puts it at the end of a script's arguments: the number of keys, the keys, and the rest. */
    Call appendTo(Call call) {
        return Payload.append(call.arg(keys.size()).args(keys), rest);
    }
}
