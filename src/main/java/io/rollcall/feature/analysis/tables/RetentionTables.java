package io.rollcall.feature.analysis.tables;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.query.DayReader;
import io.rollcall.engine.query.JointReader;
import io.rollcall.engine.query.SelectedEvents;
import io.rollcall.engine.query.TagValues;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Makes retention tables, whole and by the tags of the event that put a user in a cohort. */
@Singleton
final class RetentionTables {
    /** A segment holds a day's and a period's users for each of so many values; more wait for another reading. */
    private static final int GROUPS_AT_ONCE = 64;

    private final DayIndexes indexes;
    private final DayReader dayReader;
    private final JointReader joint;
    private final TagValues tagValues;
    private final Tables tables;
    private final Exactness exactness;
    private final int mostCells;

    RetentionTables(
            DayIndexes indexes,
            DayReader dayReader,
            JointReader joint,
            TagValues tagValues,
            Tables tables,
            Exactness exactness,
            AnalysisSettings settings) {
        this.indexes = indexes;
        this.dayReader = dayReader;
        this.joint = joint;
        this.tagValues = tagValues;
        this.tables = tables;
        this.exactness = exactness;
        mostCells = settings.retentionCells();
    }

    /** Blocks. */
    Retention retention(Scope scope, RetentionRule rule, List<String> cohortTags, @Nullable String by) {
        App app = scope.app();
        boolean exact = exactness.exact(app);
        RetentionCount counting = counting(scope, rule);
        Triangle shape = counting.shape();
        EventFilter tagged = EventFilters.narrow(scope.filter(), cohortTags);
        List<Split.Label> values = by == null ? List.of() : tagValues.of(app, tagged, by);
        requireRoom(shape, rule, values.size());
        Days cohortDays = Days.covering(shape.periods().subList(0, shape.cohorts()));

        SelectedEvents whole =
                SelectedEvents.of(cohortTags.isEmpty() ? counting.starts() : indexes.asked(app, tagged, cohortDays));

        Retention.Group all = null;
        Map<String, Retention.Group> groups = null;
        if (by != null) {
            groups = new LinkedHashMap<>();
            DayIndex index = indexes.asked(app, tagged, cohortDays, new Split(List.of(values)).keys());
            Scope each = values.size() > GROUPS_AT_ONCE ? scope.rememberingAudience() : scope;
            for (List<Split.Label> some : ListUtils.partition(values, GROUPS_AT_ONCE)) {
                var part = new SelectedEvents(index, new Split(List.of(some)));
                // The whole table shares the first reading.
                List<Retention.Group> counted =
                        count(each, counting, all == null ? List.of(part, whole) : List.of(part));
                for (int i = 0; i < some.size(); i++) {
                    groups.put(some.get(i).value(), counted.get(i));
                }
                if (all == null) {
                    all = counted.get(some.size());
                }
            }
        }
        if (all == null) {
            all = count(scope, counting, cohortTags.isEmpty() ? List.of() : List.of(whole))
                    .get(0);
        }
        return new Retention(all.cohorts(), all.overall(), groups, scope.timeZone(), exact && exactness.exact(app));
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
        if (cells > mostCells) {
            throw new BadInput("%d cohorts with periods=%d%s make a table of %d figures, and the most is %d;"
                            .formatted(
                                    shape.cohorts(),
                                    rule.periods(),
                                    values == 0 ? "" : ", by %d values,".formatted(values),
                                    cells,
                                    mostCells)
                    + " ask for fewer periods, a shorter range or a longer period");
        }
    }

    /** A table for each group of some selections, or with none, one for everyone who did the event. */
    private List<Retention.Group> count(Scope scope, RetentionCount counting, List<SelectedEvents> tagged) {
        Triangle shape = counting.shape();
        RetentionRule rule = counting.rule();
        List<DayIndex> read = new ArrayList<>(List.of(counting.starts(), counting.comebacks()));
        Tables.SegmentFigures ofSegment = counting::figures;
        int groups = 1;
        if (!tagged.isEmpty()) {
            var touch = new FirstTouch(
                    dayReader, joint, counting.starts(), tagged, rule.cohort() == RetentionRule.Cohort.NEW);
            ofSegment = (segment, audience) -> counting.figures(segment, audience, touch);
            groups = touch.groups();
            tagged.forEach(selection -> read.add(selection.index()));
        }
        Object asked = List.of(
                "retention",
                rule,
                shape.periods().get(0),
                shape.cohorts(),
                shape.observed(),
                DigestUtils.sha256Hex(
                        tagged.stream().map(SelectedEvents::split).toList().toString()));
        long[] figures = tables.sum(scope, asked, read, groups * shape.cells(), ofSegment);
        Predicate<Days> partial = counting.starts().partial(scope.today());
        return IntStream.range(0, groups)
                .mapToObj(n -> Arrays.copyOfRange(figures, n * shape.cells(), (n + 1) * shape.cells()))
                .map(own -> Retention.Group.of(shape, own, partial))
                .toList();
    }
}
