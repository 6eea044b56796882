package io.rollcall.platform.files.table;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a table before it is read.
 *
 * @param user the user's column, if the request names it
 * @param time the time's column, likewise
 * @param columns those of an earlier table of the same upload
 * @param wanted which fields must become columns, however far down a file they first stand
 */
public record Hints(@Nullable String user, @Nullable String time, List<String> columns, Predicate<String> wanted) {
    public static final Hints NONE = new Hints(null, null, List.of(), field -> false);
}
