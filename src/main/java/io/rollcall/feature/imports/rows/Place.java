package io.rollcall.feature.imports.rows;

import io.rollcall.platform.errors.Refusal;

/** Where a row stands: in which file of a zip, if any, on which line, and as which object of a JSON document, if any. */
public record Place(String file, long line, long number) {
    /** What is wrong with the row, for a list that gives the line apart. */
    public String say(String detail) {
        return (file.isEmpty() ? "" : "in %s: ".formatted(Refusal.quote(file)))
                + (number == 0 ? "" : "object %d: ".formatted(number))
                + detail;
    }

    @Override
    public String toString() {
        return "line " + line + (file.isEmpty() ? "" : " of " + Refusal.quote(file));
    }
}
