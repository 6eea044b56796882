package io.rollcall.platform.files.table;

import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The records of a file, one at a time. Empty ones are passed over. */
public interface Records {
    /** Moves to the next record; false at the end of the file. */
    boolean next() throws IOException;

    /** The line on which the current record, or the one being read, begins. The first line is 1. */
    long line();

    /** The current record's number, from 1, in a format that may have them all on one line. Otherwise 0. */
    default long number() {
        return 0;
    }

    /** The same object for every record. */
    Cells cells();

    /** Whether a cell's column is certain, however many cells its record has. */
    default boolean hasFixedColumns() {
        return false;
    }

    /** Whether a record names its own fields, so that one which the first records lack may still come. */
    default boolean isSparse() {
        return false;
    }

    /** Once {@link #next} is false: the table that goes on from a record with a new {@link Hints#wanted} field, if any. */
    default @Nullable InputTable rest(Hints hints) throws IOException {
        return null;
    }

    /** Whether every record is a row, so that none can be a comment or a total. */
    default boolean hasOnlyRows() {
        return false;
    }

    /** Why the current record could not be taken apart, if it could not. */
    default @Nullable String flaw() {
        return null;
    }

    /** The tags that the current record names itself. */
    default Map<String, String> tags() {
        return Map.of();
    }

    /** Whether a column holds one of those {@link #tags}. */
    default boolean isTag(String column) {
        return false;
    }
}
