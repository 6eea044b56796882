package io.rollcall.engine.query;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.model.Split;
import io.rollcall.engine.traits.UserGroups;
import io.rollcall.platform.errors.BadInput;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A question's figures for all users, and for each group of a split.
 *
 * @param groups by their names: one for a group, or two for a pair. Those in no group come last, as {@link Split#NO_VALUE},
 *     if there are any. A pair with no user is left out
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Breakdown(long[] all, Map<List<String>, long[]> groups) {
    private static final int MAX_FIGURES = 100_000;

    public static Breakdown unsplit(long... all) {
        return new Breakdown(all, Map.of());
    }

    /** From {@code width} figures for each group or pair of the names, then for those in none, and then for all. */
    public static Breakdown of(List<List<String>> names, long[] figures, int width) {
        int count = figures.length / width - 2;
        Map<List<String>, long[]> groups = new LinkedHashMap<>();
        for (int group = 0; group <= count; group++) {
            long[] own = Arrays.copyOfRange(figures, group * width, (group + 1) * width);
            if ((names.size() == 1 && group < count) || Arrays.stream(own).anyMatch(users -> users > 0)) {
                groups.put(group < count ? name(names, group) : Collections.nCopies(names.size(), Split.NO_VALUE), own);
            }
        }
        return new Breakdown(Arrays.copyOfRange(figures, figures.length - width, figures.length), groups);
    }

    /** From the figures that {@link UserGroups.InSegment#count} has added to. */
    public static Breakdown of(UserGroups groups, long[] figures, int width) {
        return of(List.of(groups.names().subList(0, groups.names().size() - 1)), figures, width);
    }

    public static void requireRoom(String by, long groups, int width) {
        if (groups * width > MAX_FIGURES) {
            throw new BadInput(
                    "%d points by the %d values of %s are over %d figures; ask for a shorter range, or choose values with a filter"
                            .formatted(width, groups, quote(by), MAX_FIGURES));
        }
    }

    /** Something made of each group's figures, by the group's name. The two names of a pair have a slash between them. */
    public <T> Map<String, T> byName(Function<long[], T> made) {
        Map<String, T> named = new LinkedHashMap<>();
        groups.forEach((names, figures) -> named.put(String.join(" / ", names), made.apply(figures)));
        return named;
    }

    private static List<String> name(List<List<String>> names, int group) {
        if (names.size() == 1) {
            return List.of(names.get(0).get(group));
        }
        List<String> seconds = names.get(1);
        return List.of(names.get(0).get(group / seconds.size()), seconds.get(group % seconds.size()));
    }
}
