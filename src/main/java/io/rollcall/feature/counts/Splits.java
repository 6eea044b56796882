package io.rollcall.feature.counts;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.model.Split;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.engine.query.TagValues;
import io.rollcall.platform.errors.BadInput;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the groups that a request's {@code by} stands for, and puts their figures in the form of an answer. */
@Singleton
final class Splits {
    private static final int MAX_FIGURES = 100_000;

    private final Vocabulary vocabulary;
    private final TagValues tagValues;

    Splits(Vocabulary vocabulary, TagValues tagValues) {
        this.tagValues = tagValues;
        this.vocabulary = vocabulary;
    }

    /** Blocks. */
    Split of(CountQuestion question, int points) {
        String by = question.by();
        if (by == null) {
            return Split.NONE;
        }
        // A tag's own name may hold a comma.
        boolean one =
                !by.contains(",") || !vocabulary.values(question.app(), by).isEmpty();
        List<String> keys = one
                ? List.of(by)
                : Arrays.stream(by.split(",", -1)).map(String::strip).toList();
        if (keys.size() > 2 || Set.copyOf(keys).size() < keys.size()) {
            throw new BadInput(
                    "by is %s; name one tag, or two different ones like platform,country".formatted(quote(by)));
        }
        Split split = new Split(keys.stream()
                .map(key -> tagValues.of(question.app(), question.filter(), key))
                .toList());
        long groups = split.values().stream().mapToLong(List::size).reduce(1, (a, b) -> a * b);
        if (groups * points > MAX_FIGURES) {
            throw new BadInput(
                    "%d points by the %d values of %s are over %d figures; ask for a shorter range, or choose values with tag"
                            .formatted(points, groups, quote(by), MAX_FIGURES));
        }
        return split;
    }

    /** One point's figures: by value, or by the first tag's value and then the second's. Pairs with no user in any point are left out. */
    static Map<String, Object> point(Split split, long[] figures, int points, int point) {
        Map<String, Object> byFirst = new LinkedHashMap<>();
        List<Split.Label> firsts = split.values().get(0);
        for (int i = 0; i < firsts.size(); i++) {
            if (split.values().size() == 1) {
                byFirst.put(firsts.get(i).value(), figures[i * points + point]);
                continue;
            }
            List<Split.Label> seconds = split.values().get(1);
            Map<String, Long> bySecond = new LinkedHashMap<>();
            for (int j = 0; j < seconds.size(); j++) {
                int start = (i * seconds.size() + j) * points;
                if (figures[start + point] > 0
                        || Arrays.stream(figures, start, start + points).anyMatch(users -> users > 0)) {
                    bySecond.put(seconds.get(j).value(), figures[start + point]);
                }
            }
            if (!bySecond.isEmpty()) {
                byFirst.put(firsts.get(i).value(), bySecond);
            }
        }
        return byFirst;
    }
}
