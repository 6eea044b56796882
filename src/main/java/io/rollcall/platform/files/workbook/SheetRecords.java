package io.rollcall.platform.files.workbook;

import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.Records;

/** The rows of one sheet, with its row numbers for lines. A formula gives the value that was saved with it. */
final class SheetRecords implements Records {

    private final XmlPart xml;
    private final SharedStrings strings;
    private final NumberStyles styles;
    private final long rowsAbove;
    private final Cells cells = new Cells();
    private long row;

    SheetRecords(XmlPart xml, SharedStrings strings, NumberStyles styles, long rowsAbove) {
        this.xml = xml;
        this.strings = strings;
        this.styles = styles;
        this.rowsAbove = rowsAbove;
    }

    @Override
    public boolean next() {
        // Reading on to the file's end has its checksum compared.
        while (xml.find("row", "")) {
            row = XmlPart.whole(xml.attribute("r"), (int) row + 1);
            readRow();
            if (row > rowsAbove && cells.filled() > 0) {
                return true;
            }
        }
        return false;
    }

    @Override
    public long line() {
        return row;
    }

    @Override
    public Cells cells() {
        return cells;
    }

    @Override
    public boolean hasFixedColumns() {
        return true;
    }

    private void readRow() {
        cells.clear();
        int column = -1;
        while (xml.find("c", "row")) {
            column = column(xml.attribute("r"), column + 1);
            String type = xml.attribute("t");
            String value = value(type);
            if (!value.isEmpty()) {
                while (cells.size() < column) {
                    cells.add("");
                }
                if (type.isEmpty() || type.equals("n")) {
                    cells.addNumber(value);
                } else {
                    cells.add(value);
                }
                xml.checkLength(cells.length());
            }
        }
    }

    private String value(String type) {
        int style = XmlPart.whole(xml.attribute("s"), 0);
        String content = xml.content("c");
        if (content.isEmpty()) {
            return content;
        }
        return switch (type) {
            case "s" -> strings.get(XmlPart.whole(content, 0));
            case "b" -> content.equals("1") ? "TRUE" : "FALSE";
            case "", "n" -> styles.text(content, style);
            default -> content;
        };
    }

    /** The column of a reference such as {@code AB12}, from 0. */
    private static int column(String reference, int absent) {
        int number = 0;
        for (int i = 0; i < reference.length() && reference.charAt(i) >= 'A' && number <= InputTable.MAX_COLUMNS; i++) {
            number = number * 26 + (reference.charAt(i) - 'A' + 1);
        }
        int column = number == 0 ? absent : number - 1;
        if (column < absent || column >= InputTable.MAX_COLUMNS) {
            throw XmlPart.damaged();
        }
        return column;
    }
}
