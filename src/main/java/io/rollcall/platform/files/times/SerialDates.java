package io.rollcall.platform.files.times;

import java.time.LocalDate;
import java.time.LocalTime;
import java.util.regex.Pattern;

/** A spreadsheet holds a date as a number of days, and the time of day as its fraction. */
public final class SerialDates {
    /** Day 0, for all dates from March 1900 on. */
    public static final LocalDate EPOCH = LocalDate.of(1899, 12, 30);
    /** Day 0 in workbooks that began on an old Macintosh. */
    public static final LocalDate EPOCH_1904 = LocalDate.of(1904, 1, 1);

    /** From 1982 to 2064. A count of days since 1970 stays below that until 2052. */
    private static final Pattern LIKELY = Pattern.compile("[3-5]\\d{4}(?:[.,]\\d{1,20})?");

    private static final long DAY_MILLIS = 86_400_000;

    private SerialDates() {}

    public static boolean isLikely(String text) {
        return LIKELY.matcher(text).matches();
    }

    /** The date or time that a likely number stands for, and any other text as it is. */
    public static String spelled(String text) {
        return isLikely(text) ? spelled(Double.parseDouble(text.replace(',', '.')), EPOCH, false) : text;
    }

    /** Midnight is left out, unless the cell {@code showsClock}. A number below 1 is only a time of day. */
    public static String spelled(double serial, LocalDate epoch, boolean showsClock) {
        long millis = Math.round(serial * DAY_MILLIS);
        LocalTime clock = LocalTime.ofNanoOfDay(Math.floorMod(millis, DAY_MILLIS) * 1_000_000);
        if (showsClock && serial >= 0 && serial < 1) {
            return clock.toString();
        }
        LocalDate day = epoch.plusDays(Math.floorDiv(millis, DAY_MILLIS));
        return showsClock || millis % DAY_MILLIS != 0 ? day + " " + clock : day.toString();
    }
}
