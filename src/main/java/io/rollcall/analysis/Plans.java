package io.rollcall.analysis;

import io.rollcall.analysis.Expression.Active;
import io.rollcall.analysis.Expression.Ever;
import io.rollcall.analysis.Expression.Named;
import io.rollcall.analysis.Expression.Stored;
import io.rollcall.app.App;
import io.rollcall.app.Days;
import io.rollcall.app.Limits;
import io.rollcall.refusal.BadInput;
import io.rollcall.sets.Bits;
import io.rollcall.store.Activity;
import io.rollcall.store.Bitmap;
import io.rollcall.store.Bitmaps;
import io.rollcall.store.History;
import io.rollcall.store.NamedSets;
import io.rollcall.store.Survey;
import io.rollcall.store.Surveys;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Finds where the stored sets of an expression lie. Every name is checked here, before any segment is read. */
@Singleton
final class Plans {
    private final Surveys surveys;
    private final History history;
    private final Bitmaps bitmaps;
    private final NamedSets namedSets;
    private final Limits limits;

    Plans(Surveys surveys, History history, Bitmaps bitmaps, NamedSets namedSets, Limits limits) {
        this.surveys = surveys;
        this.history = history;
        this.bitmaps = bitmaps;
        this.namedSets = namedSets;
        this.limits = limits;
    }

    /** Blocks. */
    Plan plan(App app, Expression expression) {
        List<Stored> sets = expression.stored().toList();
        var planner = new Planner(app, sets);
        Map<Stored, IntFunction<Bits>> readers = new HashMap<>();
        sets.forEach(set -> readers.computeIfAbsent(set, planner::reader));
        return new Plan(expression, readers);
    }

    /** Ranges of one activity share a survey, from the first of their days to the last. */
    private final class Planner {
        private final App app;
        private final Map<Activity, Days> spans = new HashMap<>();
        private final Map<List<?>, Survey> made = new HashMap<>();
        private int surveyedDays;

        Planner(App app, List<Stored> sets) {
            this.app = app;
            for (Stored set : sets) {
                if (set instanceof Active active) {
                    spans.merge(active.activity(), active.days(), Days::span);
                }
            }
        }

        IntFunction<Bits> reader(Stored set) {
            if (set instanceof Active active) {
                Survey survey = survey(active.activity(), spans.getOrDefault(active.activity(), active.days()));
                return segment -> history.active(survey, segment, active.days(), active.minDays());
            }
            if (set instanceof Ever ever) {
                Survey survey = survey(ever.activity(), Days.ALL);
                survey.requireKept(ever.last().plusDays(1));
                return segment ->
                        history.seenBefore(survey, segment, ever.last().plusDays(1));
            }
            if (set instanceof Named named) {
                return union(namedSets.bitmaps(app, named.kind(), named.names().toArray(String[]::new)));
            }
            IntFunction<Bits> active = reader(new Ever(Activity.ANY, Days.ALL.last()));
            IntFunction<Bits> others = union(namedSets.known(app));
            return segment -> active.apply(segment).or(others.apply(segment));
        }

        private IntFunction<Bits> union(List<Bitmap> all) {
            return segment -> bitmaps.union(app, all, segment);
        }

        private Survey survey(Activity activity, Days days) {
            return made.computeIfAbsent(List.of(activity, days), key -> {
                Survey survey = surveys.asked(app, activity, days);
                surveyedDays += survey.parts().stream()
                        .mapToInt(part -> part.days().size())
                        .max()
                        .orElse(0);
                if (surveyedDays > limits.rangeDays()) {
                    throw new BadInput("The events and tags of the expression have over %d days of data between them;"
                                    .formatted(limits.rangeDays())
                            + " name fewer of them, or shorter ranges");
                }
                return survey;
            });
        }
    }
}
