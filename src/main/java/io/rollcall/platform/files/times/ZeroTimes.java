package io.rollcall.platform.files.times;

import java.time.LocalDate;
import java.util.regex.Pattern;

/** What databases and programs write for a time that was never set. Taken at its word, it would begin an app in 1970. */
public final class ZeroTimes {
    private static final Pattern UNREADABLE =
            Pattern.compile("0(?:\\.0+)?|00:00|(?:0000-00-00|0001-01-01|1753-01-01|1899-12-3[01]).*");
    private static final long DAY_MILLIS = 86_400_000;
    private static final long NEW_YEAR_1900 = LocalDate.of(1900, 1, 1).toEpochDay();

    private ZeroTimes() {}

    /** The start of 1970 or of 1900, as seen from any zone. */
    public static boolean isZero(TimeScanner.Kind kind, long value) {
        long day = kind == TimeScanner.Kind.DATE ? value : Math.floorDiv(value, DAY_MILLIS);
        return day <= 0 && (day >= -1 || day <= NEW_YEAR_1900);
    }

    /** For a text that is no time. */
    public static boolean isZero(String text) {
        return UNREADABLE.matcher(text).matches();
    }
}
