package io.rollcall.platform.files.text;

import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.Records;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

/** The records of a format that has one on each line, whatever the line holds. */
final class LineRecords implements Records {
    interface Cutter {
        /** Adds the line's cells, or none to pass it over. */
        void cut(String line, Cells cells);
    }

    private final BufferedReader text;
    private final Cutter cutter;
    private final Cells cells = new Cells();
    private long line;

    LineRecords(Reader text, Cutter cutter, long linesBefore) {
        this.text = new BufferedReader(text);
        this.cutter = cutter;
        this.line = linesBefore;
    }

    @Override
    public boolean next() throws IOException {
        do {
            line++;
            String next = text.readLine();
            if (next == null) {
                return false;
            }
            cells.clear();
            cutter.cut(next, cells);
        } while (cells.filled() == 0);
        return true;
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public Cells cells() {
        return cells;
    }
}
