package io.rollcall.feature.imports.columns;

import static io.rollcall.platform.files.table.InputTable.NO_COLUMN;

import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.table.ColumnNames;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.files.table.InputTable;
import io.rollcall.platform.files.times.DateOrder;
import io.rollcall.platform.files.times.SerialDates;
import io.rollcall.platform.files.times.TimeScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a row's time stands.
 *
 * @param parts the column of the time or date, and those that complete it: a time of day, AM or PM, an offset
 * @param serials whether the dates are a spreadsheet's serial numbers
 * @param utc whether the file says that its times are in UTC
 */
public record TimeColumns(List<Integer> parts, boolean serials, boolean utc) {
    private static final Predicate<String> NUMBER = matching("\\d+(?:\\.\\d+)?");
    private static final Predicate<String> CLOCK = matching("\\d{1,2}:\\d\\d.*");
    private static final Predicate<String> HOUR = matching("[01]?\\d|2[0-3]");
    private static final Predicate<String> HALF_OF_DAY = matching("(?i)[ap]m");
    private static final Predicate<String> OFFSET = matching("[+-]\\d\\d:?\\d\\d|UTC|GMT|Z");

    private static final Predicate<String> OFFSET_NAME = matching("(?:utc|tz|timezone)?offset|tz|timezone|zone");
    private static final Predicate<String> CLOCK_NAME =
            matching("time|eventtime|timeofday|hour|uhrzeit|zeit|heure|hora|ora|tijd|时间|時間|時刻|время");
    private static final Predicate<String> SOME_TIME = matching(".*time(?:utc)?");
    private static final Predicate<String> DURATION =
            matching(".*(?:total|watch|play|elapsed|response|session|wait|hold|talk|run|avg|average|lap|read).*");
    private static final Pattern MIDNIGHT = Pattern.compile("[T ]0?0:00(?::00(?:\\.0+)?)?$");

    /** The column with a usual name for a time, or else the only one that holds times. */
    static int usual(InputTable table, int user) {
        IntPredicate dated = i -> i != user && table.mostly(i, TimeScanner::isTime);
        IntPredicate serial = i -> i != user && hasSerials(table, i);
        // Under a name that says nothing, a column of long numbers is more likely one of ids than of epoch times.
        int spelled = only(table, dated.and(i -> !table.mostly(i, NUMBER)));
        int unnamed = spelled != NO_COLUMN || table.named() ? spelled : only(table, dated);
        return Stream.of(
                        ColumnNames.find(table.columns(), ColumnNames.TIME).filter(dated),
                        // "Time" may be only the time of day of a column such as "Shipped".
                        IntStream.of(unnamed).filter(i -> i != NO_COLUMN && clockBeside(table, i) != NO_COLUMN),
                        ColumnNames.find(table.columns(), ColumnNames.TIME).filter(serial),
                        ColumnNames.find(table.columns(), ColumnNames.TIME),
                        IntStream.of(unnamed))
                .flatMapToInt(columns -> columns)
                .findFirst()
                .orElse(NO_COLUMN);
    }

    static TimeColumns beginningAt(InputTable table, int first, ImportWarnings warnings) {
        List<Integer> parts = new ArrayList<>(List.of(first));
        int clock = clockBeside(table, first);
        if (clock != NO_COLUMN) {
            parts.add(clock);
        }
        addNext(table, parts, HALF_OF_DAY, name -> true);
        addNext(table, parts, OFFSET, OFFSET_NAME);
        List<String> names = parts.stream().map(table.columns()::get).toList();
        boolean serials = hasSerials(table, first);
        if (serials) {
            warnings.add("the numbers in %s were read as a spreadsheet's dates, where 46085 is 2026-03-04"
                    .formatted(Refusal.quote(names.get(0))));
        }
        boolean utc = table.utc() || names.stream().map(ColumnNames::plain).anyMatch(name -> name.endsWith("utc"));
        return new TimeColumns(List.copyOf(parts), serials, utc);
    }

    public int first() {
        return parts.get(0);
    }

    /** Whether the first column is the whole time, just as it stands. */
    public boolean isOneCell() {
        return parts.size() == 1 && !serials;
    }

    /** The time of a row, given the text of each of its cells. */
    public String text(IntFunction<String> cell) {
        String text = serials ? SerialDates.spelled(cell.apply(first())) : cell.apply(first());
        for (int i = 1; i < parts.size() && !text.isEmpty(); i++) {
            String part = cell.apply(parts.get(i));
            boolean isClock = i == 1 && !part.isEmpty() && Character.isDigit(part.charAt(0));
            // A date may have been given a midnight on its way through a database or a data frame.
            String before = isClock && text.indexOf(':') > 0 ? withoutMidnight(text) : text;
            text = before + " " + part + (isClock && part.length() <= 2 ? ":00" : "");
        }
        return text.strip();
    }

    /** Where a column holds only dates, the one that has their times of day. */
    private static int clockBeside(InputTable table, int date) {
        Predicate<String> onlyDate = cell -> {
            String day = withoutMidnight(SerialDates.spelled(cell));
            return day.indexOf(':') < 0 && TimeScanner.isTime(day + " 0:00");
        };
        if (!table.mostly(date, onlyDate)) {
            return NO_COLUMN;
        }
        List<String> names = table.columns().stream().map(ColumnNames::plain).toList();
        String twin = names.get(date).replace("date", "time").replace("日期", "时间");
        IntPredicate clocks = i -> i != date && table.mostly(i, CLOCK);
        return Stream.<IntPredicate>of(
                        i -> i == date + 1 && isUnnamed(table, i) && clocks.test(i),
                        i -> names.get(i).equals(twin) && clocks.test(i),
                        i -> CLOCK_NAME.test(names.get(i)) && clocks.test(i),
                        i -> SOME_TIME.test(names.get(i)) && !DURATION.test(names.get(i)) && clocks.test(i),
                        i -> names.get(i).equals("hour") && table.mostly(i, HOUR))
                .flatMapToInt(test -> table.indexes().filter(test))
                .findFirst()
                .orElse(NO_COLUMN);
    }

    /** Adds the column after the last part, if it holds such cells, and the times are wall-clock times with and without it. */
    private static void addNext(
            InputTable table, List<Integer> parts, Predicate<String> cells, Predicate<String> name) {
        int next = parts.get(parts.size() - 1) + 1;
        if (next == table.columns().size()
                || !table.mostly(next, cells)
                || !(isUnnamed(table, next)
                        || name.test(ColumnNames.plain(table.columns().get(next))))) {
            return;
        }
        TimeColumns sofar = new TimeColumns(parts, false, false);
        TimeScanner scanner = new TimeScanner(DateOrder.DMY);
        TimeScanner monthFirst = new TimeScanner(DateOrder.MDY);
        if (table.sample().stream()
                .map(row -> sofar.text(i -> InputTable.cell(row, i)))
                .anyMatch(time -> scanner.scan(time) == TimeScanner.Kind.LOCAL
                        || monthFirst.scan(time) == TimeScanner.Kind.LOCAL)) {
            parts.add(next);
        }
    }

    /** Among real dates, a serial number is one that a spreadsheet has misread, with its day and month swapped. */
    private static boolean hasSerials(InputTable table, int column) {
        return table.mostly(column, SerialDates::isLikely)
                && table.values(column).stream().noneMatch(TimeScanner::isTime);
    }

    private static boolean isUnnamed(InputTable table, int column) {
        return !table.named() || table.columns().get(column).isEmpty();
    }

    private static String withoutMidnight(String date) {
        return MIDNIGHT.matcher(date).replaceFirst("");
    }

    private static int only(InputTable table, IntPredicate test) {
        int[] found = table.indexes().filter(test).limit(2).toArray();
        return found.length == 1 ? found[0] : NO_COLUMN;
    }

    private static Predicate<String> matching(String regex) {
        return Pattern.compile(regex).asMatchPredicate();
    }
}
