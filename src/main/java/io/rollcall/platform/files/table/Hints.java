package io.rollcall.platform.files.table;

import io.rollcall.platform.files.times.TimeScanner;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a table before it is read.
 *
 * @param marksRow whether a line's cells are surely a row's, and no title's or header's
 * @param timed whether its header names a time beside the user
 * @param user the user's column, if the request names it
 * @param time the time's column, likewise
 * @param columns those of an earlier table of the same upload
 * @param wanted which fields must become columns, however far down a file they first stand
 */
public record Hints(
        Predicate<List<String>> marksRow,
        boolean timed,
        @Nullable String user,
        @Nullable String time,
        List<String> columns,
        Predicate<String> wanted) {
    /** For a table whose rows have a time. */
    public Hints(@Nullable String user, @Nullable String time, List<String> columns, Predicate<String> wanted) {
        this(Hints::hasTime, true, user, time, columns, wanted);
    }

    /** For a table whose rows are known by some other cell. */
    public static Hints ofRowsWith(Predicate<String> cell) {
        return new Hints(cells -> cells.stream().anyMatch(cell), true, null, null, List.of(), field -> false);
    }

    /** For a table of users, whose header is the first line that names a user's column. */
    public static Hints ofUsers(@Nullable String user, List<String> columns, Predicate<String> wanted) {
        return new Hints(cells -> false, false, user, null, columns, wanted);
    }

    public Hints withColumns(List<String> others) {
        return new Hints(marksRow, timed, user, time, others, wanted);
    }

    private static boolean hasTime(List<String> cells) {
        return cells.stream().skip(1).anyMatch(cell -> !cell.isEmpty())
                && cells.stream().anyMatch(TimeScanner::isTime);
    }
}
