package io.rollcall.feature.access.feeds;

import io.rollcall.feature.access.ip.Range;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.Hints;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.NonRows;
import io.rollcall.platform.files.table.Records;
import io.rollcall.platform.files.text.TextTables;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A feed that is a table, with its addresses in some column, or the ends of its ranges in two. */
final class FeedTable implements FeedEntries {
    static final int LONGEST_ROW = 1 << 20;

    private static final Hints HINTS = Hints.ofRowsWith(FeedColumn::looksLikeEntry);

    private final InputTable table;
    private final Records records;
    private final List<Integer> addressColumns;

    /** One column, or a range's first and last. */
    private final List<Integer> chosen;

    /** Asks if several columns hold addresses. */
    FeedTable(BufferedReader text, @Nullable FeedColumn asked) throws IOException {
        table = TextTables.open(text, HINTS, LONGEST_ROW);
        records = table.records();
        addressColumns = addressColumns(table);
        chosen = asked == null
                ? unaided()
                : Stream.of(asked.first(), asked.last())
                        .filter(Objects::nonNull)
                        .map(this::named)
                        .toList();
    }

    /** Whether the start of a file has a column of addresses. */
    static boolean suits(String start) throws IOException {
        try {
            return !addressColumns(TextTables.open(new BufferedReader(new StringReader(start)), HINTS, LONGEST_ROW))
                    .isEmpty();
        } catch (BadInput noTable) {
            return false;
        }
    }

    @Override
    public boolean next() throws IOException {
        try {
            return records.next();
        } catch (BadInput e) {
            throw new BadInput("line %d: %s. Nothing changed".formatted(records.line(), e.detail()));
        }
    }

    @Override
    public long number() {
        return records.line();
    }

    @Override
    public @Nullable Range entry() {
        Cells cells = records.cells();
        if (cells.text(0).startsWith("#") || cells.text(0).startsWith(";")) {
            return null;
        }
        try {
            return Range.parse(chosen.stream().map(cells::text).collect(Collectors.joining("-")));
        } catch (BadInput bad) {
            List<String> row = cells.texts(InputTable.MAX_COLUMNS);
            if (row.equals(table.columns()) || NonRows.matches(row)) {
                return null;
            }
            throw bad;
        }
    }

    private static List<Integer> addressColumns(InputTable table) {
        return table.indexes()
                .filter(i -> table.values(i).stream()
                                        .filter(FeedColumn::looksLikeEntry)
                                        .count()
                                * 2
                        > table.sample().size())
                .boxed()
                .toList();
    }

    private List<Integer> unaided() {
        if (addressColumns.size() == 1) {
            return addressColumns;
        }
        for (int i = 0; i < 2 && addressColumns.size() == 2; i++) {
            if (areEnds(addressColumns.get(i), addressColumns.get(1 - i))) {
                return List.of(addressColumns.get(i), addressColumns.get(1 - i));
            }
        }
        throw ask(addressColumns.isEmpty() ? "no column holds mostly addresses" : "several columns hold addresses");
    }

    private int named(String asked) {
        return table.indexes()
                .filter(i -> name(i).equalsIgnoreCase(asked) || asked.equals(Integer.toString(i + 1)))
                .findFirst()
                .orElseThrow(() -> ask("column=%s is not a column's name or number".formatted(Refusal.quote(asked))));
    }

    /** A header may be a comment. */
    private String name(int column) {
        return table.reference(column).replaceAll("^#\\s*+|\"", "");
    }

    private BadInput ask(String why) {
        return FeedColumn.ask(why, addressColumns.stream().map(this::name).toList());
    }

    /** With no names to go by, two addresses that mostly span a CIDR block are no coincidence. */
    private boolean areEnds(int first, int last) {
        long blocks = table.sample().stream()
                .filter(row -> spanBlock(InputTable.cell(row, first), InputTable.cell(row, last)))
                .count();
        return FeedColumn.areEnds(name(first), name(last))
                || blocks * 2 > table.sample().size();
    }

    private static boolean spanBlock(String first, String last) {
        try {
            return Range.parse(first + "-" + last).toString().contains("/");
        } catch (BadInput notARange) {
            return false;
        }
    }
}
