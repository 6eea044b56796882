package io.rollcall.platform.files.numbers;

import java.math.BigDecimal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A sum of money as a cell spells it, such as {@code 1,234.50}, {@code 12,00 €} or {@code ($12.00)}.
 *
 * @param digits its number, with the marks between the digits and any exponent
 * @param unit its currency's sign or code, or else empty
 */
public record MoneyText(boolean negative, String digits, String unit) {
    private static final int MAX_LENGTH = 100;
    private static final int MAX_EXPONENT_DIGITS = 3;
    private static final int MAX_UNIT_LENGTH = 4;
    private static final String MINUS = "-\u2212\u2013";
    private static final String BLANKS = " \u00a0\u2009\u202f";

    /** These only ever stand between groups of digits. */
    private static final String SPACERS = BLANKS + "'\u2019";

    /** The currencies that are written as a word. A word such as {@code k} or {@code Mio} would change the sum. */
    private static final Set<String> WORDS = Set.of(
            "kr", "kr.", "Fr.", "zł", "Kč", "Ft", "lei", "Rs", "Rs.", "Rp", "RM", "R", "руб", "руб.", "元", "円", "원");

    /** Null unless the text has one number, with at most a sign and a currency around it. */
    public static @Nullable MoneyText parse(String text) {
        int from = 0;
        int to = text.length();
        while (from < to && !isDigit(text.charAt(from))) {
            from++;
        }
        while (from < to && !isDigit(text.charAt(to - 1))) {
            to--;
        }
        if (from == to || text.length() > MAX_LENGTH) {
            return null;
        }
        // As in .50, but not in Rs.50.
        if (from > 0 && isMark(text.charAt(from - 1)) && (from == 1 || !Character.isLetter(text.charAt(from - 2)))) {
            from--;
        }
        return to - from == text.length()
                ? new MoneyText(false, text, "")
                : between(text.substring(0, from), text.substring(from, to), text.substring(to));
    }

    /** Whether the unit is a code such as {@code EUR}. A sign such as {@code $} stands for many currencies. */
    public boolean hasCode() {
        return isCode(unit);
    }

    /** Whether it reads the same with either decimal mark. */
    public boolean hasNoMark() {
        return digits.indexOf('.') < 0 && digits.indexOf(',') < 0;
    }

    /** Null unless the digits are a number with this decimal mark, and all their groups are of the right length. */
    public @Nullable BigDecimal value(DecimalMark mark) {
        int end = Math.max(digits.indexOf('e'), digits.indexOf('E'));
        String exponent = end < 0 ? "" : digits.substring(end);
        String number = end < 0 ? digits : digits.substring(0, end);
        int point = number.indexOf(mark.sign);
        String whole = point < 0 ? number : number.substring(0, point);
        String fraction = point < 0 ? "" : number.substring(point + 1);
        String plain = areDigits(whole) ? whole : end < 0 ? ungrouped(whole) : null;
        if (plain == null || !areDigits(fraction) || (end >= 0 && !isExponent(exponent))) {
            return null;
        }
        BigDecimal value = new BigDecimal(plain + "." + fraction + exponent);
        return negative ? value.negate() : value;
    }

    private static @Nullable MoneyText between(String before, String digits, String after) {
        boolean bracketed = before.contains("(") && after.contains(")");
        int minuses = bracketed ? 1 : 0;
        StringBuilder unit = new StringBuilder();
        for (char c : (before + after).toCharArray()) {
            if (MINUS.indexOf(c) >= 0) {
                minuses++;
            } else if (c != '+' && BLANKS.indexOf(c) < 0 && !(bracketed && (c == '(' || c == ')'))) {
                unit.append(c);
            }
        }
        return minuses <= 1 && isUnit(unit.toString()) ? new MoneyText(minuses == 1, digits, unit.toString()) : null;
    }

    private static boolean isUnit(String unit) {
        if (unit.isEmpty() || isCode(unit) || WORDS.contains(unit)) {
            return true;
        }
        // As in $, US$ and R$. Cents are no whole units.
        char sign = unit.charAt(unit.length() - 1);
        return unit.length() <= MAX_UNIT_LENGTH
                && Character.getType(sign) == Character.CURRENCY_SYMBOL
                && sign != '¢'
                && areCapitals(unit.substring(0, unit.length() - 1))
                && (sign == '$' || unit.length() != 2);
    }

    private static boolean isCode(String unit) {
        return unit.length() == 3 && areCapitals(unit);
    }

    private static boolean areCapitals(String text) {
        return text.chars().allMatch(c -> c >= 'A' && c <= 'Z');
    }

    /** Groups are of three digits or, as in India's 12,34,567, of two before the last. */
    private static @Nullable String ungrouped(String whole) {
        StringBuilder plain = new StringBuilder();
        char spacer = 0;
        int group = 0;
        for (int i = 0; i < whole.length(); i++) {
            char c = whole.charAt(i);
            if (isDigit(c)) {
                plain.append(c);
                group++;
                continue;
            }
            boolean fits =
                    spacer == 0 ? group > 0 && (isMark(c) || SPACERS.indexOf(c) >= 0) : c == spacer && group >= 2;
            if (!fits || group > 3 || (spacer != 0 && group == 2 && c != ',')) {
                return null;
            }
            spacer = c;
            group = 0;
        }
        return group == 3 && plain.charAt(0) != '0' ? plain.toString() : null;
    }

    private static boolean isExponent(String text) {
        String digits = text.substring(text.length() > 1 && "+-".indexOf(text.charAt(1)) >= 0 ? 2 : 1);
        return digits.length() <= MAX_EXPONENT_DIGITS && areDigits(digits);
    }

    private static boolean areDigits(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!isDigit(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isMark(char c) {
        return c == '.' || c == ',';
    }
}
