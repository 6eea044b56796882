package io.rollcall.feature.imports.rows;

import io.rollcall.engine.model.EventIds;
import io.rollcall.feature.imports.columns.Columns;
import io.rollcall.feature.imports.columns.TimeColumns;
import io.rollcall.feature.imports.exports.Export;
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

/** Takes a {@link Row} and its time out of a table's current record. A bad one is refused. */
public final class RowReader {
    private static final int LONGEST_TIME = 128;
    private static final int SHORTEST_TIME = "46085".length();

    private final Records records;
    private final Cells cells;
    private final List<String> header;
    private final Columns columns;
    private final Export export;
    private final boolean idsAreVendors;
    private final TimeColumns time;
    private final int timeColumn;
    private final RowLabels labels;
    private final IdCells users;
    private final IdCells visitors;
    private final Charset charset;
    private final int width;

    RowReader(InputTable table, Columns columns, RowLabels labels, NoUser noUser, Charset charset) {
        this.records = table.records();
        this.cells = records.cells();
        this.header = table.named() ? filled(table.columns()) : List.of();
        this.columns = columns;
        this.export = columns.export();
        this.idsAreVendors = columns.idsAreVendors();
        this.time = columns.time();
        this.timeColumn = time.first();
        this.labels = labels;
        this.users = new IdCells("user", noUser, charset);
        this.visitors = new IdCells("anonymous id", noUser, charset);
        this.charset = charset;
        boolean wholeHeader = table.named() && table.columns().size() < InputTable.MAX_COLUMNS;
        this.width = wholeHeader && !records.hasFixedColumns() ? table.columns().size() : Integer.MAX_VALUE;
    }

    /** False for a rule, a comment, a total, a footer, or the header again, as files that were joined have it. */
    boolean isRow() {
        if (records.hasOnlyRows() || isSurelyRow()) {
            return true;
        }
        List<String> texts = cells.texts(InputTable.MAX_COLUMNS);
        return !filled(texts).equals(header) && !NonRows.matches(texts);
    }

    /** Null if the row has no id of either kind, and no amount. */
    public @Nullable Row read() {
        checkShape();
        Export.Ids ids = idsAreVendors ? export.ids(cells) : null;
        UserId user = ids == null ? users.of(cells, columns.user()) : users.of(ids.user());
        UserId anonymous = ids == null ? visitors.of(cells, columns.anonymous()) : visitors.of(ids.anonymous());
        if (!export.isActivity(cells)) {
            return new Row(user, anonymous, null, EventIds.NONE, List.of(), false);
        }
        List<Row.Factor> amount = amount();
        return user == null && anonymous == null && amount.isEmpty()
                ? null
                : new Row(user, anonymous, labels.current(), id(), amount, !amount.isEmpty() && export.isRefund(cells));
    }

    public TimeScanner.Kind scanTime(TimeScanner scanner) {
        return time.isOneCell()
                ? scanner.scan(cells.chars(), cells.from(timeColumn), cells.to(timeColumn))
                : scanner.scan(time());
    }

    /** The time's text, cut off where it is too long to be one. */
    public String time() {
        String text = time.text(cells::text);
        return text.length() > LONGEST_TIME ? text.substring(0, LONGEST_TIME) + "..." : text;
    }

    private long id() {
        String cell = cells.text(columns.values().id());
        return Row.isNoValue(cell)
                ? EventIds.NONE
                : EventIds.parse("id", UserCell.id("id", Cells.checked("id", cell, charset)));
    }

    private List<Row.Factor> amount() {
        for (List<Integer> factors : columns.values().amounts()) {
            if (areFilled(factors)) {
                return factors.stream().map(this::factor).toList();
            }
        }
        return List.of();
    }

    private boolean areFilled(List<Integer> factors) {
        for (int column : factors) {
            if (Row.isNoValue(cells.text(column))) {
                return false;
            }
        }
        return true;
    }

    private Row.Factor factor(int column) {
        return new Row.Factor(Cells.checked("amount", cells.text(column), charset), cells.isNumber(column));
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
        if (cells.size() <= columns.user() && !records.hasFixedColumns()) {
            throw new BadInput("the row ends after %d cells, but the user is in column %d"
                    .formatted(cells.size(), columns.user() + 1));
        }
    }

    private static List<String> filled(List<String> texts) {
        return texts.stream().filter(text -> !text.isEmpty()).toList();
    }
}
