package io.rollcall.engine.rows;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.sets.Bits;
import java.util.List;

/**
 * Some rows of one segment of one day. A row is a combination and the users who had it. Pieces may repeat each other, and
 * a day is the union of them, so adding one never needs a look at the others.
 */
public sealed interface Piece permits Block, Crowd {
    RowCursor rows();

    /** The users of all its rows. */
    Bits users();

    /** The event names and tag values of all its rows. */
    default List<String> names() {
        return rows().names().stream().filter(Combination::isName).toList();
    }

    /** About what it takes, stored or in memory. */
    int bytes();
}
