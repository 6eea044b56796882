package io.rollcall.platform.files.text;

import io.rollcall.platform.files.table.Cells;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Columns of fixed widths, which a rule of dashes under the header shows, as sqlite3, sqlcmd and SQL*Plus print them. */
final class RuledColumns implements LineRecords.Cutter {
    private static final Pattern RULE = Pattern.compile(" *+-{2,}+ ++-[- ]*+");
    private static final Pattern DASHES = Pattern.compile("-++");
    private static final int LINES_SEARCHED = 20;

    private final int[] starts;

    private RuledColumns(String rule) {
        starts = DASHES.matcher(rule).results().mapToInt(run -> run.start()).toArray();
        starts[0] = 0;
    }

    static @Nullable RuledColumns find(String head) {
        return head.lines()
                .limit(LINES_SEARCHED)
                .filter(RULE.asMatchPredicate())
                .findFirst()
                .map(RuledColumns::new)
                .orElse(null);
    }

    @Override
    public void cut(String line, Cells cells) {
        if (!fits(line)) {
            BlankCells.cut(line, cells, false);
            return;
        }
        for (int i = 0; i < starts.length && starts[i] < line.length(); i++) {
            int end = i + 1 < starts.length ? Math.min(starts[i + 1], line.length()) : line.length();
            cells.add(line.substring(starts[i], end));
        }
    }

    /** A footer does not, nor does a row with characters of double width. */
    private boolean fits(String line) {
        return Arrays.stream(starts)
                .allMatch(start -> start == 0 || start > line.length() || line.charAt(start - 1) == ' ');
    }
}
