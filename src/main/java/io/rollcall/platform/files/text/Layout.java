package io.rollcall.platform.files.text;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.files.table.Hints;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.Records;
import io.rollcall.platform.files.table.TableTop;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;

/** One way to cut a text into cells, and what it makes of the first lines. */
record Layout(Head head, Format format, TableTop top) {
    interface Format {
        Records read(Reader text, long linesBefore);
    }

    static Layout of(Head head, Hints hints, Format format) throws IOException {
        List<TableTop.Line> lines = new ArrayList<>();
        long above = 0;
        for (int attempt = 0; attempt < InputTable.SAMPLE_ROWS; attempt++) {
            Records records = format.read(new StringReader(head.after(above)), above);
            try {
                TableTop.read(records, hints, lines);
                break;
            } catch (BadInput | TooLarge misquoted) {
                // A title or the wrong separator. If it is a real row, the import itself will say so.
                above = records.line();
            }
        }
        return new Layout(head, format, new TableTop(lines, hints));
    }

    InputTable table() {
        long above = top.linesAbove();
        return top.table(format.read(head.fileAfter(above), above));
    }
}
