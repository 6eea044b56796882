package io.rollcall.feature.analysis.funnel;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.engine.query.SelectedEvents;
import io.rollcall.engine.query.TagValues;
import io.rollcall.engine.query.kept.KeptRanges;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.traits.UserGroups;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Period;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Counts funnels, as sums over segments. Every method blocks. */
@Singleton
record Funnels(
        DayIndexes indexes,
        KeptRanges ranges,
        TagValues tagValues,
        Audiences audiences,
        SegmentExecutor executor,
        Exactness exactness,
        Clock clock) {
    private static final int MAX_GROUPS = 1000;

    Funnel count(App app, FunnelRule rule, Audience audience, @Nullable String by, @Nullable Period period) {
        Exactness.Watch watch = exactness.watch(app);
        FunnelPlan plan = plan(app, rule, by, period);
        Medians medians = new Medians(plan.cell(plan.parts(), 0));
        long[] figures = sum(plan, audience, medians);
        IntFunction<List<Funnel.Reached>> stepsOf =
                part -> IntStream.range(0, rule.steps().size())
                        .mapToObj(step -> new Funnel.Reached(
                                figures[plan.figure(part, step, Bound.UPPER)],
                                figures[plan.figure(part, step, Bound.LOWER)],
                                medians.seconds(plan.cell(part, step))))
                        .toList();
        List<List<Funnel.Reached>> parts =
                IntStream.range(0, plan.parts()).mapToObj(stepsOf).toList();
        boolean ordered = parts.stream().flatMap(List::stream).allMatch(step -> step.users() == step.atLeast());
        List<String> warnings = new ArrayList<>();
        if (!ordered) {
            warnings.add("some events have no known time, so the true figure of a step lies between atLeast and users");
        }
        if (medians.areEstimates()) {
            warnings.add("medianSeconds is estimated from a sample, since the users are so many");
        }
        Predicate<Days> partial = plan.steps().get(0).index().partial(app.today(clock));
        return new Funnel(
                parts.get(FunnelPlan.WHOLE),
                by == null ? null : groups(plan, parts),
                period == null ? null : points(plan, parts, partial),
                rule.starts().first(),
                rule.starts().last(),
                app.calendar().zone().getId(),
                partial.test(rule.days()),
                ordered && watch.exact(),
                warnings);
    }

    /** Gives the users of any segment who may have reached a step, counted from 0, and went no further. */
    IntFunction<Bits> stoppedAt(App app, FunnelRule rule, Audience audience, int step) {
        FunnelPlan plan = plan(app, rule, null, null);
        return segment ->
                count(plan, segment, audience, new Medians(plan.cell(1, 0))).stoppedAt(step);
    }

    private FunnelPlan plan(App app, FunnelRule rule, @Nullable String by, @Nullable Period period) {
        EventFilter first = rule.steps().get(0);
        UserGroups trait = audiences.groups(app, by).orElse(null);
        List<Split.Label> values = by == null || trait != null ? List.of() : tagValues.withNone(app, first, by);
        int groups = (trait == null ? values : trait.names()).size();
        if (by != null && groups > MAX_GROUPS + 1) {
            throw new BadInput("%s has %d values, and a funnel is split into at most %d; choose some with a filter"
                    .formatted(quote(by), groups - 1, MAX_GROUPS));
        }
        List<Days> periods = period == null ? List.of() : app.calendar().periods(period, rule.starts());
        if (periods.size() > MAX_GROUPS) {
            throw new BadInput(
                    "the range has %d periods, and a trend at most %d; ask for a longer period or a shorter range"
                            .formatted(periods.size(), MAX_GROUPS));
        }
        Map<EventFilter, SelectedEvents> distinct = new HashMap<>();
        distinct.put(
                first, SelectedEvents.of(indexes.asked(app, first, rule.days(), new Split(List.of(values)).keys())));
        List<SelectedEvents> steps = rule.steps().stream()
                .map(step ->
                        distinct.computeIfAbsent(step, key -> SelectedEvents.of(indexes.asked(app, key, rule.days()))))
                .toList();
        return new FunnelPlan(
                rule,
                steps,
                ranges.of(app, rule.days()),
                values,
                trait,
                periods.stream().map(rule.starts()::overlap).toList());
    }

    private long[] sum(FunnelPlan plan, Audience audience, Medians medians) {
        List<DayIndex> read = plan.steps().stream().map(SelectedEvents::index).toList();
        IntFunction<long[]> ofSegment =
                segment -> count(plan, segment, audience, medians).figures();
        // Medians are no sums, so only a funnel that has none can be remembered.
        if (!audience.everyone() || plan.trait() != null || plan.kept().hasEvents()) {
            return executor.sum(read.get(0).segments(), plan.figures(), ofSegment);
        }
        String asked = List.of(plan.rule(), plan.values(), plan.periods()).toString();
        return executor.sum(List.of("funnel", DigestUtils.sha256Hex(asked)), read, plan.figures(), ofSegment);
    }

    private SegmentFunnel count(FunnelPlan plan, int segment, Audience audience, Medians medians) {
        return new SegmentFunnel(plan, segment, audience.filter(segment), medians).count();
    }

    private static Map<String, Funnel.Group> groups(FunnelPlan plan, List<List<Funnel.Reached>> parts) {
        Map<String, Funnel.Group> groups = new LinkedHashMap<>();
        List<String> names =
                plan.trait() == null ? Split.names(plan.values()) : plan.trait().names();
        for (int group = 0; group < names.size(); group++) {
            List<Funnel.Reached> steps = parts.get(plan.ofGroup(group));
            if (!names.get(group).equals(Split.NO_VALUE) || steps.get(0).users() > 0) {
                groups.put(names.get(group), new Funnel.Group(steps));
            }
        }
        return groups;
    }

    private static List<Funnel.Point> points(
            FunnelPlan plan, List<List<Funnel.Reached>> parts, Predicate<Days> partial) {
        return IntStream.range(plan.ofPeriod(0), plan.parts())
                .mapToObj(part -> {
                    Days starts = plan.starts(part);
                    return new Funnel.Point(
                            starts.first(),
                            starts.last(),
                            parts.get(part),
                            partial.test(plan.rule().following(starts)));
                })
                .toList();
    }
}
