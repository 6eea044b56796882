package io.rollcall.feature.analysis.tables;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.EventName;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.model.Tag;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.Breakdown;
import io.rollcall.engine.query.DayReader;
import io.rollcall.engine.query.JointReader;
import io.rollcall.engine.query.SelectedEvents;
import io.rollcall.engine.query.TagValues;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.traits.UserGroups;
import io.rollcall.feature.analysis.AnalysisSettings;
import io.rollcall.feature.analysis.EventFilters;
import io.rollcall.feature.analysis.FirstTouch;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Makes retention tables, whole, by a trait, or by the tags of the event that put a user in a cohort. */
@Singleton
record RetentionTables(
        DayIndexes indexes,
        DayReader dayReader,
        JointReader joint,
        TagValues tagValues,
        Audiences audiences,
        RetentionAmounts amounts,
        Tables tables,
        Exactness exactness,
        AnalysisSettings settings) {
    /** Blocks. */
    Retention retention(
            Scope scope,
            RetentionRule rule,
            List<String> cohortTags,
            @Nullable String by,
            RetentionAmounts.@Nullable Spent spent) {
        App app = scope.app();
        Exactness.Watch watch = exactness.watch(app);
        RetentionCount counting = counting(scope, rule);
        Triangle shape = counting.shape();
        requireRoom(shape, rule, 0);
        Days cohortDays = Days.covering(shape.periods().subList(0, shape.cohorts()));
        DayIndex cohorts = cohortTags.isEmpty()
                ? counting.starts()
                : indexes.asked(app, EventFilters.narrow(scope.filter(), cohortTags), cohortDays);
        List<SelectedEvents> tagged = cohortTags.isEmpty() ? List.of() : List.of(SelectedEvents.of(cohorts));
        Breakdown figures = by == null
                ? Breakdown.unsplit(
                        count(scope, counting, tagged, null, List.of()).get(0))
                : audiences
                        .groups(app, by)
                        .map(groups -> byTrait(scope, counting, tagged, groups))
                        .orElseGet(() -> byTag(scope, counting, cohorts, cohortDays, by));
        Function<long[], Retention.Group> table =
                own -> Retention.Group.of(shape, own, counting.starts().partial(scope.today()));
        Retention.Group all = table.apply(figures.all());
        Retention counted = new Retention(
                all.cohorts(),
                all.overall(),
                by == null ? null : figures.byName(table),
                scope.timeZone(),
                true,
                List.of());
        Retention answer = spent == null ? counted : amounts.add(counted, scope, counting, cohorts, by, spent);
        return watch.exact() ? answer : answer.inexact();
    }

    private Breakdown byTrait(Scope scope, RetentionCount counting, List<SelectedEvents> tagged, UserGroups groups) {
        int size = groups.names().size();
        requireRoom(counting.shape(), counting.rule(), size);
        Scope each = size > FirstTouch.GROUPS_AT_ONCE ? scope.rememberingAudience() : scope;
        List<long[]> parts = new ArrayList<>();
        for (List<Integer> some :
                ListUtils.partition(IntStream.range(0, size).boxed().toList(), FirstTouch.GROUPS_AT_ONCE)) {
            parts.addAll(count(each, counting, tagged, groups, some));
        }
        long[] all = new long[counting.shape().cells()];
        parts.forEach(part -> Arrays.setAll(all, cell -> all[cell] + part[cell]));
        parts.add(all);
        return Breakdown.of(groups, endToEnd(parts), all.length);
    }

    private Breakdown byTag(Scope scope, RetentionCount counting, DayIndex cohorts, Days cohortDays, String by) {
        EventFilter filter = cohorts.filter();
        List<Split.Label> values = tagValues.withoutNone(scope.app(), filter, by);
        requireRoom(counting.shape(), counting.rule(), values.size());
        DayIndex index = indexes.asked(scope.app(), filter, cohortDays, new Split(List.of(values)).keys());
        Scope each = values.size() > FirstTouch.GROUPS_AT_ONCE ? scope.rememberingAudience() : scope;
        // The table of those with any of the values, and the whole one, share the first reading.
        List<SelectedEvents> shared = List.of(
                SelectedEvents.of(indexes.of(scope.app(), withAny(filter, values), cohortDays)),
                SelectedEvents.of(cohorts));
        List<long[]> parts = new ArrayList<>();
        List<long[]> wholes = values.isEmpty() ? count(each, counting, shared, null, List.of()) : List.of();
        for (List<Split.Label> some : ListUtils.partition(values, FirstTouch.GROUPS_AT_ONCE)) {
            List<SelectedEvents> part = List.of(new SelectedEvents(index, new Split(List.of(some))));
            List<long[]> counted =
                    count(each, counting, parts.isEmpty() ? ListUtils.union(part, shared) : part, null, List.of());
            wholes = parts.isEmpty() ? counted.subList(some.size(), counted.size()) : wholes;
            parts.addAll(counted.subList(0, some.size()));
        }
        long[] any = wholes.get(0);
        long[] all = wholes.get(1);
        parts.add(IntStream.range(0, all.length)
                .mapToLong(cell -> all[cell] - (values.isEmpty() ? 0 : any[cell]))
                .toArray());
        parts.add(all);
        return Breakdown.of(List.of(Split.names(values)), endToEnd(parts), all.length);
    }

    /** The events of a filter that have one of some values. */
    private static EventFilter withAny(EventFilter filter, List<Split.Label> values) {
        Set<EventName> events = new HashSet<>(filter.events());
        Set<Tag> tags = new HashSet<>(filter.tags());
        for (Split.Label label : values) {
            String tag = label.tag();
            if (tag == null) {
                events.add(new EventName(label.value()));
            } else {
                tags.add(new Tag(tag, label.value()));
            }
        }
        return new EventFilter(events, tags);
    }

    private static long[] endToEnd(List<long[]> tables) {
        return tables.stream().flatMapToLong(Arrays::stream).toArray();
    }

    private RetentionCount counting(Scope scope, RetentionRule rule) {
        AppCalendar calendar = scope.app().calendar();
        LocalDate first = calendar.period(rule.period(), scope.days().first()).first();
        Days read = new Days(
                rule.cohort() == RetentionRule.Cohort.NEW ? Days.ALL.first() : first,
                rule.mode() == RetentionRule.Mode.ON_OR_AFTER
                        ? Days.ALL.last()
                        : Triangle.horizon(calendar, rule.period(), scope.days(), rule.periods()));
        DayIndex starts = indexes.asked(scope.app(), scope.filter(), read);
        starts.requireKept(first);
        DayIndex comebacks =
                rule.comeback().equals(scope.filter()) ? starts : indexes.asked(scope.app(), rule.comeback(), read);
        LocalDate lastData = starts.span().map(Days::last).orElse(LocalDate.MIN);
        var shape = new Triangle(calendar, rule.period(), scope.days(), rule.periods(), lastData);
        return new RetentionCount(dayReader, rule, shape, starts, comebacks);
    }

    private void requireRoom(Triangle shape, RetentionRule rule, int values) {
        long cells = (1L + values) * shape.cells();
        if (cells > settings.retentionCells()) {
            throw new BadInput("%d cohorts with periods=%d%s make a table of %d figures, and the most is %d;"
                            .formatted(
                                    shape.cohorts(),
                                    rule.periods(),
                                    values == 0 ? "" : ", by %d values,".formatted(values),
                                    cells,
                                    settings.retentionCells())
                    + " ask for fewer periods, a shorter range or a longer period");
        }
    }

    /**
     * A table for each group of some selections, or with none, one for everyone who did the event. With a trait, each of
     * those is a table for each of some of the trait's groups.
     */
    private List<long[]> count(
            Scope scope,
            RetentionCount counting,
            List<SelectedEvents> tagged,
            @Nullable UserGroups trait,
            List<Integer> groups) {
        Triangle shape = counting.shape();
        RetentionRule rule = counting.rule();
        List<DayIndex> read = new ArrayList<>(List.of(counting.starts(), counting.comebacks()));
        tagged.forEach(selection -> read.add(selection.index()));
        var touch =
                new FirstTouch(dayReader, joint, counting.starts(), tagged, rule.cohort() == RetentionRule.Cohort.NEW);
        int count = Math.max(1, touch.groups()) * Math.max(1, groups.size());
        Object asked = List.of(
                "retention",
                rule,
                shape.periods().get(0),
                shape.cohorts(),
                shape.observed(),
                DigestUtils.sha256Hex(
                        tagged.stream().map(SelectedEvents::split).toList().toString()));
        long[] figures =
                tables.sum(scope, trait == null ? asked : null, read, count * shape.cells(), (segment, audience) -> {
                    List<UnaryOperator<Bits>> whom = trait == null
                            ? List.of(audience)
                            : groups.stream()
                                    .map(trait.in(segment)::filter)
                                    .<UnaryOperator<Bits>>map(group -> users -> group.apply(audience.apply(users)))
                                    .toList();
                    return tagged.isEmpty() ? counting.figures(segment, whom) : counting.figures(segment, whom, touch);
                });
        return IntStream.range(0, count)
                .mapToObj(n -> Arrays.copyOfRange(figures, n * shape.cells(), (n + 1) * shape.cells()))
                .toList();
    }
}
