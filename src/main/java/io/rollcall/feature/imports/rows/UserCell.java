package io.rollcall.feature.imports.rows;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Undoes what databases, data frames and spreadsheets do to an id, or refuses it where that cannot be done. */
public final class UserCell {
    private static final Set<String> ERRORS =
            Set.of("#N/A", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#DIV/0!", "#NULL!", "#ERROR!");
    /** {@code 17.000} is left out, since it may be seventeen thousand. */
    private static final Pattern WHOLE = Pattern.compile("(?!\\d{1,3}[.,]000$)(-?\\d++)[.,]0++");
    /** Needs a point or a plus, since {@code 12e45} is a hex digest like any other. */
    private static final Pattern EXPONENT = Pattern.compile("([1-9])(?:[.,](\\d++)|(?=.\\+))[eE](\\+?)(\\d{1,3})");

    /** At most two points, since three make an IPv4 address. */
    private static final Pattern GROUPED = Pattern.compile(
            "[1-9]\\d{0,2}(?:(?:[, \u00a0\u202f]\\d{3})++(?:[.,]0++)?|(?:\\.\\d{3}){1,2}|(?:\\.\\d{3})++,0++)");

    private static final int DOUBLE_DIGITS = 15;

    private UserCell() {}

    /** The id in a cell. A refusal names its column's role as {@code what}. */
    public static String id(String what, String cell) {
        if (isPlain(cell)) {
            return cell;
        }
        if (cell.length() > 3 && cell.startsWith("=\"") && cell.endsWith("\"")) {
            return cell.substring(2, cell.length() - 1);
        }
        Matcher whole = WHOLE.matcher(cell);
        if (whole.matches()) {
            return whole.group(1);
        }
        Matcher exponent = EXPONENT.matcher(cell);
        if (exponent.matches()) {
            return writtenOut(what, exponent);
        }
        if (GROUPED.matcher(cell).matches()) {
            throw damaged(what, cell, "was given thousands separators by a spreadsheet");
        }
        if (ERRORS.contains(cell)) {
            throw damaged(what, cell, "is a spreadsheet's error value");
        }
        return cell;
    }

    /** Spreadsheets write a plus, and round. Java and Spark write none, and leave out only zeros. */
    private static String writtenOut(String what, Matcher number) {
        String digits = number.group(1) + Objects.requireNonNullElse(number.group(2), "");
        int length = Integer.parseInt(number.group(4)) + 1;
        int missing = length - digits.length();
        if (length > DOUBLE_DIGITS
                || missing < 0
                || (missing > 0 && !number.group(3).isEmpty())) {
            throw damaged(what, number.group(), "was rounded by a spreadsheet, and its last digits are lost");
        }
        return digits + "0".repeat(missing);
    }

    /** Spares nearly every id the patterns. */
    private static boolean isPlain(String cell) {
        for (int i = 0; i < cell.length(); i++) {
            char c = cell.charAt(i);
            if ((c < '0' && c != '-') || c == '=' || c > '~') {
                return false;
            }
        }
        return true;
    }

    private static BadInput damaged(String what, String cell, String how) {
        return new BadInput(
                "%s %s %s; export the file again with that column as text".formatted(what, Refusal.quote(cell), how));
    }
}
