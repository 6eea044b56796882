package io.rollcall.engine.kept.blocks;

import io.rollcall.engine.model.AmountSum;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.Tag;
import java.util.List;

/**
 * Steps through the kinds of a block, and starts before the first. A kind is the events that have one combination, and
 * either all have an amount or none has.
 */
public final class BlockHead {
    private final VarintReader in;
    private final String[] names;
    private final long[] hashes;
    private final int kinds;
    private final int[] parts = new int[1 + Tag.MAX_PER_EVENT];
    private int partCount;
    private int read;
    private long hash;
    private boolean hasAmount;
    private long events;
    private long sumHigh;
    private long sumLow;

    public BlockHead(KeptBlock block) {
        in = new VarintReader(block.content(), 0);
        names = new String[in.count()];
        hashes = new long[names.length];
        for (int i = 0; i < names.length; i++) {
            names[i] = in.ascii();
            hashes[i] = Combination.hashOf(names[i]);
        }
        kinds = in.count();
    }

    int kinds() {
        return kinds;
    }

    public boolean next() {
        if (read == kinds) {
            return false;
        }
        read++;
        int shape = in.integer();
        partCount = shape >> 1;
        hasAmount = (shape & 1) != 0;
        hash = 0;
        for (int n = 0; n < partCount; n++) {
            parts[n] = in.integer();
            hash += hashes[parts[n]];
        }
        events = in.unsigned();
        sumHigh = hasAmount ? in.signed() : 0;
        sumLow = hasAmount ? in.signed() : 0;
        return true;
    }

    long hash() {
        return hash;
    }

    List<String> parts() {
        String[] own = new String[partCount];
        for (int n = 0; n < partCount; n++) {
            own[n] = names[parts[n]];
        }
        return List.of(own);
    }

    public boolean hasAmount() {
        return hasAmount;
    }

    public long events() {
        return events;
    }

    public void addAmountTo(AmountSum sum) {
        sum.add(sumHigh, sumLow);
    }
}
