package io.rollcall.feature.analysis.tables;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.Breakdown;
import io.rollcall.engine.query.DayReader;
import io.rollcall.engine.query.JointReader;
import io.rollcall.engine.query.SelectedEvents;
import io.rollcall.engine.query.TagValues;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.traits.UserGroups;
import io.rollcall.feature.analysis.EventFilters;
import io.rollcall.feature.analysis.FirstTouch;
import io.rollcall.platform.app.App;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Period;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Makes lifecycle tables: whole, by a trait, or by the tags of each user's first day. */
@Singleton
record Lifecycles(
        DayIndexes indexes,
        DayReader dayReader,
        JointReader joint,
        TagValues tagValues,
        Audiences audiences,
        Tables tables,
        Exactness exactness) {
    /** Blocks. */
    Lifecycle lifecycle(Scope scope, Period period, List<String> cohortTags, @Nullable String by) {
        App app = scope.app();
        Exactness.Watch watch = exactness.watch(app);
        LocalDate dayBefore =
                app.calendar().period(period, scope.days().first()).first().minusDays(1);
        List<Days> periods =
                app.calendar().periods(period, new Days(dayBefore, scope.days().last()));
        Days read = new Days(Days.ALL.first(), periods.get(periods.size() - 1).last());
        DayIndex index = indexes.asked(app, scope.filter(), read);
        index.requireKept(periods.get(0).first());
        DayIndex tagged = cohortTags.isEmpty()
                ? index
                : indexes.asked(app, EventFilters.narrow(scope.filter(), cohortTags), read);

        Optional<UserGroups> byTrait = audiences.groups(app, by);
        List<Split.Label> labels =
                by == null || byTrait.isPresent() ? List.of() : tagValues.withoutNone(app, tagged.filter(), by);
        UserGroups groups = by == null ? null : byTrait.orElseGet(() -> byFirstTouch(index, tagged, labels));
        var counting = new LifecycleCount(dayReader, index, periods);
        if (by != null && groups != null) {
            Breakdown.requireRoom(by, groups.names().size(), periods.size());
        }
        Object asked = List.of(
                "lifecycle", periods.get(0), periods.size(), by == null, DigestUtils.sha256Hex(labels.toString()));
        long[] figures = tables.sum(
                scope,
                byTrait.isPresent() ? null : asked,
                List.of(index, tagged),
                groups == null ? counting.size() : groups.figures(counting.size()),
                (segment, audience) -> {
                    UnaryOperator<Bits> cohort = cohortTags.isEmpty()
                            ? UnaryOperator.identity()
                            : firstSeen(index, SelectedEvents.of(tagged), segment)
                                    .get(0)::and;
                    return counting.figures(segment, users -> cohort.apply(audience.apply(users)), groups);
                });

        Breakdown users = groups == null ? Breakdown.unsplit(figures) : Breakdown.of(groups, figures, counting.size());
        Function<long[], Lifecycle.Group> table = own -> Lifecycle.Group.of(periods, own, index.partial(scope.today()));
        // A first day that keepDays has deleted has lost its tags.
        boolean lostTouch =
                !(labels.isEmpty() && cohortTags.isEmpty()) && index.firstKept().isAfter(LocalDate.MIN);
        return new Lifecycle(
                table.apply(users.all()).points(),
                by == null ? null : users.byName(table),
                scope.timeZone(),
                watch.exact() && !lostTouch);
    }

    /** A user with several values on their first day goes to the first of them, so that the groups add up. */
    private UserGroups byFirstTouch(DayIndex index, DayIndex tagged, List<Split.Label> labels) {
        indexes.requireTags(tagged, new Split(List.of(labels)).keys());
        return UserGroups.byFirst(Split.names(labels), (segment, found) -> {
            int value = 0;
            for (List<Split.Label> some : ListUtils.partition(labels, FirstTouch.GROUPS_AT_ONCE)) {
                for (Bits users : firstSeen(index, new SelectedEvents(tagged, new Split(List.of(some))), segment)) {
                    found.accept(users, value++);
                }
            }
        });
    }

    /** A segment's users by the groups of the events that they had on their first day. */
    private List<Bits> firstSeen(DayIndex index, SelectedEvents events, int segment) {
        LocalDate first = Collections.max(List.of(index.firstKept(), Days.ALL.first()));
        List<Bits> found = new ArrayList<>();
        new FirstTouch(dayReader, joint, index, List.of(events), true)
                .periods(
                        segment, List.of(new Days(first, index.days().last())), (users, period) -> found.addAll(users));
        return found;
    }
}
