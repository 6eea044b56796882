package io.rollcall.engine.rows;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Names;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.model.Tag;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that match a filter, and the group of a split that each belongs to. It looks up each of a piece's names
 * once, and then judges a row by its few numbers.
 */
public final class RowSelector {
    private static final Role NONE = new Role(0, -1, -1);
    /** A condition that no filter has, so that a row which meets it does not match. */
    private static final Role KEPT = new Role(1 << 30, -1, -1);
    /** The index of a value that is in no group. */
    private static final int OTHER = Integer.MAX_VALUE;

    /**
     * What a name means to the question.
     *
     * @param condition the bit of the filter's condition that it meets
     * @param first with {@code second}, its index among the values of the split's tags
     */
    private record Role(int condition, int first, int second) {}

    private final Map<String, Role> roles = new HashMap<>();
    private final int conditions;
    private final Split split;
    /** For each tag of the split, the index of the group for rows that lack it, or -1. */
    private final int[] none = {-1, -1};

    private final String[] starts = {"", ""};
    private boolean withoutKept;

    public RowSelector(EventFilter filter, Split split) {
        this.split = split;
        int bit = 1;
        for (Set<String> alternatives : filter.conditions()) {
            for (String name : alternatives) {
                roles.put(name, new Role(bit, -1, -1));
            }
            bit <<= 1;
        }
        conditions = bit - 1;
        for (int level = 0; level < split.values().size(); level++) {
            List<Split.Label> values = split.values().get(level);
            for (int i = 0; i < values.size(); i++) {
                Role was = roles.getOrDefault(values.get(i).part(), NONE);
                roles.put(values.get(i).part(), new Role(was.condition(), level == 0 ? i : -1, level == 0 ? -1 : i));
                if (values.get(i).isNone() && (split.untagged() || values.get(i).tag() == null)) {
                    none[level] = i;
                    starts[level] = values.get(i).start();
                }
            }
        }
    }

    /** Makes it pass over the rows of kept events. */
    public RowSelector withoutKept() {
        withoutKept = true;
        return this;
    }

    /** The users of the matching rows. */
    public Bits users(Iterable<Piece> pieces) {
        Union users = new Union();
        pieces.forEach(piece -> select(piece, group -> users));
        return users.bits();
    }

    /** Adds the users of each matching row to its group's union, unless that is null. With no split, the group is 0. */
    public void select(Piece piece, IntFunction<@Nullable Union> groups) {
        select(piece, groups, null);
    }

    /** The same, and adds to {@code rest} the users of each matching row that has no value of the split. */
    public void select(Piece piece, IntFunction<@Nullable Union> groups, @Nullable Union rest) {
        RowCursor row = piece.rows();
        Role[] known = row.names().stream().map(this::roleOf).toArray(Role[]::new);
        int levels = split.values().size();
        int width = levels == 2 ? split.values().get(1).size() : 1;
        // An event can give a tag twice, and then belongs to two groups.
        int[] firsts = new int[Tag.MAX_PER_EVENT];
        int[] seconds = new int[Tag.MAX_PER_EVENT];
        while (row.next()) {
            int met = 0;
            int firstCount = levels < 1 ? 1 : 0;
            int secondCount = levels < 2 ? 1 : 0;
            for (int n = 0; n < row.parts(); n++) {
                Role role = known[row.part(n)];
                met |= role.condition();
                if (role.first() >= 0) {
                    firsts[firstCount++] = role.first();
                } else if (role.second() >= 0) {
                    seconds[secondCount++] = role.second();
                }
            }
            if (firstCount == 0 && none[0] >= 0) {
                firsts[firstCount++] = none[0];
            }
            if (secondCount == 0 && none[1] >= 0) {
                seconds[secondCount++] = none[1];
            }
            if (rest != null && met == conditions && (firstCount == 0 || secondCount == 0)) {
                row.addTo(rest);
            }
            for (int i = 0; met == conditions && i < firstCount; i++) {
                for (int j = 0; j < secondCount; j++) {
                    Union users = firsts[i] == OTHER || seconds[j] == OTHER
                            ? rest
                            : groups.apply(firsts[i] * width + seconds[j]);
                    if (users != null) {
                        row.addTo(users);
                    }
                }
            }
        }
    }

    private Role roleOf(String stored) {
        String name = Names.composedPart(stored);
        Role role = withoutKept && Combination.marksKept(name) ? KEPT : roles.getOrDefault(name, NONE);
        if (role.first() < 0 && none[0] >= 0 && name.startsWith(starts[0])) {
            return new Role(role.condition(), OTHER, -1);
        } else if (role.second() < 0 && none[1] >= 0 && name.startsWith(starts[1])) {
            return new Role(role.condition(), -1, OTHER);
        }
        return role;
    }
}
