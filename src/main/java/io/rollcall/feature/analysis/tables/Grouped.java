package io.rollcall.feature.analysis.tables;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** The form of a table that may be split: the rows of everyone, and then those of each group, with its name in a last column. */
final class Grouped {
    private Grouped() {}

    static List<String> header(List<String> columns, @Nullable Map<String, ?> by) {
        return by == null ? columns : ListUtils.union(columns, List.of("by"));
    }

    static <T> Stream<List<?>> rows(T all, @Nullable Map<String, T> by, Function<T, Stream<List<?>>> rows) {
        if (by == null) {
            return rows.apply(all);
        }
        return Stream.concat(
                named(rows.apply(all), ""),
                by.entrySet().stream().flatMap(group -> named(rows.apply(group.getValue()), group.getKey())));
    }

    private static Stream<List<?>> named(Stream<List<?>> rows, String name) {
        return rows.map(row -> ListUtils.<Object>union(row, List.of(name)));
    }
}
