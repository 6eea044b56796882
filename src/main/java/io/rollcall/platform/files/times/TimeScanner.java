package io.rollcall.platform.files.times;

import static io.rollcall.platform.files.times.ClockScanner.BAD_OFFSET;
import static io.rollcall.platform.files.times.ClockScanner.BLANKS;
import static io.rollcall.platform.files.times.ClockScanner.NONE;
import static io.rollcall.platform.files.times.ClockScanner.secondOfDay;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual spellings of a date or time in one pass, since {@code DateTimeFormatter} would take three quarters of
 * an import's time for a single one of them. Each scan overwrites the last one's result.
 */
public final class TimeScanner {
    /** What a text turned out to be, and so what {@link #value()} means. */
    public enum Kind {
        /** Days since 1970. */
        DATE,
        /** Milliseconds since 1970 on a wall clock. */
        LOCAL,
        /** Milliseconds since 1970, from a time with an offset. */
        INSTANT,
        /** Milliseconds since 1970, from a count of them or of another unit. */
        EPOCH,
        /** A date whose day and month could be either way round. */
        AMBIGUOUS,
        INVALID;

        public boolean isTime() {
            return this != AMBIGUOUS && this != INVALID;
        }
    }

    private static final List<String> MONTHS = List.of(
            "january february march april may june july august september october november december".split(" ", -1));
    private static final List<String> WEEKDAYS =
            List.of("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday");
    private static final List<String> ORDINALS = List.of("st", "nd", "rd", "th");
    private static final String BETWEEN_DATE_PARTS = "-/.,\u2010\u2013年月년월" + BLANKS;
    private static final String BEFORE_CLOCK = "Tt,:_.日일" + BLANKS;
    private static final int ISO_LENGTH = "2026-03-04T09:30:00".length();
    private static final int DAY_SECONDS = 86_400;

    private final CharCursor in = new CharCursor();
    private final ClockScanner clocks = new ClockScanner(in);
    private final @Nullable DateOrder order;
    private @Nullable DateOrder shown;
    private long value;

    /** With no order, a date like {@code 03/04/2026} is read only if it can be read in one way. */
    public TimeScanner(@Nullable DateOrder order) {
        this.order = order;
    }

    public static boolean isTime(String text) {
        return new TimeScanner(null).scan(text) != Kind.INVALID;
    }

    public long value() {
        return value;
    }

    /** The order of day and month that the last text proved, if any. */
    public @Nullable DateOrder shown() {
        return shown;
    }

    public Kind scan(String text) {
        return scan(text.toCharArray(), 0, text.length());
    }

    public Kind scan(char[] chars, int from, int to) {
        shown = null;
        Kind kind = to - from >= ISO_LENGTH ? iso(chars, from, to) : Kind.INVALID;
        if (kind != Kind.INVALID) {
            return kind;
        }
        in.reset(chars, from, to);
        if (in.peek() > '9' && in.name(WEEKDAYS) > 0) {
            in.skip(BETWEEN_DATE_PARTS);
        }
        long first = in.number();
        return switch (in.digits()) {
            case 0 -> monthNameFirst();
            case 1, 2 -> yearLast(first);
            case 4 -> yearFirst(first);
            case 8 -> date(first / 10_000, first / 100 % 100, first % 100);
            case 9 -> epochSeconds(first);
            // A date and an hour, since as seconds these would lie after 2032.
            case 10 -> first / 100_000_000 == 20 ? compact(first * 10_000) : epochSeconds(first);
            // As milliseconds, these twelve digits would lie in 1976.
            case 12 -> first / 10_000_000_000L == 20 ? compact(first * 100) : epochMillis(first);
            case 13 -> epochMillis(first);
            case 14 -> compact(first);
            case 16 -> epochMillis(first / 1_000);
            case 19 -> epochMillis(first / 100_000);
            default -> Kind.INVALID;
        };
    }

    /** A short cut for the commonest spelling, whose digits stand in fixed places. */
    private Kind iso(char[] c, int at, int to) {
        boolean date = c[at + 4] == '-' && c[at + 7] == '-' && (c[at + 10] == 'T' || c[at + 10] == ' ');
        if (!date || c[at + 13] != ':' || c[at + 16] != ':') {
            return Kind.INVALID;
        }
        int clock = secondOfDay(pair(c, at + 11), pair(c, at + 14), pair(c, at + 17));
        in.reset(c, at + ISO_LENGTH, to);
        in.fraction();
        int year = pair(c, at) * 100 + pair(c, at + 2);
        return clock == NONE ? Kind.INVALID : result(year, pair(c, at + 5), pair(c, at + 8), clock, clocks.offset());
    }

    /** Two digits; otherwise so far below zero that a year made with it is too. */
    private static int pair(char[] chars, int at) {
        char tens = (char) (chars[at] - '0');
        char ones = (char) (chars[at + 1] - '0');
        return tens <= 9 && ones <= 9 ? tens * 10 + ones : -10_000;
    }

    private Kind epochSeconds(long seconds) {
        in.fraction();
        return epochMillis(seconds * 1_000 + in.millis());
    }

    private Kind epochMillis(long millis) {
        in.fraction();
        value = millis;
        return in.atEnd() ? Kind.EPOCH : Kind.INVALID;
    }

    private Kind compact(long digits) {
        long date = digits / 1_000_000;
        int clock = secondOfDay(digits / 10_000 % 100, digits / 100 % 100, digits % 100);
        return clock == NONE
                ? Kind.INVALID
                : result(date / 10_000, date / 100 % 100, date % 100, clock, clocks.offset());
    }

    private Kind yearFirst(long year) {
        skipBetweenDateParts();
        long month = in.peek() > '9' ? in.name(MONTHS) : in.twoDigits();
        skipBetweenDateParts();
        return date(year, month, in.twoDigits());
    }

    private Kind yearLast(long first) {
        skipOrdinal();
        boolean dashed = in.peek() == '-';
        skipBetweenDateParts();
        boolean named = in.peek() > '9';
        long second = named ? in.name(MONTHS) : in.twoDigits();
        skipBetweenDateParts();
        long year = fullYear(in.number());
        if (named || order == DateOrder.DMY) {
            return date(year, second, first);
        }
        if (order == DateOrder.MDY) {
            return date(year, first, second);
        }
        // 26-03-04 may just as well begin with its year, so it proves nothing.
        boolean open = (dashed && in.digits() == 2) || (first <= 12 && second <= 12 && first != second);
        Kind kind = date(year, Math.min(first, second), Math.max(first, second));
        if (kind == Kind.INVALID || open) {
            return kind == Kind.INVALID ? kind : Kind.AMBIGUOUS;
        }
        if (first != second) {
            shown = first > second ? DateOrder.DMY : DateOrder.MDY;
        }
        return kind;
    }

    private Kind monthNameFirst() {
        int month = in.name(MONTHS);
        skipBetweenDateParts();
        long day = in.twoDigits();
        skipOrdinal();
        skipBetweenDateParts();
        long next = in.number();
        if (in.digits() > 2 || in.peek() != ':') {
            return date(fullYear(next), month, day);
        }
        // As date(1) prints it: Mar 4 09:30:00 UTC 2026.
        int clock = clocks.clock(next);
        int offset = clocks.offset();
        in.skip(BLANKS);
        long year = in.number();
        return clock == NONE ? Kind.INVALID : result(year, month, day, clock, offset);
    }

    /** Reads what may follow a date. */
    private Kind date(long year, long month, long day) {
        boolean hourMayStandAlone = in.peek() == 'T' || in.peek() == ' ';
        boolean apart = in.take('T') || in.skip(BEFORE_CLOCK);
        if (in.atEnd()) {
            return result(year, month, day, NONE, NONE);
        }
        if (in.peek() == 'a' && in.take("at")) {
            in.skip(BLANKS);
        }
        long first = in.number();
        if (hourMayStandAlone && in.atEnd() && in.digits() >= 1 && in.digits() <= 2 && first < 24) {
            return result(year, month, day, secondOfDay(first, 0, 0), NONE);
        }
        int clock = apart ? clocks.clock(first) : NONE;
        return clock == NONE ? Kind.INVALID : result(year, month, day, clock, clocks.offset());
    }

    private Kind result(long year, long month, long day, int clock, int offset) {
        boolean ended = offset != BAD_OFFSET && (in.atEnd() || (offset != NONE && clocks.takesZoneName()));
        if (!ended || year < 1900 || year > 9999 || month < 1 || month > 12 || day < 1) {
            return Kind.INVALID;
        }
        if (day > 28 && day > Month.of((int) month).length(Year.isLeap(year))) {
            return Kind.INVALID;
        }
        value = LocalDate.of((int) year, (int) month, (int) day).toEpochDay();
        if (clock == NONE) {
            return Kind.DATE;
        }
        value = (value * DAY_SECONDS + clock - (offset == NONE ? 0 : offset)) * 1_000 + in.millis();
        return offset == NONE ? Kind.LOCAL : Kind.INSTANT;
    }

    /** Two digits mean 1969 to 2068, as in POSIX. */
    private long fullYear(long year) {
        return in.digits() == 2 ? year + (year < 69 ? 2000 : 1900) : in.digits() == 4 ? year : -1;
    }

    private void skipBetweenDateParts() {
        if (!in.take('-')) {
            in.skip(BETWEEN_DATE_PARTS);
        }
    }

    private void skipOrdinal() {
        for (String suffix : ORDINALS) {
            if (in.take(suffix)) {
                return;
            }
        }
    }
}
