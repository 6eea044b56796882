package io.rollcall.engine.sets;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;

/**
 * The union of the last so many sets. It is a queue made of two stacks: the older sets are kept as unions of each with
 * all after it, the newer ones beside one running union. A step then costs three unions, whatever the width.
 */
public final class SlidingUnion {
    private final int width;
    private final Deque<Bits> older = new ArrayDeque<>();
    private final Deque<Bits> newer = new ArrayDeque<>();
    private Bits allNewer = Bits.empty();

    public SlidingUnion(int width) {
        this.width = width;
    }

    public void add(Bits bits) {
        if (older.size() + newer.size() == width) {
            if (older.isEmpty()) {
                for (Bits suffix = Bits.empty(); !newer.isEmpty(); older.push(suffix)) {
                    suffix = suffix.or(newer.pop());
                }
                allNewer = Bits.empty();
            }
            older.pop();
        }
        newer.push(bits);
        allNewer = allNewer.or(bits);
    }

    public Bits bits() {
        return older.isEmpty() ? allNewer : older.element().or(allNewer);
    }

    /** The heap that its sets take. */
    public long bytes() {
        return Stream.concat(older.stream(), newer.stream())
                        .mapToLong(Bits::bytes)
                        .sum()
                + allNewer.bytes();
    }
}
