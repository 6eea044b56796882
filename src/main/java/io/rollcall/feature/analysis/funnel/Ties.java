package io.rollcall.feature.analysis.funnel;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Says how many steps in a row some events of a {@link Journey} take, if nothing orders them and each is used once. */
final class Ties {
    private final Journey journey;
    private final IntUnaryOperator stepsOf;
    /** For each step, the event that takes it so far, or -1. */
    private final int[] taker;

    private int moved;

    /** {@code stepsOf} gives the bits of the steps that an event matches. */
    Ties(Journey journey, int steps, IntUnaryOperator stepsOf) {
        this.journey = journey;
        this.stepsOf = stepsOf;
        taker = new int[steps];
    }

    /**
     * The step after the last that the events can take in their best order. It is a bipartite matching of steps to events,
     * grown by augmenting paths.
     *
     * @param free the bits of the steps that need none of the events
     */
    int best(int from, int to, int step, int free) {
        Arrays.fill(taker, -1);
        int next = step;
        for (moved = 0; next < taker.length && ((free >> next & 1) == 1 || place(from, to, next)); moved = 0) {
            next++;
        }
        return next;
    }

    /**
     * The same in their worst order. In that, whatever does not match the awaited step comes first and is lost, and then
     * the event that matches the longest run of steps. So n steps are taken if n events match all n.
     */
    int worst(int from, int to, int step) {
        long[] withRun = new long[taker.length + 1];
        for (int event = from; event < to; event++) {
            if (journey.time(event) != Journey.NOT_KEPT) {
                withRun[Integer.numberOfTrailingZeros(~(stepsOf.applyAsInt(event) >> step))] += journey.count(event);
            }
        }
        int run = taker.length;
        for (long events = withRun[run]; events < run; ) {
            events += withRun[--run];
        }
        return step + run;
    }

    /** Finds a step an event, if need be by moving an earlier step to another. */
    private boolean place(int from, int to, int step) {
        moved |= 1 << step;
        for (int event = from; event < to; event++) {
            if ((stepsOf.applyAsInt(event) >> step & 1) == 1 && makeRoom(from, to, event)) {
                taker[step] = event;
                return true;
            }
        }
        return false;
    }

    private boolean makeRoom(int from, int to, int event) {
        int used = 0;
        for (int other : taker) {
            used += other == event ? 1 : 0;
        }
        if (used < journey.count(event)) {
            return true;
        }
        for (int step = 0; step < taker.length; step++) {
            if (taker[step] == event && (moved >> step & 1) == 0 && place(from, to, step)) {
                return true;
            }
        }
        return false;
    }
}
