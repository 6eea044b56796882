package io.rollcall.platform.files.text;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.files.table.Hints;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.table.TableTop;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** Finds out how the lines of a text are cut into cells. */
public final class TextTables {
    /** Rarer separators come first, since a file that uses one often has commas and blanks inside its cells. */
    private static final List<Character> SEPARATORS = List.of('\u2502', '\t', ';', ',', '|');

    private static final Pattern SQL_START =
            Pattern.compile("(?i)\\s*+(?:--|/\\*|#|(?:set|create|insert|replace|drop|use|begin|start|pragma|lock)\\b)");
    private static final Pattern SQL_ROWS = Pattern.compile(
            "(?im)^(?:(?:insert|replace) (?:ignore )?into [`\"\\[\\w]|insert \\[|create table |copy .* from stdin;)");
    private static final Pattern MARKUP = Pattern.compile("(?i)\\s*+<(?:\\?xml|!doctype|html|table)");

    private final Head head;
    private final Hints hints;
    private final int longestLine;

    private TextTables(Head head, Hints hints, int longestLine) {
        this.head = head;
        this.hints = hints;
        this.longestLine = longestLine;
    }

    public static InputTable open(BufferedReader file, Hints hints, int longestLine) throws IOException {
        Head head = Head.read(file);
        if (SQL_START.matcher(head.text()).lookingAt()
                && SQL_ROWS.matcher(head.text()).find()) {
            throw new BadInput("the file is SQL; load it into its database, and export the table as CSV");
        }
        if (MARKUP.matcher(head.text()).lookingAt()) {
            throw new BadInput("the file is HTML or XML; if it is no download's error page, save it as CSV or .xlsx");
        }
        return W3cLog.begins(head.text())
                ? W3cLog.table(head, hints)
                : new TextTables(head, hints, longestLine).table();
    }

    /** The right layout shows a header that names a user and a time, or else most often leaves a time in a cell. */
    private InputTable table() throws IOException {
        List<Layout> layouts = new ArrayList<>();
        for (char separator : SEPARATORS) {
            if (separator == ',' || head.text().indexOf(separator) >= 0) {
                Layout layout = separated(separator);
                if (layout.top().namesUserAndTime() && layout.top().markedLines() > 0) {
                    return layout.table();
                }
                layouts.add(layout);
            }
        }
        Optional<Layout> named = layouts.stream()
                .filter(layout -> layout.top().namesUserAndTime())
                .findFirst();
        if (named.isPresent()) {
            return named.get().table();
        }
        // Cut at its blanks, a title such as "User activity by day" would pass for a header. So these come last.
        Layout blanks = betweenBlanks();
        layouts.add(blanks);
        Layout best = best(layouts, TableTop::markedLines)
                .or(() -> best(layouts, TableTop::cutLines))
                .orElse(layouts.get(0));
        return best.equals(blanks) ? BlankCells.withNamesForAll(best.table()) : best.table();
    }

    private Layout separated(char separator) throws IOException {
        Dialect dialect = Dialect.of(separator, head.text());
        return Layout.of(head, hints, (text, above) -> new SeparatedRecords(text, dialect, above, longestLine));
    }

    private Layout betweenBlanks() throws IOException {
        LineRecords.Cutter ruled = RuledColumns.find(head.text());
        if (ruled == null && !BlankCells.hasBracketedTimes(head.text())) {
            return separated(Dialect.BLANKS);
        }
        LineRecords.Cutter cutter = ruled == null ? BlankCells::cutLog : ruled;
        return Layout.of(head, hints, (text, above) -> new LineRecords(text, cutter, above));
    }

    /** The first layout that scores at least half as much as any other, so that a few odd lines decide nothing. */
    private static Optional<Layout> best(List<Layout> layouts, ToLongFunction<TableTop> score) {
        long top = layouts.stream().map(Layout::top).mapToLong(score).max().orElse(0);
        return layouts.stream()
                .filter(layout -> top > 0 && score.applyAsLong(layout.top()) * 2 >= top)
                .findFirst();
    }
}
