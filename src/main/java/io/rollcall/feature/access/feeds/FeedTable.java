package io.rollcall.feature.access.feeds;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.rollcall.feature.access.ip.Range;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A feed that is a table, with its addresses in some column, or the ends of its ranges in two. */
final class FeedTable implements FeedEntries {
    private static final String SEPARATORS = "\t;,| ";
    private static final int SAMPLE_ROWS = 200;
    private static final int MAX_COLUMNS = 256;
    private static final int LONGEST_ROW = 1 << 20;
    private static final int NONE = -1;

    /** The start of a file, cut at one separator. The header is the last line above the first address, even a comment. */
    private record Top(char separator, List<String> header, long headerLine, List<List<String>> rows) {
        List<Integer> addressColumns() {
            return IntStream.range(0, MAX_COLUMNS)
                    .filter(i -> rows.stream()
                                            .filter(row -> FeedColumn.looksLikeEntry(cell(row, i)))
                                            .count()
                                    * 2
                            > rows.size())
                    .boxed()
                    .toList();
        }

        String name(int column) {
            return cell(header, column).isEmpty() ? Integer.toString(column + 1) : cell(header, column);
        }

        int indexOf(String asked) {
            return IntStream.range(0, MAX_COLUMNS)
                    .filter(i -> cell(header, i).equalsIgnoreCase(asked) || asked.equals(Integer.toString(i + 1)))
                    .findFirst()
                    .orElseThrow(() -> FeedColumn.ask(
                            "column=%s is not a column's name or number".formatted(Refusal.quote(asked)),
                            addressColumns().stream().map(this::name).toList()));
        }
    }

    private final Iterator<CsvRecord> records;
    private final Top top;
    private final int first;
    private final int last;
    private List<String> row = List.of();
    private long line;

    private FeedTable(Reader text, Top top, int first, int last) {
        this.records = records(text, top.separator, CommentStrategy.SKIP);
        this.top = top;
        this.first = first;
        this.last = last;
    }

    /** Null if no column of the file's start holds addresses. Asks if several do. */
    static @Nullable FeedTable open(String start, Reader text, @Nullable FeedColumn asked) {
        Top top = SEPARATORS
                .chars()
                .filter(separator -> separator == ' ' || start.indexOf(separator) >= 0)
                .mapToObj(separator -> top(start, (char) separator))
                .filter(found -> !found.addressColumns().isEmpty())
                .findFirst()
                .orElse(null);
        if (top == null) {
            return null;
        }
        if (asked != null) {
            String last = asked.last();
            return new FeedTable(text, top, top.indexOf(asked.first()), last == null ? NONE : top.indexOf(last));
        }
        List<Integer> columns = top.addressColumns();
        if (columns.size() == 1) {
            return new FeedTable(text, top, columns.get(0), NONE);
        }
        for (int i = 0; i < 2 && columns.size() == 2; i++) {
            if (areEnds(top, columns.get(i), columns.get(1 - i))) {
                return new FeedTable(text, top, columns.get(i), columns.get(1 - i));
            }
        }
        throw FeedColumn.ask(
                "several columns hold addresses",
                columns.stream().map(top::name).toList());
    }

    @Override
    public boolean next() throws IOException {
        try {
            if (!records.hasNext()) {
                return false;
            }
            CsvRecord next = records.next();
            line = next.getStartingLineNumber();
            row = cells(next, top.separator);
            return true;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException e) {
            if (e.getCause() instanceof RuntimeException cause && !(cause instanceof CsvParseException)) {
                throw cause;
            }
            throw new BadInput("after line %d, a quote is not closed or a row is over %d characters, so nothing changed"
                    .formatted(line, LONGEST_ROW));
        }
    }

    @Override
    public long number() {
        return line;
    }

    @Override
    public @Nullable Range entry() {
        if (line <= top.headerLine || isNoRow(row) || row.equals(top.header)) {
            return null;
        }
        return Range.parse(last == NONE ? cell(row, first) : cell(row, first) + "-" + cell(row, last));
    }

    /** With no names to go by, two addresses that mostly span a CIDR block are no coincidence. */
    private static boolean areEnds(Top top, int first, int last) {
        return FeedColumn.areEnds(cell(top.header, first), cell(top.header, last))
                || top.rows.stream()
                                        .filter(row -> spanBlock(cell(row, first), cell(row, last)))
                                        .count()
                                * 2
                        > top.rows.size();
    }

    private static boolean spanBlock(String first, String last) {
        try {
            return Range.parse(first + "-" + last).toString().contains("/");
        } catch (BadInput notARange) {
            return false;
        }
    }

    private static Top top(String start, char separator) {
        List<String> header = List.of();
        long headerLine = 0;
        List<List<String>> rows = new ArrayList<>();
        try {
            Iterator<CsvRecord> records = records(new StringReader(start), separator, CommentStrategy.READ);
            while (rows.size() < SAMPLE_ROWS && records.hasNext()) {
                CsvRecord next = records.next();
                List<String> cells =
                        next.isComment() ? commentCells(next.getField(0), separator) : cells(next, separator);
                if (isNoRow(cells)) {
                    continue;
                }
                if (!next.isComment() && (!rows.isEmpty() || cells.stream().anyMatch(FeedColumn::looksLikeEntry))) {
                    rows.add(cells);
                } else if (rows.isEmpty() && (!next.isComment() || headerLine == 0)) {
                    header = cells;
                    headerLine = next.isComment() ? 0 : next.getStartingLineNumber();
                }
            }
        } catch (CsvParseException cutInAQuote) {
            // The rows before it are enough to judge by.
        }
        return new Top(separator, header, headerLine, rows);
    }

    private static Iterator<CsvRecord> records(Reader text, char separator, CommentStrategy comments) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .commentStrategy(comments)
                .trimWhitespacesAroundQuotes(separator != ' ' && separator != '\t')
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(LONGEST_ROW)
                .ofCsvRecord(text)
                .iterator();
    }

    private static List<String> cells(CsvRecord record, char separator) {
        return tidied(record.getFields().stream(), separator);
    }

    private static List<String> commentCells(String comment, char separator) {
        return tidied(Arrays.stream(comment.replace("\"", "").split(Pattern.quote("" + separator), -1)), separator);
    }

    private static List<String> tidied(Stream<String> cells, char separator) {
        return cells.map(cell -> cell.replace('\u00a0', ' ').strip())
                .filter(cell -> separator != ' ' || !cell.isEmpty())
                .limit(MAX_COLUMNS)
                .toList();
    }

    private static boolean isNoRow(List<String> row) {
        return row.stream().allMatch(String::isEmpty)
                || row.get(0).startsWith(";")
                || row.get(0).startsWith("```");
    }

    private static String cell(List<String> row, int column) {
        return column < row.size() ? row.get(column) : "";
    }
}
