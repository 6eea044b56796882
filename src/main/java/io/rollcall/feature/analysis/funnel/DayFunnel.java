package io.rollcall.feature.analysis.funnel;

import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.StepChain;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.List;

/** Both bounds of a funnel, for users of whom only the days are known. The lower lets a day count for one step at most. */
final class DayFunnel {
    private final FunnelRule rule;
    private final Days starts;
    private final Days days;
    private final StepChain upper;
    private final StepChain lower;

    DayFunnel(FunnelRule rule, Days starts) {
        this.rule = rule;
        this.starts = starts;
        days = rule.following(starts);
        upper = new StepChain(rule.steps().size(), starts.length(), rule.sameDay());
        lower = rule.needsOnlyDays() ? upper : new StepChain(rule.steps().size(), starts.length(), false);
    }

    /** Takes the users of each step on one day. Days come in order. */
    void add(LocalDate day, List<Bits> steps) {
        if (days.contains(day)) {
            upper.add(number(day), number(rule.earliestStart(day, Bound.UPPER)), steps);
            if (!rule.needsOnlyDays()) {
                lower.add(number(day), number(rule.earliestStart(day, Bound.LOWER)), steps);
            }
        }
    }

    Bits reached(int step, Bound bound) {
        return (bound == Bound.UPPER ? upper : lower).reached(step);
    }

    private int number(LocalDate day) {
        return (int) (day.toEpochDay() - starts.first().toEpochDay()) + 1;
    }
}
