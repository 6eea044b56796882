package io.rollcall.engine.sets;

import java.util.Arrays;
import java.util.List;

/**
 * Who has taken each of some steps in order, and soon enough after the first.
 *
 * <p>Of all the ways in which a user has reached a step, the one that began last leaves the most time. So a step keeps
 * just that day's number for each user, or 0. The numbers are bit-sliced, as in a {@link Tally}: a plane for each binary
 * digit, changed in place by loops that the compiler vectorises. Time and memory thus grow with the logarithm of the days on
 * which a user may begin.
 */
public final class StepChain {
    private final int lastStart;
    private final boolean sameDay;

    /** For each step but the last, its planes, lowest digit first. */
    private final long[][][] starts;

    private final long[][] reached;
    private long[] moving = {};

    /** Days are numbered from 1, and the first step counts up to day {@code lastStart}. */
    public StepChain(int steps, int lastStart, boolean sameDay) {
        this.lastStart = lastStart;
        this.sameDay = sameDay;
        starts = new long[steps - 1][digits(lastStart)][0];
        reached = new long[steps][0];
    }

    /** The heap that a chain can take, in sets of a whole segment. */
    public static int weight(int steps, int lastStart) {
        return (steps - 1) * digits(lastStart) + steps + 1;
    }

    /**
     * Takes the users of each step on one day. Days come in order, and may be left out.
     *
     * @param earliest the first day on which a user can have begun, for a later step on this day to count
     */
    public void add(int day, int earliest, List<Bits> steps) {
        for (int i = 0; i < reached.length; i++) {
            // Backwards, a step sees only what earlier days have left.
            int step = sameDay ? i : reached.length - 1 - i;
            if (step == 0 && day <= lastStart) {
                begin(day, Dense.of(steps.get(0)).words);
            } else if (step > 0 && earliest <= lastStart && moving.length > 0) {
                advance(step, Math.max(1, earliest), Dense.of(steps.get(step)).words);
            }
        }
    }

    /** The users who have reached a step, once all days have been added. */
    public Bits reached(int step) {
        return new Dense(reached[step]);
    }

    private void begin(int day, long[] users) {
        if (users.length > moving.length) {
            moving = new long[users.length];
            widen(reached);
            Arrays.stream(starts).forEach(this::widen);
        }
        or(reached[0], users, users.length);
        for (int n = 0; starts.length > 0 && n < starts[0].length; n++) {
            if (has(day, n)) {
                or(starts[0][n], users, users.length);
            } else {
                minus(starts[0][n], users, users.length);
            }
        }
    }

    /** Moves on those of some users who reached the step before with a start on day {@code earliest} or later. */
    private void advance(int step, int earliest, long[] users) {
        int words = Math.min(users.length, moving.length);
        long[][] before = starts[step - 1];
        int lowest = Integer.numberOfTrailingZeros(earliest);
        System.arraycopy(before[lowest], 0, moving, 0, words);
        for (int n = lowest + 1; n < before.length; n++) {
            if (has(earliest, n)) {
                and(moving, before[n], words);
            } else {
                or(moving, before[n], words);
            }
        }
        and(moving, users, words);
        or(reached[step], moving, words);
        for (int n = 0; step < starts.length && n < before.length; n++) {
            copy(starts[step][n], before[n], moving, words);
        }
    }

    private void widen(long[][] sets) {
        Arrays.setAll(sets, n -> Arrays.copyOf(sets[n], moving.length));
    }

    private static void or(long[] target, long[] other, int words) {
        for (int i = 0; i < words; i++) {
            target[i] |= other[i];
        }
    }

    private static void and(long[] target, long[] other, int words) {
        for (int i = 0; i < words; i++) {
            target[i] &= other[i];
        }
    }

    private static void minus(long[] target, long[] other, int words) {
        for (int i = 0; i < words; i++) {
            target[i] &= ~other[i];
        }
    }

    private static void copy(long[] target, long[] source, long[] mask, int words) {
        for (int i = 0; i < words; i++) {
            target[i] ^= (target[i] ^ source[i]) & mask[i];
        }
    }

    private static boolean has(int number, int digit) {
        return (number >> digit & 1) == 1;
    }

    private static int digits(int number) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(number);
    }
}
