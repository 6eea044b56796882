package io.rollcall.platform.files.table;

import io.rollcall.platform.files.times.TimeScanner;
import java.util.List;
import java.util.regex.Pattern;

/** The lines that database clients, reports and people put around a table's rows. */
public final class NonRows {
    private static final Pattern COMMENT = Pattern.compile("(?:#|--|//) ");
    private static final Pattern DRAWN = Pattern.compile("[-+=_|:*~ \u2500-\u257f]++|(?:#|--|//|```|~~~).*+");
    /** As DuckDB prints them under the names. */
    private static final Pattern TYPE =
            Pattern.compile("u?int\\d*|varchar|date|time(?:stamp)?[a-z_ ]*|double|float|boolean|uuid|decimal.*");

    private static final Pattern FOOTER = Pattern.compile(
            "\\(?\\d[\\d,]*+ ++(?:rows?|records?|zeilen?|lignes?|filas?|行)(?:\\b|\\(|记).*+"
                    + "|(?:time|elapsed|completion time|source|notes?):.*+|query ok.*+|end of .*+"
                    + "|(?:report )?(?:generated|exported|printed)\\b.*+|\\w++(?:=[#>]|>)(?: .*+)?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern TOTAL = Pattern.compile(
            "(?:(?:grand |sub-?)?totals?|sum|summe|gesamt\\p{L}*+|totale|totaal|итого|合计|总计|合計|総計)(?:[ :].*+)?",
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);

    private NonRows() {}

    /** A rule, a code fence, a comment, a footer or a total. A line that holds a time is one only after "# ". */
    public static boolean matches(List<String> cells) {
        List<String> filled = filled(cells);
        String line = String.join(" ", filled);
        return isDecoration(cells)
                || (undated(filled)
                        && (FOOTER.matcher(line).matches()
                                || TOTAL.matcher(line).matches()));
    }

    /** A line that is neither a row nor a header. */
    static boolean isDecoration(List<String> cells) {
        List<String> filled = filled(cells);
        String line = String.join(" ", filled);
        return filled.isEmpty()
                || cells.get(0).startsWith("# ")
                || (DRAWN.matcher(line).matches() && undated(filled))
                || (filled.size() > 1 && cells.get(0).isEmpty() && areTypes(filled));
    }

    /** A comment where cells are cut at blanks. */
    public static boolean isComment(String line) {
        return COMMENT.matcher(line).lookingAt();
    }

    private static boolean areTypes(List<String> cells) {
        return cells.stream().allMatch(TYPE.asMatchPredicate());
    }

    private static boolean undated(List<String> cells) {
        return cells.stream().noneMatch(TimeScanner::isTime);
    }

    private static List<String> filled(List<String> cells) {
        return cells.stream().filter(cell -> !cell.isEmpty()).toList();
    }
}
