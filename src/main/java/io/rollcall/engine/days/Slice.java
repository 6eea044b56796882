package io.rollcall.engine.days;

import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * One segment of one day, as it was read. It is the union of all its pieces and keys. One that is too large to hold has
 * nothing of its own but a head, and its {@link #parts} and {@link #pieces} are fetched anew whenever they are gone through.
 *
 * @param inRedis by their fields
 * @param elsewhere from the archive
 * @param keysLeft the bitmaps that were {@link Wanted#leaveLarge left} in Redis
 */
public record Slice(
        SliceHead head,
        Map<String, Piece> inRedis,
        List<Piece> elsewhere,
        List<String> keysLeft,
        @Nullable Iterable<Slice> unfetched) {
    /** Stands for the field of the bitmap of everyone. */
    public static final String EVERYONE = "";

    Slice(SliceHead head, Map<String, Piece> inRedis, List<Piece> elsewhere, List<String> keysLeft) {
        this(head, inRedis, elsewhere, keysLeft, null);
    }

    public LocalDate day() {
        return head.id().day();
    }

    /** Slices that each hold their pieces, and together make this one. */
    public Iterable<Slice> parts() {
        return unfetched == null ? List.of(this) : unfetched;
    }

    public Iterable<Piece> pieces() {
        if (unfetched == null) {
            return held();
        }
        return () -> StreamSupport.stream(unfetched.spliterator(), false)
                .flatMap(part -> part.held().stream())
                .iterator();
    }

    /** The pieces of a part. */
    public List<Piece> held() {
        return Stream.concat(inRedis.values().stream(), elsewhere.stream()).toList();
    }

    /** The users of all its pieces. */
    public Bits users() {
        Union users = new Union();
        pieces().forEach(piece -> users.add(piece.users()));
        return users.bits();
    }
}
