package io.rollcall.feature.imports.rows;

import io.rollcall.feature.imports.rows.Labels.Label;
import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.ids.UserId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a row says, apart from its time.
 *
 * @param label null if the row is no activity, and only describes a person or links two ids
 * @param id see {@link EventIds}
 * @param amount the cells to multiply; none if it has no amount
 * @param refund whether the amount is negative whatever its sign
 */
public record Row(
        @Nullable UserId user,
        @Nullable UserId anonymous,
        @Nullable Label label,
        long id,
        List<Factor> amount,
        boolean refund) {
    private static final Set<String> NO_VALUE =
            Set.of("null", "None", "NaN", "nan", "NA", "N/A", "n/a", "<NA>", "-", "\u2013", "\u2014", "(not set)");

    /** A cell of an amount. If the format holds it as a number, its decimal mark is certain. */
    public record Factor(String text, boolean isNumber) {}

    /** Whether a cell is how a database, a data frame or a report writes that there is no amount, currency or id. */
    static boolean isNoValue(String cell) {
        return Cells.isNull(cell) || NO_VALUE.contains(cell);
    }

    public boolean isLink() {
        return user != null && anonymous != null;
    }

    /** Whether it has neither kind of id. */
    public boolean isNobodys() {
        return user == null && anonymous == null;
    }
}
