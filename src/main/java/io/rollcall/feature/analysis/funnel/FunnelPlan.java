package io.rollcall.feature.analysis.funnel;

import io.rollcall.engine.model.Split;
import io.rollcall.engine.query.SelectedEvents;
import io.rollcall.engine.query.kept.KeptRange;
import io.rollcall.engine.traits.UserGroups;
import io.rollcall.platform.time.Days;
import java.util.List;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/**
 * A funnel that is ready to be counted, and the layout of its figures. It has <em>parts</em>, each a funnel of its own: the
 * whole, then each group, and then each period.
 *
 * @param steps the rows of each
 * @param values those of the first step's tag that it is split by
 * @param trait the groups of users that it is split by instead
 * @param periods the runs of first days that it is also counted for
 */
record FunnelPlan(
        FunnelRule rule,
        List<SelectedEvents> steps,
        KeptRange kept,
        List<Split.Label> values,
        @Nullable UserGroups trait,
        List<Days> periods) {
    static final int WHOLE = 0;

    int parts() {
        return ofPeriod(periods.size());
    }

    int ofGroup(int group) {
        return 1 + group;
    }

    int ofPeriod(int period) {
        return 1 + (trait == null ? values : trait.names()).size() + period;
    }

    boolean isGroup(int part) {
        return part != WHOLE && part < ofPeriod(0);
    }

    /** The days on which a part's first step counts. */
    Days starts(int part) {
        return part < ofPeriod(0) ? rule.starts() : periods.get(part - ofPeriod(0));
    }

    /** The number of one step of one part. */
    int cell(int part, int step) {
        return part * steps.size() + step;
    }

    int figure(int part, int step, Bound bound) {
        return 2 * cell(part, step) + (bound == Bound.UPPER ? 0 : 1);
    }

    int figures() {
        return 2 * cell(parts(), 0);
    }

    /** The rows of each step, and last, unless there are no values, those of the first step by value. */
    List<SelectedEvents> stepsAnd(List<Split.Label> some) {
        return some.isEmpty()
                ? steps
                : ListUtils.union(steps, List.of(new SelectedEvents(steps.get(0).index(), new Split(List.of(some)))));
    }
}
