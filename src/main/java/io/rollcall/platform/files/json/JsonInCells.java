package io.rollcall.platform.files.json;

import io.rollcall.platform.files.table.Hints;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.NonRows;
import io.rollcall.platform.files.table.Records;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a table that keeps each event's properties as JSON in one cell, as warehouses export them. */
public final class JsonInCells implements JsonRow.Source {
    private final InputTable table;
    private final Records records;
    private final List<String> names;

    private JsonInCells(InputTable table) {
        this.table = table;
        this.records = table.records();
        this.names = table.indexes().mapToObj(table::reference).toList();
    }

    /** The same table, with a column such as {@code properties.revenue} for each field of such a cell. */
    public static InputTable spread(InputTable table, Hints hints) throws IOException {
        boolean hasJson = !table.records().isSparse()
                && table.indexes()
                        .anyMatch(i -> table.mostly(i, cell -> JsonRow.holdsProperties(table.reference(i), cell)));
        return hasJson ? JsonRecords.of(new JsonInCells(table), hints.withColumns(table.columns())) : table;
    }

    @Override
    public @Nullable JsonRow next() throws IOException {
        while (records.next()) {
            List<String> cells = records.cells().texts(InputTable.MAX_COLUMNS);
            if (!cells.equals(table.columns()) && !NonRows.matches(cells)) {
                return row(cells);
            }
        }
        return null;
    }

    @Override
    public long line() {
        return records.line();
    }

    private JsonRow row(List<String> cells) throws IOException {
        JsonRow row = new JsonRow(records.line(), 0);
        if (records.cells().filled() > names.size() && !records.hasFixedColumns()) {
            return row.flawed("the row has more cells than the header; put a cell that holds the separator in quotes");
        }
        for (int i = 0; i < names.size(); i++) {
            row.put(names.get(i), InputTable.cell(cells, i), records.cells().isNumber(i));
        }
        return row;
    }
}
