package io.rollcall.engine.rows;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.Tag;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.ids.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Rows as bytes, every number a varint. First come the names: how many, and each one's length and ASCII. Then, to the end,
 * the rows: how many parts the combination has, each one's index among the names, the length of the rest, and the gaps
 * between the users' offsets.
 *
 * <p>A block spells out its own names, so there is no shared numbering that a failover could roll back.
 */
public final class Block implements Piece {
    /** A name, its tags, and an import. */
    private static final int MAX_PARTS = Tag.MAX_PER_EVENT + 2;

    private final byte[] content;

    public Block(byte[] content) {
        this.content = content;
    }

    /** A block from outside, such as a backup. It fails unchecked unless every row is one that could have been written. */
    public static Block checked(byte[] content) {
        Block block = new Block(content);
        for (RowCursor row = block.rows(); row.next(); ) {
            Combination combination = Combination.parse(row.key());
            for (int n = 0; n < Math.max(row.parts(), combination.parts().size()); n++) {
                require(n < row.parts()
                        && combination.parts().get(n).equals(row.names().get(row.part(n))));
            }
            row.forEach(offset -> require(offset >= 0 && offset < Position.SEGMENT_BITS));
        }
        require(!block.users().isEmpty());
        return block;
    }

    /** The bytes themselves, which no one may change. */
    public byte[] content() {
        return content;
    }

    /** The key of its combination if it has just one row, and else nothing. */
    public String onlyKey() {
        RowCursor row = rows();
        String first = row.next() ? row.key() : "";
        return row.next() ? "" : first;
    }

    /** Which of its rows lack the mark of kept events: 1 if any with a name does, plus 2 if any without one does. */
    public int unkept() {
        int found = 0;
        for (RowCursor row = rows(); found != 3 && row.next(); ) {
            found |= isKept(row) ? 0 : Combination.isName(row.names().get(row.part(0))) ? 1 : 2;
        }
        return found;
    }

    @Override
    public RowCursor rows() {
        return new Cursor();
    }

    @Override
    public Bits users() {
        Union users = new Union();
        for (RowCursor row = rows(); row.next(); ) {
            row.addTo(users);
        }
        return users.bits();
    }

    @Override
    public int bytes() {
        return content.length;
    }

    private static boolean isKept(RowCursor row) {
        return Combination.marksKept(row.names().get(row.part(row.parts() - 1)));
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException("rows that no app can have");
        }
    }

    private final class Cursor implements RowCursor {
        private final List<String> names = new ArrayList<>();
        private final int[] parts = new int[MAX_PARTS];
        private final VarintReader in = new VarintReader(content, 0);
        private int partCount;
        private int start;
        private int end;

        Cursor() {
            for (int left = in.count(); left > 0; left--) {
                names.add(in.ascii());
            }
            end = in.position();
        }

        @Override
        public List<String> names() {
            return names;
        }

        @Override
        public boolean next() {
            if (end == content.length) {
                return false;
            }
            in.moveTo(end);
            partCount = in.integer();
            for (int n = 0; n < partCount; n++) {
                parts[n] = in.integer();
            }
            int length = in.integer();
            require(length > 0);
            start = in.position();
            end = start + length;
            return true;
        }

        @Override
        public int parts() {
            return partCount;
        }

        @Override
        public int part(int n) {
            return parts[n];
        }

        @Override
        public void addTo(Union users) {
            in.moveTo(start);
            for (int offset = 0; in.position() < end; ) {
                offset += in.integer();
                users.add(offset);
            }
        }

        @Override
        public void forEach(IntConsumer offsets) {
            in.moveTo(start);
            for (int offset = 0; in.position() < end; ) {
                offset += in.integer();
                offsets.accept(offset);
            }
        }
    }
}
