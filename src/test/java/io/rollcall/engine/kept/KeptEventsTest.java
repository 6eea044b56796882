package io.rollcall.engine.kept;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static io.rollcall.testing.TestClock.today;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.archive.Ageing;
import io.rollcall.engine.kept.blocks.Labeller;
import io.rollcall.platform.time.Days;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@link KeptPropertyTest} is too small to meet. */
@QuarkusTest
class KeptEventsTest {
    @Inject
    Keeping keeping;

    @Inject
    Ageing ageing;

    private final LocalDate day = today().minusDays(2);
    private TestApp app;

    @BeforeEach
    void createApp() {
        app = TestApp.create();
    }

    @Test
    void eventWithNeitherTimeNorIdCountsEachTimeThatItIsSent() {
        IntStream.range(0, 40).parallel().forEach(n -> ok(app.post("events", """
                [{"user": 1, "event": "buy"}, {"user": 1, "event": "buy"}, {"user": 1, "event": "buy", "id": "a"}]""")));
        assertEquals(81, keeping.total(app));

        TestClock.advance(Duration.ofHours(2));
        keeping.compact(app);
        assertEquals(81, keeping.total(app));
    }

    @Test
    void equalEventsOfOneLargeRequestAllCount() {
        var events = Collections.nCopies(20_000, Sent.of("ada", "buy", day));
        keeping.post(app, events);
        keeping.post(app, events.subList(0, 9000));

        assertEquals(Map.of(events.get(0), 20_000), keeping.events(app));
    }

    @Test
    void equalEventsOfAFileAllCountHoweverFarApart() {
        Iterable<Sent> file = () -> IntStream.range(0, 450_000)
                .mapToObj(n -> Sent.of("" + n % 5000, "buy", day.minusDays(n % 2)))
                .iterator();
        String first = keeping.load(app, file);
        keeping.load(app, file);
        assertEquals(450_000, keeping.total(app));

        keeping.compact(app);
        keeping.undo(app, first);
        assertEquals(450_000, keeping.total(app));
    }

    @Test
    void manyIdsOfOneUserAreKnownForAWeekAndFreedByAnUndo() {
        var orders = IntStream.range(0, 18_000)
                .mapToObj(n -> Sent.of(null, "buy", day).costing("1").withId("order-" + n))
                .toList();
        String wrong = keeping.load(app, orders);
        TestClock.advance(Duration.ofDays(7));
        keeping.load(
                app, orders.stream().map(order -> order.at(day.plusDays(1))).toList());
        assertEquals(Map.of(orders.get(0).withId(null), 18_000), keeping.events(app));

        keeping.undo(app, wrong);
        assertEquals(Map.of(orders.get(0).at(day.plusDays(1)).withId(null), 18_000), keeping.events(app));
    }

    @Test
    void eventsThatDifferedOnlyByADeletedTagStillAllCount() {
        Sent buy = Sent.of("ada", "buy", day).costing("3");
        keeping.post(app, List.of(buy.on("ios"), buy.on("web"), buy));
        String other =
                keeping.load(app, List.of(buy.by("bob").on("ios"), buy.by("bob").on("web")));

        assertEquals(2, app.delete("tags/os").statusCode() / 100);
        assertEquals(Map.of(buy, 3, buy.by("bob"), 2), keeping.events(app));

        keeping.undo(app, other);
        assertEquals(Map.of(buy, 3), keeping.events(app));
    }

    @Test
    void idStillCountsOnceAfterItsTagIsDeleted() {
        String events = """
                [{"user": 1, "event": "buy", "id": "a", "time": "%1$s", "tags": {"os": "ios"}},
                 {"user": 1, "event": "buy", "id": "b", "time": "%1$s"}]""".formatted(day);
        ok(app.post("events", events));

        assertEquals(2, app.delete("tags/os").statusCode() / 100);
        assertEquals(2, keeping.total(app));
        ok(app.post("events", events));
        ok(app.post("events", """
                {"user": 1, "event": "buy", "id": "b"}"""));

        assertEquals(2, keeping.total(app));
    }

    @Test
    void readerGoesOnWhenItsBlocksAreReplaced() {
        keeping.load(app, sessions(40_000));
        keeping.post(app, List.of(Sent.of("7", "view", day)));
        var event = keeping.reader.byUser(keeping.index(app), 0, Days.ALL, new Labeller(parts -> 0));
        long events = 0;
        while (events < 100 && event.next()) {
            events += event.count();
        }

        keeping.compact(app);

        while (event.next()) {
            events += event.count();
        }
        assertEquals(40_001, events);
    }

    @Test
    void settledEventTakesAtMostEightBytes() {
        keeping.load(app, sessions(40_000));
        TestClock.advance(Duration.ofDays(9));
        ageing.settle(app);

        long bytes = AppKeys.of(app).bytes("kept:2*");
        assertTrue(bytes <= 8 * 40_000, bytes + " bytes");
        assertEquals(bytes, ok(app.get("")).jsonPath().getDouble("bytes.keptEvents"), 2000);
    }

    @Test
    void keepEventDaysDropsEventsAndLeavesCounts() {
        keeping.post(app, List.of(Sent.of("ada", "buy", day), Sent.of("ada", "buy", today())));
        ok(app.put("", "{\"keepEventDays\": 2}"));
        ageing.settle(app);
        ok(app.put("", "{\"keepEventDays\": null}"));

        assertEquals(1, keeping.total(app));
        assertEquals(1, app.count("dau?event=buy&date=" + day));
        assertFalse(ok(app.get("totals?from=" + day)).<Boolean>path("exact"));
    }

    @Test
    void keepDaysLeavesNothingOfADaysEvents() {
        keeping.post(
                app,
                List.of(
                        Sent.of("ada", "buy", day.minusDays(40)),
                        Sent.of(null, null, day.minusDays(40)).costing("1")));
        ok(app.put("", "{\"keepDays\": 31}"));
        ageing.settle(app);

        assertEquals(List.of(), AppKeys.of(app).matching("kept:[2i]*"));
    }

    @Test
    void badAmountCurrencyOrIdNamesItsCause() {
        assertProblem(app.post("events", "{\"user\": 1, \"amount\": \"12,50\"}"), 400, "amount", "not a number");
        assertProblem(app.post("events", "{\"user\": 1, \"amount\": 1e12}"), 400, "amount", "too large");
        assertProblem(app.post("events", "{\"user\": 1, \"amount\": 1e999999999}"), 400, "amount", "too large");
        assertProblem(app.post("events", "{\"user\": 1, \"currency\": \"euro\"}"), 400, "three letters");
        assertProblem(app.post("events", Map.of("user", 1, "id", "x".repeat(129))), 400, "id", "too long");
        assertProblem(app.post("events", "{\"event\": \"buy\"}"), 400, "user is missing");
    }

    /** Visits of five events, timed to the millisecond and each with an id. */
    private List<Sent> sessions(int events) {
        var random = new Random(1);
        return Stream.iterate(0, n -> n + 1)
                .limit(events / 5)
                .flatMap(n -> {
                    var start = day.atStartOfDay().toInstant(ZoneOffset.UTC).plusMillis(random.nextInt(80_000_000));
                    String user = "" + random.nextInt(1_000_000);
                    return IntStream.range(0, 5)
                            .mapToObj(step -> Sent.of(
                                            user,
                                            "step" + random.nextInt(10),
                                            start.plusMillis(random.nextInt(600_000)))
                                    .on("os" + n % 3)
                                    .withId(n + "-" + step));
                })
                .toList();
    }
}
