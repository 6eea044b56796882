package io.rollcall.engine.rows;

import io.rollcall.engine.model.EventFilter;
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
            List<Tag> values = split.values().get(level);
            for (int i = 0; i < values.size(); i++) {
                Role was = roles.getOrDefault(values.get(i).part(), NONE);
                roles.put(values.get(i).part(), new Role(was.condition(), level == 0 ? i : -1, level == 0 ? -1 : i));
            }
        }
    }

    /** The users of the matching rows. */
    public Bits users(List<Piece> pieces) {
        Union users = new Union();
        pieces.forEach(piece -> select(piece, group -> users));
        return users.bits();
    }

    /** Adds the users of each matching row to its group's union, unless that is null. With no split, the group is 0. */
    public void select(Piece piece, IntFunction<@Nullable Union> groups) {
        RowCursor row = piece.rows();
        Role[] known =
                row.names().stream().map(name -> roles.getOrDefault(name, NONE)).toArray(Role[]::new);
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
            for (int i = 0; met == conditions && i < firstCount; i++) {
                for (int j = 0; j < secondCount; j++) {
                    Union users = groups.apply(firsts[i] * width + seconds[j]);
                    if (users != null) {
                        row.addTo(users);
                    }
                }
            }
        }
    }
}
