package io.rollcall.engine.rows;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.sets.Bits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** Gathers pairs of a combination and a user, in any order and with repeats, and packs them into pieces. */
public final class Rows {
    /** A block ends with the row that takes it past this size, so that no command moves much more. */
    private static final int BLOCK_BYTES = 64 << 10;

    private final CombinationNumbers numbers;

    /** A combination's number in the high half, and an offset in the low. */
    private long[] pairs = new long[4];

    private int size;

    public Rows(CombinationNumbers numbers) {
        this.numbers = numbers;
    }

    /** Returns by how many bytes that made it grow. */
    public int add(int combination, int offset) {
        int growth = nextGrowth();
        if (growth > 0) {
            pairs = Arrays.copyOf(pairs, 2 * size);
        }
        pairs[size++] = (long) combination << Integer.SIZE | offset;
        return growth;
    }

    /** Adds a whole row, and returns by how many bytes that made it grow. */
    public int add(Crowd row) {
        int combination = numbers.of(row.combination());
        return row.users().stream().map(offset -> add(combination, offset)).sum();
    }

    /** By how many bytes the next pair would make it grow. */
    public int nextGrowth() {
        return size == pairs.length ? size * Long.BYTES : 0;
    }

    public int size() {
        return size;
    }

    /**
     * Bounds the number of rows. Those with several tags, past so many of them, become a row for each tag. They then
     * still answer for any one tag, and no longer for two. Returns whether there were any.
     */
    public boolean separateTagsPast(int most) {
        if (size <= most) {
            return false;
        }
        sort();
        int rows = 0;
        for (int from = 0; from < size; from = endOfRow(pairs, from, size)) {
            rows++;
        }
        if (rows <= most) {
            return false;
        }
        long[] sorted = pairs;
        int count = size;
        pairs = new long[sorted.length];
        size = 0;
        int left = most;
        for (int from = 0, to; from < count; from = to) {
            to = endOfRow(sorted, from, count);
            Combination whole = numbers.get((int) (sorted[from] >>> Integer.SIZE));
            boolean separated = whole.tags().size() > 1 && --left < 0;
            for (Combination kept : separated ? whole.singleTags() : List.of(whole)) {
                int number = numbers.of(kept);
                for (int i = from; i < to; i++) {
                    add(number, (int) sorted[i]);
                }
            }
        }
        return left < 0;
    }

    /** Blocks, and a crowd for each row that has enough users. */
    public List<Piece> pack() {
        return pack(combination -> false);
    }

    /** The same, with a crowd too for each row that is to join one which exists. */
    public List<Piece> pack(Predicate<Combination> crowded) {
        if (size >= 4 * Crowd.MIN_USERS && hasOneRow()) {
            Crowd all = crowd(0, size);
            if (all.users().count() >= Crowd.MIN_USERS) {
                return List.of(all);
            }
        }
        sort();
        List<Piece> pieces = new ArrayList<>();
        BlockWriter block = new BlockWriter();
        for (int from = 0, to; from < size; from = to) {
            to = endOfRow(pairs, from, size);
            Combination combination = combinationAt(from);
            if (to - from >= Crowd.MIN_USERS || crowded.test(combination)) {
                pieces.add(crowd(from, to));
            } else {
                block.add(combination, pairs, from, to);
            }
            if (block.bytes() >= BLOCK_BYTES || (to == size && block.bytes() > 0)) {
                pieces.add(block.block());
                block = new BlockWriter();
            }
        }
        return pieces;
    }

    private Crowd crowd(int from, int to) {
        return new Crowd(combinationAt(from), Bits.of(offsets(from, to)));
    }

    private int[] offsets(int from, int to) {
        int[] offsets = new int[to - from];
        for (int i = from; i < to; i++) {
            offsets[i - from] = (int) pairs[i];
        }
        return offsets;
    }

    private Combination combinationAt(int index) {
        return numbers.get((int) (pairs[index] >>> Integer.SIZE));
    }

    private boolean hasOneRow() {
        return endOfRow(pairs, 0, size) == size;
    }

    private static int endOfRow(long[] pairs, int from, int size) {
        int to = from + 1;
        while (to < size && pairs[to] >>> Integer.SIZE == pairs[from] >>> Integer.SIZE) {
            to++;
        }
        return to;
    }

    private void sort() {
        Arrays.sort(pairs, 0, size);
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (kept == 0 || pairs[kept - 1] != pairs[i]) {
                pairs[kept++] = pairs[i];
            }
        }
        size = kept;
    }
}
