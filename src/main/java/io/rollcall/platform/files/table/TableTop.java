package io.rollcall.platform.files.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first lines of a table, and which of them is its header: the last one above the data that names a user and a
 * time, or else the one just above the data. What stands above the header is a title.
 */
public final class TableTop {
    private static final Predicate<String> NUMBER = Pattern.compile("[0-9.]+").asMatchPredicate();

    /** A record as it was cut. It is marked if it is {@link Hints#marksRow surely a row}. */
    public record Line(long number, List<String> cells, int filled, boolean marked) {
        boolean looksLikeData() {
            return marked || (filled > 1 && cells.stream().anyMatch(NUMBER));
        }

        long lastNumber() {
            return number
                    + cells.stream()
                            .mapToLong(cell -> Math.max(0, cell.lines().count() - 1))
                            .sum();
        }
    }

    private final List<Line> lines = new ArrayList<>();
    private final int namedHeader;

    public TableTop(List<Line> all, Hints hints) {
        int found = -1;
        boolean inData = false;
        for (int i = 0; i < all.size(); i++) {
            Line line = all.get(i);
            boolean names = !inData && namesUserAndTime(line, hints);
            boolean commented = lines.isEmpty() && i + 1 < all.size() && isCommentedHeader(line, all.get(i + 1));
            if (names || commented || !NonRows.isDecoration(line.cells)) {
                inData |= found >= 0 && (line.looksLikeData() || !hints.timed());
                found = names && !inData ? lines.size() : found;
                lines.add(line);
            }
        }
        namedHeader = found;
    }

    /** Adds records until there are enough to judge by, or they end. */
    public static void read(Records records, Hints hints, List<Line> lines) throws IOException {
        long characters = 0;
        while (lines.size() < InputTable.SAMPLE_ROWS && characters < 1 << 20 && records.next()) {
            List<String> cells = records.cells().texts(InputTable.MAX_COLUMNS);
            int filled = Math.min(records.cells().filled(), cells.size());
            lines.add(new Line(records.line(), cells, filled, hints.marksRow().test(cells)));
            characters += records.cells().length();
        }
    }

    public static TableTop of(Records records, Hints hints) throws IOException {
        List<Line> lines = new ArrayList<>();
        read(records, hints, lines);
        return new TableTop(lines, hints);
    }

    public boolean namesUserAndTime() {
        return namedHeader >= 0;
    }

    /** The lines that are surely rows, as those with a time in a cell of its own are. */
    public long markedLines() {
        return lines.stream().filter(Line::marked).count();
    }

    /** The lines that have several cells. */
    public long cutLines() {
        return lines.stream().filter(line -> line.filled > 1).count();
    }

    /** The lines before the first row. A row that could not be parsed is not among mine, and must not be passed over. */
    public long linesAbove() {
        int header = header();
        return header < 0 ? 0 : lines.get(header).lastNumber();
    }

    /** The table whose rows are these records, which begin after {@link #linesAbove}. */
    public InputTable table(Records records) {
        int header = header();
        List<String> names = header < 0 ? List.of() : lines.get(header).cells;
        List<Line> data = lines.subList(header + 1, lines.size()).stream()
                .filter(line -> !line.cells.equals(names) && !NonRows.matches(line.cells))
                .toList();
        int width = data.isEmpty() ? 0 : data.get(0).filled;
        boolean named = header >= 0 && (namedHeader >= 0 || lines.get(header).filled >= Math.min(2, width));
        List<String> columns = named
                ? names
                : IntStream.rangeClosed(
                                1, data.stream().mapToInt(Line::filled).max().orElse(0))
                        .mapToObj(Integer::toString)
                        .toList();
        return new InputTable(
                columns, named, false, data.stream().map(Line::cells).toList(), records);
    }

    private int header() {
        if (namedHeader >= 0) {
            return namedHeader;
        }
        int first = IntStream.concat(
                        IntStream.range(0, lines.size()).filter(i -> lines.get(i).marked),
                        IntStream.range(0, lines.size())
                                .filter(i -> lines.get(i).looksLikeData()))
                .findFirst()
                .orElse(Math.min(1, lines.size()));
        while (first > 0 && lines.get(first - 1).looksLikeData()) {
            first--;
        }
        return first - 1;
    }

    /** As in {@code # buyer,when}, just above the first row, which has as many cells. */
    private static boolean isCommentedHeader(Line line, Line next) {
        return line.cells.get(0).startsWith("#") && !line.marked && next.marked && line.filled == next.filled;
    }

    private static boolean namesUserAndTime(Line line, Hints hints) {
        return line.filled > 1
                && !line.marked
                && names(line, hints.user(), Stream.concat(ColumnNames.USER.stream(), ColumnNames.ROW_OR_USER.stream()))
                && (!hints.timed() || names(line, hints.time(), ColumnNames.TIME.stream()));
    }

    private static boolean names(Line line, @Nullable String asked, Stream<String> usual) {
        Stream<String> own = Stream.ofNullable(asked).filter(NUMBER.negate());
        List<String> names = Stream.concat(own.map(ColumnNames::plain), usual).toList();
        return ColumnNames.find(line.cells, names).findAny().isPresent();
    }
}
