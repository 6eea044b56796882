package io.rollcall.feature.analysis.funnel;

import io.rollcall.engine.kept.KeptCursor;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.query.kept.EventLabels;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.StepChain;
import io.rollcall.engine.sets.Union;
import io.rollcall.engine.traits.UserGroups;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts a funnel in one segment. A user with kept events is followed through them, and through whatever else they did, by
 * {@link Tries}. Of the others only the days are known, and a {@link StepChain} gives the same figures for all at once.
 */
final class SegmentFunnel {
    /** The sets of a whole segment that the chains of one reading may hold: 32 MiB. Further parts wait for another. */
    private static final int MAX_SETS = 256;

    private static final long MAX_ROW_BYTES = 32 << 20;

    /** The users of a day who match one step, in activity that was not kept. */
    private record Row(int day, Journey.Match match, Bits users) {}

    private final FunnelPlan plan;
    private final FunnelRule rule;
    private final int segment;
    private final UnaryOperator<Bits> audience;
    private final UserGroups.@Nullable InSegment trait;
    private final Medians medians;
    private final long[] figures;
    /** For each step, those who may have reached it and no further. */
    private final List<Union> stopped;

    private final Journey journey = new Journey();
    private final Union followed = new Union();
    private final List<Row> rows = new ArrayList<>();
    private long rowBytes;

    SegmentFunnel(FunnelPlan plan, int segment, UnaryOperator<Bits> audience, Medians medians) {
        this.plan = plan;
        this.segment = segment;
        this.audience = audience;
        this.medians = medians;
        trait = plan.trait() == null ? null : plan.trait().in(segment);
        rule = plan.rule();
        figures = new long[plan.figures()];
        stopped = Stream.generate(Union::new).limit(rule.steps().size()).toList();
    }

    /** Blocks. */
    SegmentFunnel count() {
        if (plan.kept().hasEvents(segment)) {
            plan.kept().notKept(plan.stepsAnd(plan.values()), segment, rule.days(), this::hold);
            followUsers();
            if (rows.stream().noneMatch(row -> (row.match().steps() & 1) == 1)) {
                return this;
            }
            rows.clear();
        }
        for (int from = 0, to = 0; from < plan.parts(); from = to) {
            for (int sets = 0; to < plan.parts() && (to == from || sets + weight(to) <= MAX_SETS); to++) {
                sets += weight(to);
            }
            chainUsers(IntStream.range(from, to).boxed().toList());
        }
        return this;
    }

    long[] figures() {
        return figures;
    }

    Bits stoppedAt(int step) {
        return stopped.get(step).bits();
    }

    private void hold(LocalDate day, List<List<Bits>> users) {
        int steps = rule.steps().size();
        for (int n = 0; n < users.size(); n++) {
            for (int group = 0; group < users.get(n).size(); group++) {
                Bits found = users.get(n).get(group);
                if (!found.isEmpty()) {
                    var match = n < steps ? new Journey.Match(1 << n, List.of()) : new Journey.Match(1, List.of(group));
                    rows.add(new Row(rule.number(day), match, found));
                    rowBytes += found.bytes() + Long.SIZE;
                }
            }
        }
        if (rowBytes > MAX_ROW_BYTES) {
            throw new BadInput(
                    "by %s, too much activity that was not kept lies among the kept events; ask about fewer days or groups, or name each step's event"
                            .formatted(day));
        }
    }

    private void followUsers() {
        long[] dayStarts = IntStream.rangeClosed(0, rule.days().length())
                .mapToLong(day -> rule.calendar()
                        .startOf(rule.starts().first().plusDays(day))
                        .toEpochMilli())
                .toArray();
        Tries upper = new Tries(rule, dayStarts, journey);
        Tries lower = new Tries(rule, dayStarts, journey);
        Bits admitted = audience.apply(Bits.everyone());
        EventLabels<Journey.Match> labels = labels();
        KeptCursor event = plan.kept().byUser(segment, labels);
        for (boolean more = event.next(); more; ) {
            int user = event.user();
            boolean wanted = admitted.contains(user);
            journey.clear();
            int row = 0;
            for (; more && event.user() == user; more = event.next()) {
                if (wanted) {
                    int day = rule.number(event.day());
                    row = addRows(user, row, day);
                    journey.add(
                            day, event.hasTime() ? event.millis() : Journey.DATE_ONLY, labels.of(event), event.count());
                }
            }
            if (wanted) {
                addRows(user, row, Integer.MAX_VALUE);
                followed.add(user);
            }
            if (journey.hasBegun()) {
                countJourney(user, journey.isOrdered() ? lower : upper, lower);
            }
        }
    }

    private EventLabels<Journey.Match> labels() {
        List<Predicate<List<String>>> steps =
                rule.steps().stream().map(EventLabels::matching).toList();
        Function<List<String>, List<Integer>> groups = EventLabels.grouping(plan.values());
        return new EventLabels<>(rule.steps(), parts -> {
            int matched = IntStream.range(0, steps.size())
                    .filter(step -> steps.get(step).test(parts))
                    .map(step -> 1 << step)
                    .sum();
            return matched == 0
                    ? null
                    : new Journey.Match(matched, (matched & 1) == 1 ? groups.apply(parts) : List.of());
        });
    }

    /** Adds a user's rows from one on, up to a day. Returns the next. */
    private int addRows(int user, int first, int lastDay) {
        int next = first;
        for (; next < rows.size() && rows.get(next).day() <= lastDay; next++) {
            Row row = rows.get(next);
            if (row.users().contains(user)) {
                journey.add(row.day(), Journey.NOT_KEPT, row.match(), 1);
            }
        }
        return next;
    }

    private void countJourney(int user, Tries upper, Tries lower) {
        read(Tries.EVERYONE, upper, lower);
        int steps = countPart(FunnelPlan.WHOLE, upper, lower);
        if (steps > 0) {
            stopped.get(steps - 1).add(user);
        }
        if (steps == 0 || plan.parts() == 1) {
            return;
        }
        if (trait != null) {
            countPart(plan.ofGroup(trait.groupOf(user)), upper, lower);
        }
        Set<Integer> groups = new HashSet<>();
        for (int event = 0, period = 0, counted = -1; event < journey.size(); event++) {
            groups.addAll(journey.match(event).groups());
            while (period < plan.periods().size()
                    && rule.number(plan.periods().get(period).last()) < journey.day(event)) {
                period++;
            }
            if (period > counted && period < plan.periods().size()) {
                countPart(plan.ofPeriod(period), upper, lower);
                counted = period;
            }
        }
        for (int group : groups) {
            read(group, upper, lower);
            countPart(plan.ofGroup(group), upper, lower);
        }
    }

    private void read(int group, Tries upper, Tries lower) {
        lower.read(group, Bound.LOWER);
        if (!journey.isOrdered()) {
            upper.read(group, Bound.UPPER);
        }
    }

    /** Returns the most steps that the user may have taken. */
    private int countPart(int part, Tries upper, Tries lower) {
        int first = rule.number(plan.starts(part).first());
        int last = rule.number(plan.starts(part).last());
        int least = lower.furthest(first, last);
        int most = journey.isOrdered() ? least : upper.furthest(first, last);
        for (int step = 0; step < most; step++) {
            figures[plan.figure(part, step, Bound.UPPER)]++;
            figures[plan.figure(part, step, Bound.LOWER)] += step < least ? 1 : 0;
            long millis = step > 0 && step < least ? lower.millisTo(step) : Tries.UNKNOWN;
            if (millis != Tries.UNKNOWN) {
                medians.add(plan.cell(part, step), millis);
            }
        }
        return most;
    }

    private int weight(int part) {
        return 1
                + (rule.needsOnlyDays() ? 1 : 2)
                        * StepChain.weight(
                                rule.steps().size(), plan.starts(part).length());
    }

    /** Counts some parts for the users who were not followed, with one reading of their days. */
    private void chainUsers(List<Integer> parts) {
        List<Integer> groups =
                trait != null ? List.of() : parts.stream().filter(plan::isGroup).toList();
        List<UnaryOperator<Bits>> among = parts.stream()
                .map(part -> trait != null && plan.isGroup(part)
                        ? trait.filter(part - plan.ofGroup(0))
                        : UnaryOperator.<Bits>identity())
                .toList();
        List<Split.Label> values = groups.stream()
                .map(part -> plan.values().get(part - plan.ofGroup(0)))
                .toList();
        List<DayFunnel> funnels = parts.stream()
                .map(part -> new DayFunnel(rule, plan.starts(part)))
                .toList();
        Days days = rule.following(
                parts.stream().map(plan::starts).reduce(Days::span).orElseThrow());
        Bits done = followed.bits();
        int steps = rule.steps().size();
        plan.kept().notKept(plan.stepsAnd(values), segment, days, (day, users) -> {
            List<Bits> own = new ArrayList<>(
                    users.subList(0, steps).stream().map(one -> one.get(0)).toList());
            for (int n = 0; n < parts.size(); n++) {
                int group = groups.indexOf(parts.get(n));
                Bits first = group < 0 ? users.get(0).get(0) : users.get(steps).get(group);
                own.set(0, among.get(n).apply(audience.apply(first)).minus(done));
                funnels.get(n).add(day, own);
            }
        });
        for (int n = 0; n < parts.size(); n++) {
            Bits further = Bits.empty();
            for (int step = steps - 1; step >= 0; step--) {
                Bits most = funnels.get(n).reached(step, Bound.UPPER);
                figures[plan.figure(parts.get(n), step, Bound.UPPER)] += most.count();
                figures[plan.figure(parts.get(n), step, Bound.LOWER)] +=
                        funnels.get(n).reached(step, Bound.LOWER).count();
                if (parts.get(n) == FunnelPlan.WHOLE) {
                    stopped.get(step).add(most.minus(further));
                }
                further = most;
            }
        }
    }
}
