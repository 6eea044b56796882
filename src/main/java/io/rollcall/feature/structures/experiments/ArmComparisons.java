package io.rollcall.feature.structures.experiments;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.model.Tag;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.JointReader;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.engine.query.SelectedEvents;
import io.rollcall.engine.query.TagValues;
import io.rollcall.engine.query.kept.EventLabels;
import io.rollcall.engine.query.kept.KeptRange;
import io.rollcall.engine.query.kept.KeptRanges;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.engine.traits.UserGroups;
import io.rollcall.feature.structures.Definition;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out an experiment's results. */
@Singleton
record ArmComparisons(
        Experiments experiments,
        ArmMembers members,
        DayIndexes indexes,
        KeptRanges ranges,
        JointReader rows,
        TagValues tagValues,
        Audiences audiences,
        Bitmaps bitmaps,
        SegmentExecutor segments,
        Exactness exactness,
        Clock clock) {
    private static final String USUAL_CONTROL = "control";
    /** A segment holds a day's users for each. */
    private static final int MAX_GROUPS = 200;

    /**
     * A question that is ready to be counted.
     *
     * @param goal the events that are conversions
     * @param scope any activity with the goal's tags, by the values of a split
     * @param trait the groups of users that it is split by instead
     */
    private record Plan(
            Definition<Design> experiment,
            DayIndex goal,
            SelectedEvents scope,
            @Nullable UserGroups trait,
            KeptRange kept,
            Audience audience) {}

    /** Blocks. */
    Results compare(
            App app,
            String name,
            EventFilter goal,
            Days days,
            Audience audience,
            @Nullable String namedControl,
            @Nullable String by) {
        Definition<Design> experiment = experiments.get(app, name);
        List<String> names = Experiments.armNames(experiment);
        String control =
                namedControl != null ? namedControl : names.contains(USUAL_CONTROL) ? USUAL_CONTROL : names.get(0);
        if (!names.contains(control)) {
            throw new BadInput(Experiments.noSuchArm(experiment, control));
        }
        Exactness.Watch watch = exactness.watch(app);
        // Only a payment has a currency, so that tag says nothing of the users who made none.
        EventFilter tags = new EventFilter(
                Set.of(),
                goal.tags().stream()
                        .filter(tag -> !tag.key().equals(Tag.CURRENCY))
                        .collect(Collectors.toSet()));
        UserGroups trait = audiences.groups(app, by).orElse(null);
        List<Split.Label> labels = by == null || trait != null ? List.of() : tagValues.withNone(app, tags, by);
        List<String> values = trait == null ? Split.names(labels) : trait.names();
        if (by != null && values.size() > MAX_GROUPS + 1) {
            throw new BadInput("%s has %d values, and results are split into at most %d; choose some with a filter"
                    .formatted(quote(by), values.size() - 1, MAX_GROUPS));
        }
        Split split = labels.isEmpty() ? Split.NONE : new Split(List.of(labels));
        DayIndex goals = indexes.asked(app, goal, days);
        Plan plan = new Plan(
                experiment,
                goals,
                new SelectedEvents(indexes.asked(app, tags, days, split.keys()), split),
                trait,
                ranges.of(app, days),
                audience);
        ArmTable table = new ArmTable(names, values.size());
        segments.forEach(bitmaps.segments(app), segment -> table.add(count(plan, segment, table.doubts)));

        Map<String, Results.Group> groups = new LinkedHashMap<>();
        for (int n = 0; n < values.size(); n++) {
            Results.Group group = table.results(n, experiment.spec(), control);
            if (!values.get(n).equals(Split.NO_VALUE)
                    || group.arms().values().stream()
                            .anyMatch(arm -> arm.conversions().users() > 0)) {
                groups.put(values.get(n), group);
            }
        }
        Results.Group all = table.results(-1, experiment.spec(), control);
        return new Results(
                all.arms(),
                by == null ? null : groups,
                control,
                all.sampleRatioPValue(),
                days.first(),
                days.last(),
                goals.partial(app.today(clock)).test(days),
                table.doubts.isEmpty() && watch.exact(),
                table.doubts.stream().map(doubt -> doubt.warning).toList());
    }

    /** A cell for each arm of each group. */
    private List<ArmTable.Cell> count(Plan plan, int segment, Set<ArmTable.Doubt> doubts) {
        App app = plan.goal().app();
        Days days = plan.kept().days();
        List<Bits> arms = new ArrayList<>();
        UnaryOperator<Bits> narrow = plan.audience().filter(segment);
        bitmaps.read(
                app,
                Experiments.arms(plan.experiment()).toList(),
                segment,
                (users, arm) -> arms.add(narrow.apply(users)));
        Bits enrolled = arms.stream().reduce(Bits.empty(), Bits::or);
        if (enrolled.isEmpty()) {
            return List.of();
        }
        List<Bits> groups = groups(plan.scope(), segment, enrolled);
        if (plan.trait() != null) {
            groups = plan.trait().in(segment).divide(groups.get(0));
        }
        var conversions = new SegmentConversions(
                app.calendar(), members.times(plan.experiment(), segment, enrolled), enrolled.last(), doubts);
        Instant end = app.calendar().startOf(days.last().plusDays(1));
        boolean endIsPast = end.isBefore(clock.instant());
        List<ArmTable.Cell> cells = new ArrayList<>();
        for (Bits group : groups) {
            for (Bits arm : arms) {
                ArmTable.Cell cell = new ArmTable.Cell();
                cells.add(cell);
                arm.and(group).stream().forEach(user -> conversions.admit(user, cell, end.toEpochMilli(), endIsPast));
            }
        }
        EventLabels<String> currencies = EventLabels.currencies(plan.goal().filter());
        conversions.addKept(plan.kept().byDay(segment, currencies), currencies);
        plan.kept()
                .notKept(
                        List.of(SelectedEvents.of(plan.goal())),
                        segment,
                        days,
                        (day, users) ->
                                conversions.addNotKept(day, users.get(0).get(0).and(enrolled)));
        conversions.finish();
        return cells;
    }

    /** Puts each user who is in scope in one group: that of the first value that they had in the range. */
    private List<Bits> groups(SelectedEvents scope, int segment, Bits enrolled) {
        boolean anyone = scope.index().filter().isAny();
        if (anyone && scope.split().equals(Split.NONE)) {
            return List.of(enrolled);
        }
        // The last group is that of no value, or else the only one.
        int last = scope.split().groups() - 1;
        List<Union> groups = Stream.generate(Union::new).limit(last + 1L).toList();
        Union placed = new Union();
        rows.days(List.of(scope), segment, scope.index().days(), (day, users) -> {
            for (int group = 0; group < last; group++) {
                Bits fresh = users.get(0).get(group).and(enrolled).minus(placed.bits());
                groups.get(group).add(fresh);
                placed.add(fresh);
            }
            groups.get(last).add(users.get(0).get(last));
        });
        List<Bits> found = new ArrayList<>(groups.stream().map(Union::bits).toList());
        found.set(last, (anyone ? enrolled : found.get(last)).minus(placed.bits()));
        return found;
    }
}
