package io.rollcall.engine.rows;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** One row as a bitmap, which is quicker to combine than a {@link Block} once it has many users. */
public final class Crowd implements Piece {
    /** From here on Redis combines a whole segment's bitmap sooner than the service reads the row. */
    public static final int MIN_USERS = 16_384;

    private final Combination combination;
    private final Supplier<Bits> users;
    private final int bytes;

    public Crowd(Combination combination, Bits users) {
        this(combination, () -> users, users.bytes());
    }

    private Crowd(Combination combination, Supplier<Bits> users, int bytes) {
        this.combination = combination;
        this.users = users;
        this.bytes = bytes;
    }

    public Combination combination() {
        return combination;
    }

    @Override
    public Bits users() {
        return users.get();
    }

    /** The same row in about a byte for each user, if that is less. It is for whoever must hold many crowds at once. */
    public Crowd compact() {
        Bits members = users();
        if (members.isEmpty() || members.count() >= bytes) {
            return this;
        }
        long[] offsets = members.stream().asLongStream().toArray();
        BlockWriter writer = new BlockWriter();
        writer.add(combination, offsets, 0, offsets.length);
        Block block = writer.block();
        return new Crowd(combination, block::users, block.bytes());
    }

    @Override
    public RowCursor rows() {
        return new RowCursor() {
            private boolean begun;

            @Override
            public List<String> names() {
                return combination.parts();
            }

            @Override
            public boolean next() {
                boolean first = !begun;
                begun = true;
                return first;
            }

            @Override
            public int parts() {
                return names().size();
            }

            @Override
            public int part(int n) {
                return n;
            }

            @Override
            public void addTo(Union union) {
                union.add(users());
            }

            @Override
            public void forEach(IntConsumer offsets) {
                users().stream().forEach(offsets);
            }
        };
    }

    @Override
    public int bytes() {
        return bytes;
    }
}
