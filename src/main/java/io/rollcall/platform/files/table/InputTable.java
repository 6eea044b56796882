package io.rollcall.platform.files.table;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A file of any format, seen as a table.
 *
 * @param columns their names, or their numbers where the file has no header
 * @param named whether the file names its columns
 * @param utc whether the format says that its times are in UTC
 * @param sample the first rows; a row may be shorter than the header
 * @param records all rows, from the first
 */
public record InputTable(List<String> columns, boolean named, boolean utc, List<List<String>> sample, Records records) {
    /** Stands for a column that the table lacks. Its cells are all empty. */
    public static final int NO_COLUMN = -1;

    public static final int SAMPLE_ROWS = 200;

    /** As many as a spreadsheet has. Cells past them are not read. */
    public static final int MAX_COLUMNS = 16_384;

    public static final String JOINED_LINES =
            "if it has more lines, send it with curl --data-binary @FILE, since -d joins them";

    /** The cells of one column in the sample, without the empty ones. */
    public List<String> values(int column) {
        return sample.stream()
                .map(row -> cell(row, column))
                .filter(cell -> !cell.isEmpty())
                .toList();
    }

    public boolean mostly(int column, Predicate<String> test) {
        List<String> values = values(column);
        return values.stream().filter(test).count() * 2 > values.size();
    }

    /** The numbers of the columns, from 0. */
    public IntStream indexes() {
        return IntStream.range(0, columns.size());
    }

    /** How a request names a column: by its name, unless that is empty or an earlier column's too. */
    public String reference(int column) {
        String name = columns.get(column);
        return name.isEmpty() || columns.indexOf(name) < column ? Integer.toString(column + 1) : name;
    }

    public static String cell(List<String> row, int column) {
        return column != NO_COLUMN && column < row.size() ? row.get(column) : "";
    }
}
