package io.rollcall.platform.files.text;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.NonRows;
import io.rollcall.platform.files.table.Records;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;

/** The records of a CSV, TSV or blank-separated file. */
final class SeparatedRecords implements Records {
    private static final char NO_QUOTE = '\uffff';
    private static final int READ_AHEAD = 32 * 1024;

    private final Cells cells = new Cells();
    private final Iterator<Cells> records;
    private final boolean blankSeparated;
    private final long linesBefore;
    private final int longest;
    private long line;

    SeparatedRecords(Reader text, Dialect dialect, long linesBefore, int longest) {
        this.blankSeparated = dialect.separator() == Dialect.BLANKS;
        this.linesBefore = linesBefore;
        this.longest = longest;
        this.records = CsvReader.builder()
                .fieldSeparator(dialect.separator())
                .quoteCharacter(dialect.quotes() == Dialect.Quotes.NONE ? NO_QUOTE : '"')
                .trimWhitespacesAroundQuotes(dialect.quotes() == Dialect.Quotes.PADDED)
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(longest + READ_AHEAD)
                .build(new Collector(), text)
                .iterator();
    }

    @Override
    public boolean next() throws IOException {
        try {
            while (records.hasNext()) {
                if (records.next().filled() > 0) {
                    return true;
                }
            }
            return false;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException e) {
            // FastCSV wraps whatever its reader or handler throws.
            if (e.getCause() instanceof RuntimeException cause && !(cause instanceof CsvParseException)) {
                throw cause;
            }
            throw new BadInput("a quoted cell is not closed where it ends, so the rows after it cannot be told apart;"
                    + " put the whole cell in quotes, and double each quote inside it");
        }
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public Cells cells() {
        return cells;
    }

    private final class Collector extends AbstractBaseCsvCallbackHandler<Cells> {
        @Override
        protected void handleBegin(long startingLine) {
            line = linesBefore + startingLine;
            cells.clear();
        }

        @Override
        protected void handleField(int index, char[] source, int offset, int length, boolean quoted) {
            if (cells.length() + length > longest) {
                throw new TooLarge("the row is longer than the limit of %d characters; look for an unclosed quote"
                        .formatted(longest));
            }
            if (length > 0 || quoted || !blankSeparated) {
                cells.add(source, offset, length);
            }
        }

        @Override
        protected Cells buildRecord() {
            if (blankSeparated && cells.size() > 1 && cells.to(0) <= 2 && NonRows.isComment(cells.text(0) + " ")) {
                String comment = String.join(" ", cells.texts(InputTable.MAX_COLUMNS));
                cells.clear();
                cells.add(comment);
            }
            return cells;
        }
    }
}
