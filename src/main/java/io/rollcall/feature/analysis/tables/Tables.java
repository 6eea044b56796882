package io.rollcall.feature.analysis.tables;

import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Counts;
import io.rollcall.engine.query.DayReader;
import io.rollcall.engine.query.Measure;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.engine.sets.Bits;
import io.rollcall.feature.analysis.tables.LifecycleCount.Overlaps;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Period;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Makes lifecycle and stickiness tables, each as a sum over segments. Every method blocks. */
@Singleton
final class Tables {
    interface SegmentFigures {
        long[] of(int segment, UnaryOperator<Bits> audience);
    }

    private final DayIndexes indexes;
    private final DayReader dayReader;
    private final Counts counts;
    private final Bitmaps bitmaps;
    private final SegmentExecutor executor;
    private final Exactness exactness;

    Tables(
            DayIndexes indexes,
            DayReader dayReader,
            Counts counts,
            Bitmaps bitmaps,
            SegmentExecutor executor,
            Exactness exactness) {
        this.indexes = indexes;
        this.dayReader = dayReader;
        this.counts = counts;
        this.bitmaps = bitmaps;
        this.executor = executor;
        this.exactness = exactness;
    }

    Lifecycle lifecycle(Scope scope, Period period) {
        boolean exact = exactness.exact(scope.app());
        AppCalendar calendar = scope.app().calendar();
        LocalDate dayBefore =
                calendar.period(period, scope.days().first()).first().minusDays(1);
        List<Days> periods =
                calendar.periods(period, new Days(dayBefore, scope.days().last()));
        Days read = new Days(Days.ALL.first(), periods.get(periods.size() - 1).last());
        DayIndex index = indexes.asked(scope.app(), scope.filter(), read);
        index.requireKept(periods.get(0).first());

        var counting = new LifecycleCount(dayReader, index, periods);
        Object asked = List.of("lifecycle", periods.get(0), periods.size());
        long[] figures = sum(scope, asked, List.of(index), counting.size(), counting::figures);
        Predicate<Days> partial = index.partial(scope.today());
        List<Lifecycle.Point> points = IntStream.range(1, periods.size())
                .mapToObj(i -> Lifecycle.Point.of(
                        periods.get(i),
                        Overlaps.at(figures, i),
                        Overlaps.at(figures, i - 1).active(),
                        partial.test(periods.get(i))))
                .toList();
        return new Lifecycle(points, scope.timeZone(), exact && exactness.exact(scope.app()));
    }

    Stickiness stickiness(Scope scope) {
        boolean exact = exactness.exact(scope.app());
        Days days = scope.days();
        DayIndex index = indexes.asked(scope.app(), scope.filter(), days);
        long[] histogram = counts.measure(index, new Measure.Histogram(days), scope.audience());
        return Stickiness.of(
                scope, histogram, index.partial(scope.today()).test(days), exact && exactness.exact(scope.app()));
    }

    long[] sum(Scope scope, Object asked, List<DayIndex> read, int size, SegmentFigures figures) {
        Audience audience = scope.audience();
        return executor.sum(
                asked,
                read,
                audience,
                size,
                segment -> figures.of(segment, audience.filter(scope.app(), segment, bitmaps)));
    }
}
