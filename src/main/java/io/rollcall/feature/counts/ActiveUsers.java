package io.rollcall.feature.counts;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.model.Count;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.Breakdown;
import io.rollcall.engine.query.Counts;
import io.rollcall.engine.query.Measure;
import io.rollcall.platform.app.App;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Counts active users. Every method blocks. */
@Singleton
record ActiveUsers(
        DayIndexes indexes,
        Counts counts,
        Audiences audiences,
        Exactness exactness,
        SampledCounts sampled,
        Clock clock) {
    private record Figures(Breakdown users, Predicate<Days> partial) {}

    /** The users who were active on at least {@code minDays} of a window's days. */
    Count count(CountQuestion question, Days window, int minDays) {
        return measure(question, Measure.of(window, minDays)).get(0);
    }

    /** The same or, with Redis down, an estimate that says that it is one. */
    Count countOrEstimate(CountQuestion question, Days window, int minDays) {
        return sampled.orEstimated(question, List.of(window), minDays, () -> List.of(count(question, window, minDays)))
                .get(0);
    }

    CountSeries series(CountQuestion question, Metric metric, Days days) {
        List<Days> points = metric.over(question.app(), days);
        Measure measure = metric.rolls()
                ? new Measure.Rolling(Days.covering(points), metric.period().rollingDays())
                : new Measure.Periods(points);
        return new CountSeries(sampled.orEstimated(question, points, 1, () -> measure(question, measure)));
    }

    private List<Count> measure(CountQuestion question, Measure measure) {
        App app = question.app();
        Exactness.Watch watch = exactness.watch(app);
        List<Days> points = measure.windows();
        Figures figures = live(question, measure).orElseGet(() -> read(question, measure));
        boolean exact = watch.exact();
        return IntStream.range(0, points.size())
                .mapToObj(n -> Count.of(
                        app,
                        points.get(n),
                        figures.users().all()[n],
                        figures.partial().test(points.get(n)),
                        exact,
                        question.by() == null ? null : groups(figures.users(), n)))
                .toList();
    }

    private Optional<Figures> live(CountQuestion question, Measure measure) {
        boolean plain = question.whom().equals(Audience.Names.NONE) && question.by() == null;
        OptionalLong count = plain && measure.size() == 1 && !(measure instanceof Measure.Frequency)
                ? counts.live(
                        question.app(), question.filter(), measure.windows().get(0))
                : OptionalLong.empty();
        return count.isEmpty()
                ? Optional.empty()
                : Optional.of(new Figures(Breakdown.unsplit(count.getAsLong()), window -> true));
    }

    private Figures read(CountQuestion question, Measure measure) {
        App app = question.app();
        try (Audience audience = audiences.of(app, question.whom())) {
            DayIndex index = indexes.asked(app, question.filter(), Days.covering(measure.windows()));
            Breakdown users = counts.measure(index, measure, audience, question.by(), question.untagged());
            return new Figures(users, index.partial(app.today(clock)));
        }
    }

    /** One point's figures: by value, or by the first tag's value and then the second's. */
    private static Map<String, Object> groups(Breakdown users, int point) {
        Map<String, Object> byFirst = new LinkedHashMap<>();
        Map<String, Map<String, Long>> bySecond = new HashMap<>();
        users.groups().forEach((names, figures) -> {
            if (names.size() == 1) {
                byFirst.put(names.get(0), figures[point]);
            } else {
                Map<String, Long> seconds = bySecond.computeIfAbsent(names.get(0), first -> new LinkedHashMap<>());
                seconds.put(names.get(1), figures[point]);
                byFirst.put(names.get(0), seconds);
            }
        });
        return byFirst;
    }
}
