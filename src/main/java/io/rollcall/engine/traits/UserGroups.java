package io.rollcall.engine.traits;

import io.rollcall.engine.model.Split;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Codes;
import io.rollcall.engine.sets.Union;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;

/** A split in which every user is in exactly one group. The last is that of the users with no value. */
public final class UserGroups {
    private final List<String> names;
    private final int[] groupOfCode;
    private final IntFunction<Codes> codes;

    /** From the value behind each code, and the codes of any segment's users. */
    public UserGroups(Map<Integer, String> values, IntFunction<Codes> codes) {
        this.codes = codes;
        List<String> sorted = values.values().stream()
                .filter(value -> !value.equals(Split.NO_VALUE))
                .distinct()
                .sorted()
                .toList();
        names = ListUtils.union(sorted, List.of(Split.NO_VALUE));
        groupOfCode = new int[values.keySet().stream().reduce(0, Math::max) + 1];
        Arrays.setAll(groupOfCode, code -> {
            int group = Collections.binarySearch(sorted, values.getOrDefault(code, Split.NO_VALUE));
            return group < 0 ? sorted.size() : group;
        });
    }

    /** From a search that gives users of any segment with the index of a value. A user stays where they are first found. */
    public static UserGroups byFirst(List<String> names, BiConsumer<Integer, ObjIntConsumer<Bits>> search) {
        Map<Integer, String> values = new HashMap<>();
        names.forEach(name -> values.put(values.size() + 1, name));
        return new UserGroups(values, segment -> {
            Codes.Builder codes = new Codes.Builder();
            Union placed = new Union();
            search.accept(segment, (users, value) -> {
                Bits fresh = users.isEmpty() ? users : users.minus(placed.bits());
                if (!fresh.isEmpty()) {
                    codes.add(fresh, value + 1);
                    placed.add(fresh);
                }
            });
            return codes.build();
        });
    }

    public List<String> names() {
        return names;
    }

    /** How many figures {@link InSegment#count} needs: some for each group, and as many for all users. */
    public int figures(int width) {
        return (names.size() + 1) * width;
    }

    /** Blocks. */
    public InSegment in(int segment) {
        return new InSegment(codes.apply(segment));
    }

    /** For users who can have no value. */
    public InSegment ofNobody() {
        return new InSegment(Codes.NONE);
    }

    private int groupOfCode(int code) {
        return code < groupOfCode.length ? groupOfCode[code] : names.size() - 1;
    }

    /** The groups of one segment's users. */
    public final class InSegment {
        private final Codes held;

        private InSegment(Codes held) {
            this.held = held;
        }

        public int groupOf(int offset) {
            return groupOfCode(held.of(offset));
        }

        /** Narrows any users to those of a group. */
        public UnaryOperator<Bits> filter(int group) {
            Union members = new Union();
            IntStream.range(1, 1 << held.planes().size())
                    .filter(code -> groupOfCode(code) == group)
                    .forEach(code -> members.add(held.having(code)));
            if (group < names.size() - 1) {
                return members.bits()::and;
            }
            Bits others = held.any().minus(members.bits());
            return users -> users.minus(others);
        }

        /** Some users by their groups. */
        public List<Bits> divide(Bits users) {
            List<Bits> groups = new ArrayList<>(Collections.nCopies(names.size(), Bits.empty()));
            held.each(users, (part, code) -> groups.set(groupOfCode(code), part.or(groups.get(groupOfCode(code)))));
            return groups;
        }

        /** Adds some users to one of the {@code width} figures of their groups, and to that of all. */
        public void count(Bits users, long[] figures, int width, int figure) {
            int[] counts = held.counts(users);
            for (int code = 0; code < counts.length; code++) {
                figures[groupOfCode(code) * width + figure] += counts[code];
                figures[names.size() * width + figure] += counts[code];
            }
        }
    }
}
