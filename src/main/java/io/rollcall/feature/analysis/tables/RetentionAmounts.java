package io.rollcall.feature.analysis.tables;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.JointReader;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.engine.query.SelectedEvents;
import io.rollcall.engine.query.TagValues;
import io.rollcall.engine.query.kept.KeptRange;
import io.rollcall.engine.query.kept.KeptRanges;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.engine.traits.UserGroups;
import io.rollcall.feature.analysis.FirstTouch;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Adds to a retention table what its cohorts spent. */
@Singleton
record RetentionAmounts(
        DayIndexes indexes,
        KeptRanges ranges,
        JointReader joint,
        TagValues tagValues,
        Audiences audiences,
        SegmentExecutor executor) {
    private static final int MAX_GROUPS = 200;

    /** The events whose amounts count, and their currency unless that is null. */
    record Spent(EventFilter filter, @Nullable String currency) {}

    /** {@code cohorts} has the events that put a user in one. Blocks. */
    Retention add(
            Retention table,
            Scope scope,
            RetentionCount counting,
            DayIndex cohorts,
            @Nullable String by,
            Spent wanted) {
        Triangle shape = counting.shape();
        UserGroups trait = audiences.groups(scope.app(), by).orElse(null);
        List<Split.Label> values =
                by == null || trait != null ? List.of() : tagValues.withoutNone(scope.app(), cohorts.filter(), by);
        List<String> names =
                trait == null ? ListUtils.union(Split.names(values), List.of(Split.NO_VALUE)) : trait.names();
        if (names.size() > MAX_GROUPS + 1) {
            throw new BadInput("by has %d values, and amounts are split into at most %d; choose some with a filter"
                    .formatted(names.size() - 1, MAX_GROUPS));
        }
        List<SelectedEvents> selections = new ArrayList<>(List.of(SelectedEvents.of(cohorts)));
        if (!values.isEmpty()) {
            selections.add(new SelectedEvents(cohorts, new Split(List.of(values))));
        }
        var touch = new FirstTouch(
                counting.dayReader(),
                joint,
                counting.starts(),
                selections,
                counting.rule().cohort() == RetentionRule.Cohort.NEW);
        Days days = Days.covering(shape.periods());
        DayIndex spent = indexes.asked(scope.app(), wanted.filter(), days);
        KeptRange kept = ranges.of(scope.app(), days);
        CohortSpending spending = new CohortSpending(kept, wanted.filter(), wanted.currency(), shape);
        List<Days> periods = shape.periods().subList(0, Math.min(shape.cohorts(), shape.observed()));

        long[] lacking = executor.sum(periods.isEmpty() ? List.of() : cohorts.segments(), 1, segment -> {
            UnaryOperator<Bits> audience = scope.audience().filter(segment);
            UserGroups.InSegment byTrait = trait == null ? null : trait.in(segment);
            CohortSpending.Reading reading = spending.new Reading(segment);
            Union members = new Union();
            touch.periods(segment, periods, (found, cohort) -> {
                List<Bits> tables = new ArrayList<>(found.stream().map(audience).toList());
                Bits all = tables.get(0);
                if (by != null) {
                    tables.addAll(
                            byTrait != null
                                    ? byTrait.divide(all)
                                    : List.of(tables.stream().skip(1).reduce(all, Bits::minus)));
                }
                members.add(all);
                reading.join(cohort, tables);
            });
            reading.finish();
            return new long[] {kept.notKept(spent, segment, days).andCount(members.bits())};
        });

        List<String> warnings = lacking[0] == 0 ? List.of() : List.of(kept.lacking());
        Map<String, Retention.Group> groups = table.by() == null ? null : new LinkedHashMap<>(table.by());
        if (groups != null) {
            groups.replaceAll((name, group) ->
                    new Retention.Group(with(group.cohorts(), spending, 1 + names.indexOf(name)), group.overall()));
        }
        return new Retention(
                with(table.cohorts(), spending, 0),
                table.overall(),
                groups,
                table.timeZone(),
                table.exact() && warnings.isEmpty(),
                warnings);
    }

    private static List<Retention.Cohort> with(List<Retention.Cohort> cohorts, CohortSpending spending, int table) {
        return IntStream.range(0, cohorts.size())
                .mapToObj(n -> cohorts.get(n).with(spending.of(table, n)))
                .toList();
    }
}
