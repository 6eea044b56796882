package io.rollcall.engine.rows;

import io.rollcall.engine.model.Combination;
import java.util.HashMap;
import java.util.Map;

/** Puts rows together as a {@link Block}. */
final class BlockWriter {
    private final Map<String, Integer> indexes = new HashMap<>();
    private final VarintWriter names = new VarintWriter();
    private final VarintWriter rows = new VarintWriter();

    /** Adds a row whose offsets are the low halves of some numbers, in rising order. */
    void add(Combination combination, long[] offsets, int from, int to) {
        rows.unsigned(combination.parts().size());
        for (String part : combination.parts()) {
            rows.unsigned(indexOf(part));
        }
        int length = 0;
        for (int i = from; i < to; i++) {
            length += VarintWriter.length(gap(offsets, from, i));
        }
        rows.unsigned(length);
        for (int i = from; i < to; i++) {
            rows.unsigned(gap(offsets, from, i));
        }
    }

    int bytes() {
        return names.size() + rows.size();
    }

    Block block() {
        VarintWriter whole = new VarintWriter();
        whole.unsigned(indexes.size());
        whole.append(names);
        whole.append(rows);
        return new Block(whole.toArray());
    }

    private int indexOf(String part) {
        Integer known = indexes.get(part);
        if (known != null) {
            return known;
        }
        names.ascii(part);
        indexes.put(part, indexes.size());
        return indexes.size() - 1;
    }

    private static int gap(long[] offsets, int from, int i) {
        return (int) offsets[i] - (i == from ? 0 : (int) offsets[i - 1]);
    }
}
