package io.rollcall.platform.files.text;

import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.Hints;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.TableTop;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;

/**
 * The W3C extended log format of IIS and CloudFront. A {@code #Fields:} line names the columns, and a later one may name
 * others, which are then put in the places of the first. Its times are in UTC.
 */
final class W3cLog implements LineRecords.Cutter {
    private static final String FIELDS = "#Fields:";

    private final Cells written = new Cells();
    private List<String> columns = List.of();
    /** Where each column stands under the latest directive, or -1. Empty while that is the same as the first. */
    private int[] places = {};

    static boolean begins(String head) {
        return head.lines()
                .takeWhile(line -> line.isBlank() || line.startsWith("#"))
                .anyMatch(line -> line.startsWith(FIELDS) && !line.contains(","));
    }

    static InputTable table(Head head, Hints hints) throws IOException {
        W3cLog first = new W3cLog();
        List<TableTop.Line> lines = new ArrayList<>();
        TableTop.read(new LineRecords(new StringReader(head.text()), first, 0), hints, lines);
        List<List<String>> sample = lines.stream().map(TableTop.Line::cells).toList();
        return new InputTable(first.columns, true, true, sample, new LineRecords(head.fileAfter(0), new W3cLog(), 0));
    }

    @Override
    public void cut(String line, Cells cells) {
        if (line.startsWith("#") || line.startsWith("\ufeff#")) {
            int fields = line.indexOf(FIELDS);
            if (fields == line.indexOf('#')) {
                name(line.substring(fields + FIELDS.length()));
            }
        } else if (places.length == 0) {
            split(line, cells);
        } else {
            written.clear();
            split(line, written);
            for (int place : places) {
                cells.add(place < 0 ? "" : written.text(place));
            }
        }
    }

    private void name(String directive) {
        written.clear();
        BlankCells.cut(directive, written, false);
        List<String> fields = written.texts(InputTable.MAX_COLUMNS);
        columns = columns.isEmpty() ? fields : columns;
        places = fields.equals(columns)
                ? new int[0]
                : columns.stream().mapToInt(fields::indexOf).toArray();
    }

    private static void split(String line, Cells cells) {
        if (line.indexOf('\t') < 0) {
            BlankCells.cut(line, cells, false);
            return;
        }
        for (String cell : line.split("\t", -1)) {
            cells.add(cell);
        }
    }
}
