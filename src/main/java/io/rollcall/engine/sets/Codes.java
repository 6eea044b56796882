package io.rollcall.engine.sets;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * A small number for each offset of a segment, or 0 for none. The numbers are bit-sliced: plane n is the set of offsets
 * whose number has bit n. So the offsets with one number take a set operation for each plane, however many numbers there are.
 */
public record Codes(List<Bits> planes) {
    public static final Codes NONE = new Codes(List.of());
    /** With more planes, looking each offset up is quicker than halving sets. */
    private static final int MAX_HALVED = 7;

    /** Gives offsets their numbers. An offset may be given only one. */
    public static final class Builder {
        private final List<Union> planes = new ArrayList<>();

        public void add(int offset, int code) {
            for (int rest = code; rest != 0; rest &= rest - 1) {
                plane(Integer.numberOfTrailingZeros(rest)).add(offset);
            }
        }

        public void add(Bits offsets, int code) {
            for (int rest = code; rest != 0; rest &= rest - 1) {
                plane(Integer.numberOfTrailingZeros(rest)).add(offsets);
            }
        }

        public Codes build() {
            return new Codes(planes.stream().map(Union::bits).toList());
        }

        private Union plane(int n) {
            while (planes.size() <= n) {
                planes.add(new Union());
            }
            return planes.get(n);
        }
    }

    public int of(int offset) {
        int code = 0;
        for (int n = 0; n < planes.size(); n++) {
            code |= planes.get(n).contains(offset) ? 1 << n : 0;
        }
        return code;
    }

    /** The offsets that have a number. */
    public Bits any() {
        Union any = new Union();
        planes.forEach(any::add);
        return any.bits();
    }

    /** The offsets that have one number, other than 0. */
    public Bits having(int code) {
        if (code >> planes.size() != 0) {
            return Bits.empty();
        }
        int lowest = Integer.numberOfTrailingZeros(code);
        Bits kept = planes.get(lowest);
        for (int n = 0; n < planes.size(); n++) {
            if (n != lowest) {
                kept = (code >> n & 1) == 1 ? kept.and(planes.get(n)) : kept.minus(planes.get(n));
            }
        }
        return kept;
    }

    /** Divides some offsets by their numbers, and gives each part that is not empty. */
    public void each(Bits among, ObjIntConsumer<Bits> parts) {
        halve(among, planes.size() - 1, 0, parts);
    }

    /** How many of some offsets have each number. Those past the end of the array have none. */
    public int[] counts(Bits among) {
        int[] counts = new int[1 << planes.size()];
        if (planes.size() > MAX_HALVED) {
            among.stream().forEach(offset -> counts[of(offset)]++);
        } else {
            each(among, (part, code) -> counts[code] = part.count());
        }
        return counts;
    }

    private void halve(Bits members, int plane, int code, ObjIntConsumer<Bits> parts) {
        if (members.isEmpty()) {
            return;
        }
        if (plane < 0) {
            parts.accept(members, code);
            return;
        }
        halve(members.and(planes.get(plane)), plane - 1, code | 1 << plane, parts);
        halve(members.minus(planes.get(plane)), plane - 1, code, parts);
    }
}
