package io.rollcall.feature.analysis.funnel;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds how far one user gets through a funnel.
 *
 * <p>Their events are cut into <em>moments</em>: those of one millisecond, or of one day whose order is unknown. A try
 * begins at any moment with a first step, and takes each next step at the first moment that allows it, since that leaves
 * the most for the rest. A later try never takes a step sooner than an earlier one did, so the search for each step only
 * moves forward, and all tries together cost the steps times the events.
 */
final class Tries {
    /** The group of the funnel as a whole. */
    static final int EVERYONE = -1;
    /** The time between two steps of which one has no time. */
    static final long UNKNOWN = -1;

    private enum Kind {
        TIMED,
        BEST_ORDER,
        WORST_ORDER
    }

    /** Some events of the journey. These are reused, since there is one for most events. */
    private static final class Moment {
        Kind kind = Kind.TIMED;
        int day;
        int from;
        int to;
        /** The bits of the steps that it has. */
        int steps;
        /** Those that it has any number of times. */
        int free;
        /** Its time as a first step, and as a later one. */
        long asFirst;

        long asLater;
    }

    private final FunnelRule rule;
    private final long[] dayStarts;
    private final long withinMillis;
    private final Journey journey;
    private final Ties ties;
    private final List<Moment> moments = new ArrayList<>();
    private int size;
    private int group;

    /** For each step, where its search has got to. */
    private final int[] searched;
    /** For each step, the last tie that was entered at it, and the step at which that ended. */
    private final int[] lastTie;

    private final int[] afterLastTie;
    /** The moment of each step, in the try under way and in the furthest so far. */
    private final int[] path;

    private final int[] furthest;

    /** {@code dayStarts} has the first epoch millisecond of each of the rule's days, and of the day after them. */
    Tries(FunnelRule rule, long[] dayStarts, Journey journey) {
        this.rule = rule;
        this.dayStarts = dayStarts;
        this.journey = journey;
        Duration within = rule.within();
        withinMillis = within == null ? -1 : within.toMillis();
        int steps = rule.steps().size();
        ties = new Ties(journey, steps, this::stepsOf);
        searched = new int[steps];
        lastTie = new int[steps];
        afterLastTie = new int[steps];
        path = new int[steps];
        furthest = new int[steps];
    }

    /** Reads the journey as it is now. Only the first steps that are in the group begin a try. */
    void read(int ofGroup, Bound bound) {
        group = ofGroup;
        size = 0;
        Arrays.fill(lastTie, -1);
        for (int from = 0, to = 0; from < journey.size(); from = to) {
            int timed = from;
            for (; to < journey.size() && journey.day(to) == journey.day(from); to++) {
                timed += journey.time(to) > Journey.DATE_ONLY ? 0 : 1;
            }
            if (timed == from) {
                addTimed(from, to, 0);
            } else {
                addUnordered(from, timed, to, bound);
            }
        }
    }

    /** The most steps that any try takes, of those that begin on some days. */
    int furthest(int firstDay, int lastDay) {
        Arrays.fill(searched, 0);
        int most = 0;
        for (int start = 0; start < size && most < path.length && moments.get(start).day <= lastDay; start++) {
            Moment first = moments.get(start);
            int steps = first.day >= firstDay && (first.steps & 1) == 1 ? follow(start) : 0;
            if (steps > most) {
                most = steps;
                System.arraycopy(path, 0, furthest, 0, steps);
            }
        }
        return most;
    }

    /** The time to a step from the one before, in the earliest of those furthest tries. */
    long millisTo(int step) {
        Moment before = moments.get(furthest[step - 1]);
        Moment own = moments.get(furthest[step]);
        return before.kind == Kind.TIMED && own.kind == Kind.TIMED ? own.asLater - before.asLater : UNKNOWN;
    }

    private int follow(int start) {
        Moment first = moments.get(start);
        int step = 0;
        for (int at = start; at >= 0; at = step < path.length ? search(first, at, step) : -1) {
            int next = isInTime(first, moments.get(at)) ? take(at, step) : step + 1;
            Arrays.fill(path, step, next, at);
            step = next;
        }
        return step;
    }

    /** The first moment after another at which a step can be taken in time, or -1. */
    private int search(Moment first, int after, int step) {
        int day = moments.get(after).day;
        for (searched[step] = Math.max(searched[step], after + 1); searched[step] < size; searched[step]++) {
            Moment next = moments.get(searched[step]);
            if (!isInTime(first, next)) {
                break;
            } else if ((next.steps >> step & 1) == 1
                    && (next.day > day || (rule.sameDay() && next.kind != Kind.WORST_ORDER))) {
                return searched[step];
            }
        }
        return -1;
    }

    private boolean isInTime(Moment first, Moment later) {
        return withinMillis < 0
                ? later.day - first.day <= rule.withinDays()
                : later.asLater - first.asFirst <= withinMillis;
    }

    /** Takes a step at a moment that has it, and as many after it as the moment allows. Returns the next. */
    private int take(int at, int step) {
        Moment moment = moments.get(at);
        if (!rule.sameDay() || (moment.steps >> (step + 1) & 1) == 0) {
            return step + 1;
        } else if (lastTie[step] != at) {
            lastTie[step] = at;
            afterLastTie[step] = moment.kind == Kind.WORST_ORDER
                    ? Math.max(step + 1, ties.worst(moment.from, moment.to, step))
                    : ties.best(moment.from, moment.to, step, moment.free);
        }
        return afterLastTie[step];
    }

    /** Adds a day on which the events before {@code timed} have no time. */
    private void addUnordered(int from, int timed, int to, Bound bound) {
        int day = journey.day(from);
        long first = dayStarts[day];
        long last = dayStarts[day + 1] - 1;
        if (bound == Bound.LOWER) {
            // A try can rely on the timed events, or on the whole day in its worst order, but not on both.
            addTimed(timed, to, 0);
            add(Kind.WORST_ORDER, day, from, to, 0, first, last);
        } else if (timed == to && journey.time(from) == Journey.DATE_ONLY) {
            add(Kind.BEST_ORDER, day, from, to, 0, last, first);
        } else {
            // The events with no time may lie anywhere among the others, and are taken to be as many as needed.
            int free = stepsOf(from, timed);
            add(Kind.BEST_ORDER, day, to, to, free, first, first);
            addTimed(timed, to, free);
            add(Kind.BEST_ORDER, day, to, to, free, last, last);
        }
    }

    private void addTimed(int first, int end, int free) {
        for (int from = first, to = first; from < end; from = to) {
            long time = journey.time(from);
            while (to < end && journey.time(to) == time) {
                to++;
            }
            add(Kind.TIMED, journey.day(from), from, to, free, time, time);
        }
    }

    private void add(Kind kind, int day, int from, int to, int free, long asFirst, long asLater) {
        if (size == moments.size()) {
            moments.add(new Moment());
        }
        Moment moment = moments.get(size++);
        moment.kind = kind;
        moment.day = day;
        moment.from = from;
        moment.to = to;
        moment.steps = free | stepsOf(from, to);
        moment.free = free;
        moment.asFirst = asFirst;
        moment.asLater = asLater;
    }

    private int stepsOf(int from, int to) {
        int steps = 0;
        for (int event = from; event < to; event++) {
            steps |= stepsOf(event);
        }
        return steps;
    }

    private int stepsOf(int event) {
        Journey.Match match = journey.match(event);
        return group == EVERYONE || match.groups().contains(group) ? match.steps() : match.steps() & ~1;
    }
}
