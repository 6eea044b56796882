package io.rollcall.engine.kept.blocks;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventIds;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The equal events of a slice: those with one user, time, amount and combination.
 *
 * @param user an offset in the slice's segment
 * @param time {@link #NO_TIME}, or milliseconds from {@link #epochOf} the slice's day
 * @param hash the {@link Combination#hash} of the parts
 * @param parts the {@link Combination#ownParts}
 */
public record Group(int user, int time, long amount, long hash, List<String> parts, List<Copy> copies) {
    /** The time of an event that had only a date. */
    public static final int NO_TIME = 0;

    /** The order in which groups are stored. */
    public static final Comparator<Group> ORDER = Comparator.comparingInt(Group::user)
            .thenComparingInt(Group::time)
            .thenComparingLong(Group::amount)
            .thenComparingLong(Group::hash);

    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private record Sender(String origin, long id) {}

    /** An epoch millisecond that lies before a day's start in every zone. */
    public static long epochOf(LocalDate day) {
        return (day.toEpochDay() - 2) * DAY_MILLIS;
    }

    /**
     * How many events some copies stand for. Those of one origin add up, and the origin with the most counts. Events with
     * different ids are different, whatever their origins.
     */
    public static int count(List<Copy> copies) {
        if (copies.size() == 1) {
            return copies.get(0).outdone() ? 0 : copies.get(0).times();
        }
        Map<Sender, Integer> bySender = new HashMap<>();
        for (Copy copy : copies) {
            if (!copy.outdone()) {
                String origin = Origins.isLive(copy.origin()) ? "live" : copy.origin();
                bySender.merge(new Sender(origin, copy.id()), copy.times(), Math::max);
            }
        }
        Map<String, Integer> byOrigin = new HashMap<>();
        bySender.forEach((sender, times) -> byOrigin.merge(sender.origin(), times, Integer::sum));
        long ids = bySender.keySet().stream()
                .mapToLong(Sender::id)
                .filter(EventIds::isGiven)
                .distinct()
                .count();
        return byOrigin.isEmpty() ? 0 : Math.max((int) ids, Collections.max(byOrigin.values()));
    }

    /** Some copies without those that add nothing to another. */
    public static List<Copy> distinct(List<Copy> copies) {
        Map<Copy, Copy> largest = new LinkedHashMap<>();
        for (Copy copy : copies) {
            largest.merge(
                    new Copy(copy.origin(), copy.id(), 1, copy.outdone()),
                    copy,
                    (a, b) -> a.times() >= b.times() ? a : b);
        }
        return List.copyOf(largest.values());
    }

    public Group with(List<Copy> others) {
        return new Group(user, time, amount, hash, parts, others);
    }

    /** The same with one settled copy for those that are old, unless that would change the count. */
    public Group settling(Predicate<Copy> old) {
        if (copies.size() == 1 && (copies.get(0).origin().isEmpty() || !old.test(copies.get(0)))) {
            return this;
        }
        List<Copy> settled = new ArrayList<>(1);
        List<Copy> left = new ArrayList<>(1);
        copies.forEach(copy -> (old.test(copy) ? settled : left).add(copy));
        if (settled.isEmpty()) {
            return this;
        }
        int times = count(settled);
        if (times > 0) {
            left.add(new Copy(Origins.SETTLED, EventIds.NONE, times, false));
        }
        return settled.size() == copies.size() || count(left) == count(copies) ? with(left) : this;
    }
}
