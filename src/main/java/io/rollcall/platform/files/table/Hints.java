package io.rollcall.platform.files.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a table before it is read.
 *
 * @param user the user's column, if the request names it
 * @param time the time's column, likewise
 * @param columns those of an earlier file of the same upload
 */
public record Hints(@Nullable String user, @Nullable String time, List<String> columns) {}
