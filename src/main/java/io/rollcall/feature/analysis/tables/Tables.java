package io.rollcall.feature.analysis.tables;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.Breakdown;
import io.rollcall.engine.query.Counts;
import io.rollcall.engine.query.JointReader;
import io.rollcall.engine.query.Measure;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.engine.query.SelectedEvents;
import io.rollcall.engine.query.TagValues;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.traits.UserGroups;
import io.rollcall.feature.analysis.FirstTouch;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes stickiness tables, and sums any table over segments. Every method blocks. */
@Singleton
record Tables(
        DayIndexes indexes,
        Counts counts,
        Audiences audiences,
        TagValues tagValues,
        JointReader joint,
        SegmentExecutor executor,
        Exactness exactness) {
    interface SegmentFigures {
        long[] of(int segment, UnaryOperator<Bits> audience);
    }

    Stickiness stickiness(Scope scope, @Nullable String by) {
        Exactness.Watch watch = exactness.watch(scope.app());
        Days days = scope.days();
        DayIndex index = indexes.asked(scope.app(), scope.filter(), days);
        Measure measure = new Measure.Histogram(days);
        Breakdown users = by == null
                ? Breakdown.unsplit(counts.measure(index, measure, scope.audience()))
                : counts.split(
                        index,
                        measure,
                        scope.audience(),
                        by,
                        audiences.groups(scope.app(), by).orElseGet(() -> byFirstValue(index, by)));
        return Stickiness.of(
                scope,
                Stickiness.Group.of(users.all()),
                by == null ? null : users.byName(Stickiness.Group::of),
                index.partial(scope.today()).test(days),
                watch.exact());
    }

    /** Puts each user under the first value that they had on the index's days, so that the groups add up. */
    private UserGroups byFirstValue(DayIndex index, String by) {
        List<Split.Label> labels = tagValues.withoutNone(index.app(), index.filter(), by);
        indexes.requireTags(index, new Split(List.of(labels)).keys());
        // So many sets may not fit in the heap at once, and each day must be done with before the next.
        List<Days> runs = labels.size() <= FirstTouch.GROUPS_AT_ONCE
                ? List.of(index.days())
                : index.days().stream().map(Days::of).toList();
        return UserGroups.byFirst(Split.names(labels), (segment, found) -> {
            for (Days run : runs) {
                for (int from = 0; from < labels.size(); from += FirstTouch.GROUPS_AT_ONCE) {
                    int first = from;
                    var some = labels.subList(from, Math.min(labels.size(), from + FirstTouch.GROUPS_AT_ONCE));
                    joint.days(
                            List.of(new SelectedEvents(index, new Split(List.of(some)))),
                            segment,
                            run,
                            (day, users) -> {
                                for (int value = 0; value < some.size(); value++) {
                                    found.accept(users.get(0).get(value), first + value);
                                }
                            });
                }
            }
        });
    }

    /** With a null for {@code asked}, the figures depend on more than the days and the audience, and are not remembered. */
    long[] sum(Scope scope, @Nullable Object asked, List<DayIndex> read, int size, SegmentFigures figures) {
        IntFunction<long[]> ofSegment =
                segment -> figures.of(segment, scope.audience().filter(segment));
        return asked == null
                ? executor.sum(read.get(0).segments(), size, ofSegment)
                : executor.sum(asked, read, scope.audience(), size, ofSegment);
    }
}
