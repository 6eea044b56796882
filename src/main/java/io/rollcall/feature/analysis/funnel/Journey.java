package io.rollcall.feature.analysis.funnel;

import io.rollcall.platform.errors.BadInput;
import java.util.Arrays;
import java.util.List;

/** What one user did that matches any step of a funnel, in order of day and time. It is filled anew for each user. */
final class Journey {
    /** The time of activity that was not kept. It stands for one event or many, and comes first in its day. */
    static final long NOT_KEPT = Long.MIN_VALUE;
    /** The time of a kept event that had only a date. It comes before those with a time. */
    static final long DATE_ONLY = NOT_KEPT + 1;

    private static final int MAX_EVENTS = 1 << 18;

    /**
     * What an event means to the funnel.
     *
     * @param steps a bit for each step that it matches
     * @param groups those of the split in which it is a first step
     */
    record Match(int steps, List<Integer> groups) {}

    private int size;
    private int[] days = new int[16];
    private long[] times = new long[16];
    private Match[] matches = new Match[16];
    private int[] counts = new int[16];
    private boolean ordered = true;
    private boolean begun;

    void clear() {
        size = 0;
        ordered = true;
        begun = false;
    }

    /** Adds some equal events. The days are numbered as by {@link FunnelRule#number}. */
    void add(int day, long time, Match match, int count) {
        if (size == MAX_EVENTS) {
            throw new BadInput(
                    "a user has over %d events that match the steps; ask about fewer days, or leave them out with exclude"
                            .formatted(MAX_EVENTS));
        } else if (size == days.length) {
            days = Arrays.copyOf(days, 2 * size);
            times = Arrays.copyOf(times, 2 * size);
            matches = Arrays.copyOf(matches, 2 * size);
            counts = Arrays.copyOf(counts, 2 * size);
        }
        days[size] = day;
        times[size] = time;
        matches[size] = match;
        counts[size++] = count;
        ordered &= time > DATE_ONLY;
        begun |= (match.steps() & 1) == 1;
    }

    int size() {
        return size;
    }

    int day(int event) {
        return days[event];
    }

    /** Epoch milliseconds, {@link #DATE_ONLY} or {@link #NOT_KEPT}. */
    long time(int event) {
        return times[event];
    }

    Match match(int event) {
        return matches[event];
    }

    int count(int event) {
        return counts[event];
    }

    /** Whether every event has a time. */
    boolean isOrdered() {
        return ordered;
    }

    /** Whether any event matches the first step. */
    boolean hasBegun() {
        return begun;
    }
}
