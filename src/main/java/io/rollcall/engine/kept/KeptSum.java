package io.rollcall.engine.kept;

import io.rollcall.engine.kept.blocks.BlockHead;
import io.rollcall.engine.model.AmountSum;
import io.rollcall.engine.model.Amounts;

/** The number of some kept events, and the sum of their amounts. */
public final class KeptSum {
    private final AmountSum amount = new AmountSum();
    private long events;
    private long withAmount;

    /** Adds some equal events. */
    public void add(long each, int count) {
        events += count;
        if (each != Amounts.NONE) {
            withAmount += count;
            amount.addTimes(each, count);
        }
    }

    public void add(KeptSum other) {
        events += other.events;
        withAmount += other.withAmount;
        amount.add(other.amount);
    }

    void add(BlockHead kind) {
        events += kind.events();
        if (kind.hasAmount()) {
            withAmount += kind.events();
            kind.addAmountTo(amount);
        }
    }

    public long events() {
        return events;
    }

    /** How many of the events have an amount. */
    public long withAmount() {
        return withAmount;
    }

    public AmountSum amount() {
        return amount;
    }
}
