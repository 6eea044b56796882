package io.rollcall.feature.imports.exports;

import static io.rollcall.platform.files.table.InputTable.NO_COLUMN;

import io.rollcall.platform.files.table.InputTable;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds an export's fields, which warehouses spell in their own ways. A dot or a {@code $} does tell two apart. */
final class ExportFields {
    private static final Pattern SPELLING = Pattern.compile("^\\*\\.|[_ -]");

    private final InputTable table;
    private final List<String> keys;

    ExportFields(InputTable table) {
        this.table = table;
        this.keys = table.columns().stream().map(ExportFields::key).toList();
    }

    /** The column with the first of these names that any has. */
    int find(String... names) {
        return Stream.of(names)
                .mapToInt(name -> keys.indexOf(key(name)))
                .filter(column -> column != NO_COLUMN)
                .findFirst()
                .orElse(NO_COLUMN);
    }

    /** An event's property, whether it is nested or has become a column of its own. */
    int property(String name) {
        return find("properties." + name, "event_properties." + name, name);
    }

    boolean hasAny(String... names) {
        return find(names) != NO_COLUMN;
    }

    boolean hasAnyStartingWith(String start) {
        return keys.stream().anyMatch(key -> key.startsWith(start));
    }

    /** Whether one of the first rows has such a cell. */
    boolean shows(int column, Predicate<String> cell) {
        return column != NO_COLUMN && table.values(column).stream().anyMatch(cell);
    }

    /** Those of these sets of factors whose columns all exist. */
    static List<List<Integer>> existing(List<List<Integer>> amounts) {
        return amounts.stream().filter(factors -> !factors.contains(NO_COLUMN)).toList();
    }

    private static String key(String name) {
        return SPELLING.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
