package io.rollcall.engine.rows;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.sets.Bits;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes a removal's events, or some users, out of pieces. It is for one thread. */
public final class RowEdit {

    private final Function<Combination, @Nullable Combination> leaves;
    private final Bits erased;

    private RowEdit(Function<Combination, @Nullable Combination> leaves, Bits erased) {
        this.leaves = leaves;
        this.erased = erased;
    }

    /** An edit by a function that gives what is left of a combination: itself if it stays as it is, and null if its row goes. */
    public static RowEdit of(Function<Combination, @Nullable Combination> leaves) {
        return new RowEdit(leaves, Bits.empty());
    }

    public static RowEdit erasing(int offset) {
        return erasing(Bits.of(offset));
    }

    public static RowEdit erasing(Bits offsets) {
        return new RowEdit(combination -> combination, offsets);
    }

    /** What is left of a piece, which is a list of just that piece if nothing changes. */
    public List<Piece> apply(Piece piece) {
        boolean erasing = !erased.isEmpty();
        if (erasing && piece.users().andCount(erased) == 0) {
            return List.of(piece);
        }
        if (piece instanceof Crowd crowd) {
            Combination left = leaves.apply(crowd.combination());
            if (!erasing && crowd.combination().equals(left)) {
                return List.of(piece);
            }
            Bits users = crowd.users().minus(erased);
            return left == null || users.isEmpty() ? List.of() : List.of(new Crowd(left, users).compact());
        }
        CombinationNumbers numbers = new CombinationNumbers();
        Rows kept = new Rows(numbers);
        boolean changed = erasing;
        for (RowCursor row = piece.rows(); row.next(); ) {
            Combination before = Combination.parse(row.key());
            Combination left = leaves.apply(before);
            changed |= !before.equals(left);
            if (left != null) {
                int number = numbers.of(left);
                row.forEach(offset -> {
                    if (!erased.contains(offset)) {
                        kept.add(number, offset);
                    }
                });
            }
        }
        return changed ? kept.pack() : List.of(piece);
    }
}
