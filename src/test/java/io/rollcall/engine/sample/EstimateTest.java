package io.rollcall.engine.sample;

import static io.rollcall.engine.model.EventFilter.ANY;
import static io.rollcall.engine.sample.BareSamples.APP;
import static io.rollcall.engine.sample.BareSamples.TODAY;
import static io.rollcall.engine.sample.BareSamples.estimate;
import static io.rollcall.engine.sample.BareSamples.record;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.sample.sketch.Estimate;
import io.rollcall.engine.sample.sketch.Sketch;
import io.rollcall.engine.sample.sketch.UserHash;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Days;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EstimateTest {
    /** {@code -Dtest.sample.trials=5000} narrows the bounds. */
    private static final int TRIALS = Integer.getInteger("test.sample.trials", 200);

    @Test
    void smallDaysHoldEveryone() {
        var sample = BareSamples.empty();
        record(sample, TODAY, 0, Sketch.MAX_USERS, null);
        record(sample, TODAY, 0, 100, "again");
        record(sample, TODAY.minusDays(1), 40_000, 70_000, null);

        var days = Days.endingOn(TODAY, 3);
        assertEquals(new Estimate(50_000, 50_000, 50_000, 1), estimate(ANY, Days.of(TODAY), 1, sample));
        assertEquals(new Estimate(70_000, 70_000, 70_000, 1), estimate(ANY, days, 1, sample));
        assertEquals(new Estimate(10_000, 10_000, 10_000, 1), estimate(ANY, days, 2, sample));
        assertEquals(new Estimate(0, 0, 0, 1), estimate(ANY, days, 3, sample));
        assertEquals(new Estimate(0, 0, 0, 1), estimate(ANY, Days.of(TODAY.minusDays(2)), 1, sample));
    }

    @Test
    void intervalOfAFleetsDayHoldsTheTruthAbout99TimesIn100() {
        var random = new SplittableRandom(1);
        var misses = 0;
        var squares = 0.0;
        var worst = 0.0;
        for (int trial = 0; trial < TRIALS; trial++) {
            long first = random.nextLong(1L << 40);
            int users = random.nextInt(90_000, 120_000);
            var one = BareSamples.empty();
            var other = BareSamples.empty();
            record(one, TODAY, first, first + users * 6L / 10, null);
            record(other, TODAY, first + users / 2, first + users, null);

            var estimate = estimate(ANY, Days.of(TODAY), 1, one, other);
            misses += holds(estimate, users) ? 0 : 1;
            squares += Math.pow(deviations(estimate, users), 2);
            worst = Math.max(worst, Math.abs(estimate.count() - users) / (double) users);
        }
        System.out.printf("%d of %d intervals missed; the worst error was %.2f%%%n", misses, TRIALS, 100 * worst);
        assertEquals(TRIALS * 0.01, misses, 3 * Math.sqrt(TRIALS * 0.01));
        // An interval that is too wide would miss too seldom to show above.
        assertEquals(1, Math.sqrt(squares / TRIALS), 3 / Math.sqrt(2.0 * TRIALS));
        assertTrue(worst < 0.02, "the worst error was " + worst);
    }

    @ParameterizedTest
    @ValueSource(strings = {"number", "step of 2^20", "uuid", "text", "email"})
    void intervalHoldsForEveryKindOfIdWhenFewAreHeld(String kind) {
        LongFunction<String> spelling = switch (kind) {
            case "number" -> Long::toString;
            case "step of 2^20" -> n -> Long.toString(n << 20);
            case "uuid" -> n -> new UUID(0x4000, n).toString();
            case "text" -> n -> "user-" + n;
            default -> n -> n + "@example.com";
        };
        var trials = 2000;
        var users = 1000;
        var limit = Sketch.EVERYONE / 10;
        var misses = 0;
        for (long first = 0; first < (long) trials * users; first += users) {
            var held = LongStream.range(first, first + users)
                    .filter(n -> UserHash.of(UserId.parse(spelling.apply(n))) < limit)
                    .count();
            misses += holds(Estimate.of(held, limit), users) ? 0 : 1;
        }
        assertEquals(trials * 0.01, misses, 3 * Math.sqrt(trials * 0.01));
    }

    @Test
    void thirtyDaysAreEstimatedWithinTwoPercent() {
        var sample = BareSamples.empty();
        var month = Days.endingOn(TODAY, 30);
        var everyone = Bits.of(IntStream.range(0, 1_000_000).toArray());
        for (int day = 0; day < 30; day++) {
            sample.add(APP, Combination.PLAIN, month.first().plusDays(day), day * 20_000L, everyone);
        }

        for (int minDays : List.of(1, 10, 30)) {
            long truth = 1_580_000 - 2L * (minDays - 1) * 20_000L;
            var estimate = estimate(ANY, month, minDays, sample);
            assertEquals(truth, estimate.count(), truth * 0.02);
            assertTrue(holds(estimate, truth), estimate + " misses " + truth);
        }
    }

    @Test
    void unionOfManySmallDaysIsThinnedLikeALargeDay() {
        var sample = BareSamples.empty();
        var days = Days.endingOn(TODAY, 10);
        IntStream.range(0, 10).forEach(n -> record(sample, TODAY.minusDays(n), n * 40_000L, (n + 1) * 40_000L, null));

        var estimate = estimate(ANY, days, 1, sample);
        assertEquals(0.5, estimate.rate(), 0.01);
        assertTrue(holds(estimate, 400_000), estimate::toString);
    }

    @Test
    void noOneHeldDoesNotProveThatThereIsNoOne() {
        assertEquals(new Estimate(0, 0, 657, 0.01), Estimate.of(0, Sketch.EVERYONE / 100));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 900, 5000, 300_000})
    void segmentGivesTheSameSketchesAsItsUsersOneByOne(int users) {
        var offsets = new SplittableRandom(users).ints(users, 0, 1_048_064).toArray();
        var purchase = BareSamples.combination("purchase", "platform:ios");
        var whole = BareSamples.empty();
        var single = BareSamples.empty();
        whole.add(APP, purchase, TODAY, 7_000_000, Bits.of(offsets));
        for (int offset : offsets) {
            single.add(APP, purchase, TODAY, UserHash.of(UserId.of(7_000_000L + offset)));
        }

        assertArrayEquals(written(single), written(whole));
    }

    @Test
    void rareEventIsHeldWholeBesideACrowdedOneAndARareTagIsNot() {
        var sample = BareSamples.empty();
        record(sample, TODAY, 0, 1_000_000, "view", "country:US");
        record(sample, TODAY, 1_000_000, 1_002_000, "view", "country:IS");
        record(sample, TODAY, 0, 300, "refund", "country:US");

        var day = Days.of(TODAY);
        assertEquals(
                new Estimate(300, 300, 300, 1), estimate(BareSamples.filter("refund", "country:US"), day, 1, sample));
        var iceland = estimate(BareSamples.filter(null, "country:IS"), day, 1, sample);
        assertEquals(0.05, iceland.rate(), 0.001);
        assertTrue(holds(iceland, 2000), iceland::toString);
        assertTrue(holds(estimate(ANY, day, 1, sample), 1_002_000));
    }

    private static byte[] written(Sample sample) {
        return ChangeFormat.write(sample.read(sample.days(true).get(0), true));
    }

    private static boolean holds(Estimate estimate, long truth) {
        return estimate.low() <= truth && truth <= estimate.high();
    }

    /** The error, in the standard deviations that the interval claims. */
    private static double deviations(Estimate estimate, long truth) {
        return (estimate.count() - truth) / ((estimate.high() - estimate.low()) / 2.0 / 2.576);
    }
}
