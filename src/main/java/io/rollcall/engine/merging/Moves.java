package io.rollcall.engine.merging;

import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The linked ids of one segment that are being moved, and where to. It is for one thread. */
final class Moves {
    private record Move(UserId id, Position user) {}

    private final Map<Integer, Move> byOffset = new HashMap<>();
    private @Nullable Bits offsets;
    private Bits found = Bits.empty();

    void add(int offset, UserId id, Position user) {
        byOffset.put(offset, new Move(id, user));
        offsets = null;
    }

    Bits offsets() {
        if (offsets == null) {
            offsets = Bits.of(
                    byOffset.keySet().stream().mapToInt(Integer::intValue).toArray());
        }
        return offsets;
    }

    Position userOf(int offset) {
        return at(offset).user();
    }

    /** The ids of those among some users who are being moved, and were not given before. */
    List<UserId> newlyFound(Bits users) {
        Bits fresh = users.and(offsets()).minus(found);
        found = found.or(fresh);
        return fresh.stream().mapToObj(offset -> at(offset).id()).toList();
    }

    private Move at(int offset) {
        return Objects.requireNonNull(byOffset.get(offset));
    }
}
