package io.rollcall.feature.structures.experiments;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.statistics.inference.ChiSquareTest;
import org.apache.commons.statistics.interval.BinomialConfidenceInterval;
import org.apache.commons.statistics.interval.Interval;
import org.jspecify.annotations.Nullable;

/** How many of an arm's users converted, and what follows from that. */
record Conversion(long users, long converted) {
    private static final double ALPHA = 0.05;

    /** Pearson's test of the sizes of the arms that have a weight. Null unless there are two, and some users. */
    static @Nullable Double sampleRatioPValue(Map<String, Double> weights, Map<String, Conversion> arms) {
        List<String> open = weights.keySet().stream()
                .sorted()
                .filter(arm -> weights.getOrDefault(arm, 0.0) > 0)
                .toList();
        long[] sizes = open.stream().map(arms::get).mapToLong(Conversion::users).toArray();
        if (open.size() < 2 || Arrays.stream(sizes).sum() == 0) {
            return null;
        }
        return ChiSquareTest.withDefaults()
                .test(open.stream().mapToDouble(weights::get).toArray(), sizes)
                .getPValue();
    }

    /** Takes null for the control itself. */
    Results.Rate against(@Nullable Conversion control) {
        if (users == 0) {
            return new Results.Rate(0, 0, null, null, null, null);
        }
        Interval wilson = BinomialConfidenceInterval.WILSON_SCORE.fromErrorRate(
                Math.toIntExact(users), Math.toIntExact(converted), ALPHA);
        return new Results.Rate(
                users,
                converted,
                (double) converted / users,
                converted == 0 ? 0 : wilson.getLowerBound(),
                converted == users ? 1 : wilson.getUpperBound(),
                control == null || control.users == 0 ? null : pValue(control));
    }

    /** Pearson's test of the 2 × 2 table, which is the two-sided pooled z-test: its statistic is z². */
    private double pValue(Conversion control) {
        long both = converted + control.converted;
        if (both == 0 || both == users + control.users) {
            return 1;
        }
        long[][] table = {{converted, users - converted}, {control.converted, control.users - control.converted}};
        return ChiSquareTest.withDefaults().test(table).getPValue();
    }
}
