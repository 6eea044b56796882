package io.rollcall.platform.files.text;

import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.NonRows;
import io.rollcall.platform.files.times.TimeScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Cells between blanks, as web servers write them: one may stand in quotes, with backslash escapes, or in brackets. */
final class BlankCells {
    private static final Pattern BRACKETED = Pattern.compile("(?:^|\\h)\\[([^\\[\\]]{8,40})]");
    private static final Pattern END_OF_TIME = Pattern.compile("\\d{1,2}:\\d\\d.*|[AP]M|[+-]\\d\\d:?\\d\\d|UTC");

    private BlankCells() {}

    /** Whether most lines have a time like {@code [04/Mar/2026:09:30:00 +0100]}. */
    static boolean hasBracketedTimes(String head) {
        List<String> lines = head.lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .limit(InputTable.SAMPLE_ROWS)
                .toList();
        long dated = lines.stream()
                .filter(line -> BRACKETED.matcher(line).results().anyMatch(time -> TimeScanner.isTime(time.group(1))))
                .count();
        return dated > 0 && dated * 2 >= lines.size();
    }

    static void cutLog(String line, Cells cells) {
        cut(line, cells, true);
    }

    /** A quote or bracket that is not closed is a character like any other, so one odd request spoils no other row. */
    static void cut(String line, Cells cells, boolean brackets) {
        if (NonRows.isComment(line)) {
            cells.add(line);
            return;
        }
        char[] chars = line.replace('\u00a0', ' ').toCharArray();
        boolean quoting = true;
        boolean bracketing = brackets;
        int at = 0;
        while (at < chars.length) {
            char first = chars[at];
            boolean opens = (first == '"' && quoting) || (first == '[' && bracketing);
            int close = opens ? closing(chars, at + 1, first == '"' ? '"' : ']') : -1;
            if (close >= 0) {
                cells.add(chars, at + 1, close - at - 1);
                at = close + 1;
            } else if (first <= ' ' || first == '\ufeff') {
                at++;
            } else {
                // What has no end here has none further on, and looking again would take quadratic time.
                quoting &= first != '"';
                bracketing &= first != '[';
                int from = at;
                while (at < chars.length && chars[at] > ' ') {
                    at++;
                }
                cells.add(chars, from, at - from);
            }
        }
    }

    /** Between blanks, {@code 2026-03-04 09:30 +0100} is three cells under one name. */
    static InputTable withNamesForAll(InputTable table) {
        if (!table.named() || table.sample().isEmpty()) {
            return table;
        }
        List<String> columns = new ArrayList<>(table.columns());
        List<String> row = table.sample().get(0);
        for (int i = 1; i <= columns.size() && columns.size() < row.size(); i++) {
            if (END_OF_TIME.matcher(row.get(i)).matches()) {
                columns.add(i, "");
            }
        }
        return new InputTable(columns, true, false, table.sample(), table.records());
    }

    private static int closing(char[] chars, int from, char close) {
        int at = from;
        while (at < chars.length && chars[at] != close) {
            at += chars[at] == '\\' ? 2 : 1;
        }
        return at < chars.length ? at : -1;
    }
}
