package io.rollcall.engine.query;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.rows.RowSelector;

/**
 * The events of an index, in the groups of a split. With {@link Split#NONE} there is one group.
 *
 * @param keptToo false to pass over the rows of kept events
 */
public record SelectedEvents(DayIndex index, Split split, boolean keptToo) {
    public SelectedEvents(DayIndex index, Split split) {
        this(index, split, true);
    }

    public static SelectedEvents of(DayIndex index) {
        return new SelectedEvents(index, Split.NONE);
    }

    /** Whether a day's bitmap of everyone is not enough for it. */
    boolean needsRows() {
        return !keptToo || !index.filter().isAny() || !split.values().isEmpty();
    }

    public SelectedEvents withoutKept() {
        return new SelectedEvents(index, split, false);
    }

    boolean matches(Combination combination) {
        return (keptToo || !combination.isKept()) && index.filter().matches(combination);
    }

    RowSelector selector() {
        RowSelector selector = new RowSelector(index.filter(), split);
        return keptToo ? selector : selector.withoutKept();
    }
}
