package io.rollcall.feature.imports;

import io.rollcall.feature.imports.Labels.Label;
import io.rollcall.feature.imports.columns.Columns;
import io.rollcall.feature.imports.columns.TimeColumns;
import io.rollcall.platform.app.NoUser;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.NonRows;
import io.rollcall.platform.files.table.Records;
import io.rollcall.platform.files.times.TimeScanner;
import io.rollcall.platform.ids.UserId;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the user, the time and the label out of a table's current record. A bad one is refused. */
final class RowReader {
    private static final int LONGEST_TIME = 128;
    private static final int SHORTEST_TIME = "46085".length();

    private final Records records;
    private final Cells cells;
    private final List<String> header;
    private final int userColumn;
    private final TimeColumns time;
    private final int timeColumn;
    private final RowLabels labels;
    private final NoUser noUser;
    private final Charset charset;
    private final int width;
    private String lastCell = "";
    private @Nullable UserId lastUser;

    RowReader(InputTable table, Columns columns, RowLabels labels, NoUser noUser, Charset charset) {
        this.records = table.records();
        this.cells = records.cells();
        this.header = table.named() ? filled(table.columns()) : List.of();
        this.userColumn = columns.user();
        this.time = columns.time();
        this.timeColumn = time.first();
        this.labels = labels;
        this.noUser = noUser;
        this.charset = charset;
        this.width =
                table.named() && !records.hasFixedColumns() ? table.columns().size() : Integer.MAX_VALUE;
    }

    /** False for a rule, a comment, a total, a footer, or the header again, as files that were joined have it. */
    boolean isRow() {
        if (records.hasOnlyRows() || isSurelyRow()) {
            return true;
        }
        List<String> texts = cells.texts(InputTable.MAX_COLUMNS);
        return !filled(texts).equals(header) && !NonRows.matches(texts);
    }

    /** Null if the row says that it has no user. */
    @Nullable
    UserId user() {
        checkShape();
        long number = cells.plainNumber(userColumn);
        if (number >= 0) {
            return noUser.has(number) ? null : UserId.of(number);
        }
        // A user's rows often stand together.
        String cell = cells.text(userColumn);
        if (!cell.equals(lastCell)) {
            String id = noUser.has(cell) ? "" : UserCell.id(Cells.checked("user", cell, charset));
            UserId user = id.isBlank() ? null : UserId.parse(id);
            lastUser = user == null || noUser.has(user.text()) ? null : user;
            lastCell = cell;
        }
        return lastUser;
    }

    TimeScanner.Kind scanTime(TimeScanner scanner) {
        return time.isOneCell()
                ? scanner.scan(cells.chars(), cells.from(timeColumn), cells.to(timeColumn))
                : scanner.scan(time());
    }

    /** The time's text, cut off where it is too long to be one. */
    String time() {
        String text = time.text(cells::text);
        return text.length() > LONGEST_TIME ? text.substring(0, LONGEST_TIME) + "..." : text;
    }

    Label label() {
        return labels.current();
    }

    /** Spares nearly every row the patterns: its time begins with a digit, and its line with no hash. */
    private boolean isSurelyRow() {
        char[] chars = cells.chars();
        int from = cells.from(timeColumn);
        return cells.filled() > 1
                && cells.to(timeColumn) - from >= SHORTEST_TIME
                && Character.isDigit(chars[from])
                && chars[0] != '#';
    }

    private void checkShape() {
        String flaw = records.flaw();
        if (flaw != null) {
            throw new BadInput(flaw);
        }
        if (cells.filled() > width) {
            throw new BadInput("the row has %d cells, but the header %d; put a cell that holds the separator in quotes"
                    .formatted(cells.filled(), width));
        }
        if (cells.size() <= userColumn && !records.hasFixedColumns()) {
            throw new BadInput("the row ends after %d cells, but the user is in column %d"
                    .formatted(cells.size(), userColumn + 1));
        }
    }

    private static List<String> filled(List<String> texts) {
        return texts.stream().filter(text -> !text.isEmpty()).toList();
    }
}
