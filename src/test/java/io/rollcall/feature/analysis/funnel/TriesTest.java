package io.rollcall.feature.analysis.funnel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Days;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.commons.collections4.CollectionUtils;
import org.junit.jupiter.api.Test;

/** Events with only a date, against every order in which they can have happened. */
class TriesTest {
    private static final AppCalendar UTC = new AppCalendar(ZoneOffset.UTC, DayOfWeek.MONDAY, LocalTime.MIDNIGHT);
    private static final long[] DAY_STARTS = {0, 86_400_000, 2 * 86_400_000};
    private static final int STEPS = 5;

    private final Random random = new Random(5);

    @Test
    void boundsOfOneDayAreThoseOfItsBestAndWorstOrder() {
        for (int round = 0; round < 3000; round++) {
            List<Integer> events =
                    random.ints(1 + random.nextInt(6), 1, 1 << STEPS).boxed().toList();
            var journey = new Journey();
            CollectionUtils.getCardinalityMap(events)
                    .forEach((steps, count) ->
                            journey.add(0, Journey.DATE_ONLY, new Journey.Match(steps, List.of()), count));

            var reached = CollectionUtils.permutations(events).stream()
                    .mapToInt(TriesTest::inOrder)
                    .summaryStatistics();

            assertEquals(
                    List.of(reached.getMin(), reached.getMax()),
                    List.of(furthest(journey, Bound.LOWER), furthest(journey, Bound.UPPER)),
                    events::toString);
        }
    }

    @Test
    void medianOfMoreTimesThanFitIsACloseEstimateAndShortListsStayExact() {
        var medians = new Medians(2);
        List.of(1000L, 2000L, 9000L).forEach(millis -> medians.add(0, millis));
        random.longs(1_000_000, 0, 100_000).forEach(millis -> medians.add(1, millis));
        assertFalse(medians.areEstimates());

        random.longs(2_000_000, 100_000, 300_000).forEach(millis -> medians.add(1, millis));

        assertTrue(medians.areEstimates());
        assertEquals(2, medians.seconds(0).doubleValue());
        assertEquals(150, medians.seconds(1).doubleValue(), 1);
    }

    private static int inOrder(List<Integer> events) {
        return events.stream().reduce(0, (step, event) -> step + (event >> step & 1));
    }

    private static int furthest(Journey journey, Bound bound) {
        var rule = new FunnelRule(
                Collections.nCopies(STEPS, EventFilter.ANY), Days.of(LocalDate.EPOCH), 1, null, true, UTC);
        var tries = new Tries(rule, DAY_STARTS, journey);
        tries.read(Tries.EVERYONE, bound);
        return tries.furthest(0, 0);
    }
}
