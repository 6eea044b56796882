package io.rollcall.feature.analysis;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.archive.Ageing;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import jakarta.inject.Inject;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code -Dtest.seed=N} and {@code -Dtest.rounds=N} ask other questions, and more of them. */
@QuarkusTest
class KeptEventsPropertyTest {
    private static final int ROUNDS = 20 * Integer.getInteger("test.rounds", 1);

    @Inject
    Ageing ageing;

    private final Random random = new Random(Long.getLong("test.seed", 1));
    private final EventLog log = new EventLog(random, 300);
    private final TestApp app = TestApp.unused();
    private EventExaminer examiner;

    @BeforeEach
    void createApp() {
        app.put("", EventLog.SETTINGS);
        examiner = new EventExaminer(QuickClient.of(app), log, random);
    }

    @Test
    void answersEqualThePlainOnesBeforeAndAfterTheArchive() {
        TestClock.set("2025-11-09T17:00:00Z");
        ok(log.send(app, day -> day.getDayOfMonth() % 2 == 0));
        ok(log.send(app, day -> true));
        examine();

        ageing.settle(app);

        assertFalse(Ageing.files(app).isEmpty());
        examine();
    }

    @Test
    void truthLiesBetweenTheBoundsWhereSomeDaysWereNotKept() {
        ok(app.put("", "{\"keepEvents\": false}"));
        ok(log.send(app, day -> day.isBefore(EventLog.FIRST.plusDays(4))));
        assertTrue(
                IntStream.range(0, ROUNDS).filter(round -> boundsOfFirstDays()).count() > 0);

        ok(app.put("", "{\"keepEvents\": true}"));
        ok(log.send(app, day -> !day.isBefore(EventLog.FIRST.plusDays(3))));

        assertTrue(IntStream.range(0, 2 * ROUNDS)
                        .filter(round -> examiner.bounds())
                        .count()
                > 0);
    }

    private boolean boundsOfFirstDays() {
        var early = new EventLog(random, 0);
        early.events.addAll(log.where(sent -> sent.day().isBefore(EventLog.FIRST.plusDays(4))));
        return new EventExaminer(QuickClient.of(app), early, random).bounds();
    }

    private void examine() {
        for (int round = 0; round < ROUNDS; round++) {
            examiner.totals();
            examiner.funnel();
        }
        for (int round = 0; round < ROUNDS / 4; round++) {
            examiner.userEvents();
            examiner.cohortAmounts();
            examiner.usersByTheirTotals();
        }
    }
}
