package io.rollcall.engine.sets;

import java.util.ArrayList;
import java.util.List;

/**
 * In how many of the added sets each offset lies. The counts are bit-sliced: plane n is the set of offsets whose count
 * has bit n, so adding a set is a binary addition done for all offsets at once.
 */
public final class Tally {
    private final List<Bits> planes = new ArrayList<>();

    public void add(Bits bits) {
        Bits carry = bits;
        for (int n = 0; !carry.isEmpty(); n++) {
            if (n == planes.size()) {
                planes.add(carry);
                return;
            }
            Bits plane = planes.get(n);
            planes.set(n, plane.xor(carry));
            carry = plane.and(carry);
        }
    }

    /** The offsets that lie in {@code times} sets or more, for {@code times} from 1. */
    public Bits atLeast(int times) {
        if (times >> planes.size() != 0) {
            return Bits.empty();
        }
        int lowest = Integer.numberOfTrailingZeros(times);
        Bits enough = planes.get(lowest);
        for (int n = lowest + 1; n < planes.size(); n++) {
            enough = (times >> n & 1) == 1 ? enough.and(planes.get(n)) : enough.or(planes.get(n));
        }
        return enough;
    }

    /** Each offset's number of sets. */
    public Codes codes() {
        return new Codes(List.copyOf(planes));
    }

    /** The heap that its planes take. */
    public long bytes() {
        return planes.stream().mapToLong(Bits::bytes).sum();
    }
}
