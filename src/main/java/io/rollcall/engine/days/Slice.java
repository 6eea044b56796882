package io.rollcall.engine.days;

import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One segment of one day, as it was read. It is the union of all its pieces and keys.
 *
 * @param inRedis by their fields
 * @param elsewhere from the archive
 * @param keysLeft the bitmaps that were {@link Wanted#leaveLarge left} in Redis
 */
public record Slice(SliceHead head, Map<String, Piece> inRedis, List<Piece> elsewhere, List<String> keysLeft) {
    /** Stands for the field of the bitmap of everyone. */
    public static final String EVERYONE = "";

    public LocalDate day() {
        return head.id().day();
    }

    public List<Piece> pieces() {
        return Stream.concat(inRedis.values().stream(), elsewhere.stream()).toList();
    }

    /** The users of all its pieces. */
    public Bits users() {
        Union users = new Union();
        pieces().forEach(piece -> users.add(piece.users()));
        return users.bits();
    }
}
