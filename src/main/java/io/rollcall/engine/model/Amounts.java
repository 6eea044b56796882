package io.rollcall.engine.model;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.errors.BadInput;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** An event's amount is a {@code long} of millionths, so that sums are exact. */
public final class Amounts {
    /** The amount of an event that has none. */
    public static final long NONE = Long.MIN_VALUE;

    static final int PLACES = 6;

    private static final int MAX_WHOLE_DIGITS = 12;
    private static final long LIMIT = 1_000_000_000_000_000_000L;
    private static final int MAX_LETTERS = 100;

    private Amounts() {}

    /** Reads a decimal as JSON writes one, such as {@code -12.5} or {@code 1e3}. The name is for the message. */
    public static long parse(String name, String text) {
        try {
            if (text.length() <= MAX_LETTERS) {
                return of(name, new BigDecimal(text.strip()));
            }
        } catch (NumberFormatException e) {
            // Refused below.
        }
        throw new BadInput("%s %s is not a number; write it like 12.50 or -3".formatted(name, quote(text)));
    }

    /** Rounds to six places, a half away from zero. */
    public static long of(String name, BigDecimal value) {
        // Rounding 1e999999999 or 1e-999999999 would take minutes.
        long wholeDigits = (long) value.precision() - value.scale();
        if (value.signum() == 0 || wholeDigits < -PLACES) {
            return 0;
        }
        if (wholeDigits <= MAX_WHOLE_DIGITS) {
            long millionths = value.setScale(PLACES, RoundingMode.HALF_UP)
                    .movePointRight(PLACES)
                    .longValueExact();
            if (Math.abs(millionths) < LIMIT) {
                return millionths;
            }
        }
        throw new BadInput(
                "%s %s is too large; it must lie between -10^12 and 10^12".formatted(name, quote(value.toString())));
    }

    /** With no zeros at the end of its fraction, and no exponent. */
    public static BigDecimal decimal(long millionths) {
        return plain(BigDecimal.valueOf(millionths, PLACES));
    }

    static BigDecimal plain(BigDecimal value) {
        BigDecimal stripped = value.stripTrailingZeros();
        return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
    }
}
