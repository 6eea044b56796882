package io.rollcall.platform.files.times;

/** Reads a time of day and its offset for {@link TimeScanner}. Either is {@link #NONE} where there is none. */
final class ClockScanner {
    static final int NONE = Integer.MIN_VALUE;
    static final int BAD_OFFSET = Integer.MAX_VALUE;
    static final String BLANKS = " \u00a0\u202f";

    private final CharCursor in;

    ClockScanner(CharCursor in) {
        this.in = in;
    }

    /** The second of the day, given the digits that it begins with. */
    int clock(long first) {
        if (in.digits() == 6) {
            in.fraction();
            return secondOfDay(first / 10_000, first / 100 % 100, first % 100);
        }
        if (in.digits() < 1 || in.digits() > 2 || !(in.take(':') || in.take('.'))) {
            return NONE;
        }
        long minute = in.twoDigits();
        long second = in.take(':') || in.take('.') ? in.twoDigits() : 0;
        in.fraction();
        if (in.atEnd() || in.peek() == 'Z') {
            return secondOfDay(first, minute, second);
        }
        in.skip(BLANKS);
        boolean afternoon = in.take("pm") || in.take("p.m.");
        if (afternoon || in.take("am") || in.take("a.m.")) {
            return first > 12 ? NONE : secondOfDay(first % 12 + (afternoon ? 12 : 0), minute, second);
        }
        return secondOfDay(first, minute, second);
    }

    /** Seconds east of UTC. */
    int offset() {
        if (in.atEnd()) {
            return NONE;
        }
        if (in.take('Z')) {
            return 0;
        }
        in.skip(BLANKS);
        boolean named = in.take("z") || in.take("utc") || in.take("gmt");
        int sign = in.take('+') ? 1 : in.take('-') || in.take('\u2212') ? -1 : 0;
        if (sign == 0) {
            return named ? 0 : NONE;
        }
        long digits = in.number();
        int length = in.digits();
        long hours = length == 4 ? digits / 100 : digits;
        long minutes = length == 4 ? digits % 100 : in.take(':') ? in.twoDigits() : 0;
        if (length == 0 || length == 3 || length > 4 || hours > 18 || minutes < 0 || minutes > 59) {
            return BAD_OFFSET;
        }
        return sign * (int) (hours * 3_600 + minutes * 60);
    }

    /** After an offset, a zone's name adds nothing: {@code [Europe/Paris]}, {@code (CET)} or {@code UTC}. */
    boolean takesZoneName() {
        in.skip(BLANKS);
        return (in.peek() == '[' && in.endsWith(']'))
                || (in.peek() == '(' && in.endsWith(')'))
                || (in.take("utc") && in.atEnd());
    }

    static int secondOfDay(long hour, long minute, long second) {
        boolean valid = hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second <= 60;
        // A leap second belongs to the day that it ends.
        return valid ? (int) (hour * 3_600 + minute * 60 + Math.min(second, 59)) : NONE;
    }
}
