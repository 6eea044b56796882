package io.rollcall.feature.imports.columns;

import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.platform.files.table.InputTable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a person needs to see to choose a file's columns. */
public record Preview(List<String> columns, List<String> roles, Chosen chosen, List<List<String>> sample) {
    private static final int ROWS = 5;
    private static final int CELL_CHARACTERS = 256;

    /** The names of the columns that are read; null where there is none. */
    @RegisterForReflection
    public record Chosen(
            @Nullable String user,
            @Nullable String anonymous,
            @Nullable String time,
            @Nullable String event,
            List<String> tags,
            @Nullable String id,
            @Nullable String amount,
            @Nullable String currency) {}

    static Preview of(InputTable table, Chosen chosen, List<String> roles) {
        List<String> names = table.columns().stream().map(Preview::shortened).toList();
        return new Preview(names, roles, chosen, sampleOf(table));
    }

    /** A table's first rows, with their long cells cut. */
    public static List<List<String>> sampleOf(InputTable table) {
        return table.sample().stream()
                .limit(ROWS)
                .map(row -> table.indexes()
                        .mapToObj(i -> shortened(InputTable.cell(row, i)))
                        .toList())
                .toList();
    }

    /** As members of a problem document. */
    public Map<String, Object> fields() {
        return Map.of("columns", columns, "roles", roles, "chosen", chosen, "sample", sample);
    }

    static String shortened(String cell) {
        return cell.codePointCount(0, cell.length()) <= CELL_CHARACTERS
                ? cell
                : cell.substring(0, cell.offsetByCodePoints(0, CELL_CHARACTERS)) + "...";
    }
}
