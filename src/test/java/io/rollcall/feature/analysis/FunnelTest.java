package io.rollcall.feature.analysis;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.Response;
import io.rollcall.testing.SampleFiles;
import io.rollcall.testing.TestApp;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class FunnelTest {
    private static final LocalDate FIRST = LocalDate.of(2025, 3, 1);

    private TestApp app;

    @BeforeEach
    void create() {
        app = TestApp.create();
        app.record("window shopper", FIRST, "view");
        app.record("never looked", FIRST.plusDays(20), "buy");
    }

    @Test
    void anyDayOfTheFirstStepCanBeTheStart() {
        app.record("ada", FIRST, "view");
        app.record("ada", FIRST.plusDays(9), "view");
        app.record("ada", FIRST.plusDays(16), "buy");

        assertEquals(List.of(2, 1), ask("").path("steps.users"));
        assertEquals(List.of(2, 0), ask(", \"withinDays\": 6").path("steps.users"));
    }

    @Test
    void eventOfTheUrlFillsInForStepsWithNone() {
        app.record("ada", FIRST, "buy");
        app.record("ada", FIRST.plusDays(1), "buy");
        String body = "{\"steps\": [{}, {\"event\": \"buy\"}], \"from\": \"%s\", \"to\": \"%1$s\"}".formatted(FIRST);

        assertEquals(List.of(2, 1), ok(app.post("funnel", body)).path("steps.users"));
        assertEquals(List.of(1, 0), ok(app.post("funnel?event=view", body)).path("steps.users"));
    }

    @Test
    void stepsOnOneDayCountUnlessEachMustBeLater() {
        app.record("ada", FIRST, "buy");
        app.record("ada", FIRST, "view");

        assertEquals(List.of(2, 1), ask("").path("steps.users"));
        assertEquals(List.of(2, 0), ask(", \"sameDay\": false").path("steps.users"));
    }

    @Test
    void funnelIsPartialWhileTheLastToBeginHaveTime() {
        assertEquals(false, ask(", \"withinDays\": 11").path("partial"));
        assertEquals(true, ask(", \"withinDays\": 12").path("partial"));
    }

    @Test
    void rememberedFunnelFollowsALateEvent() {
        assertEquals(List.of(1, 0), ask("").path("steps.users"));

        app.record("window shopper", FIRST.plusDays(7), "buy");

        assertEquals(List.of(1, 1), ask("").path("steps.users"));
    }

    @Test
    void moreValuesThanOneReadingHoldsAreAllCounted() {
        ok(app.post(
                "events",
                IntStream.range(0, 70)
                        .mapToObj(n -> Map.of(
                                "user", n, "time", FIRST.toString(), "event", "view", "tags", Map.of("ad", "ad" + n)))
                        .toList()));
        app.record("69", FIRST.plusDays(1), "buy");

        Response funnel = ask(", \"by\": \"ad\"");
        Response retention = ok(app.get("retention?from={day}&to={day}&periods=1&by=ad", FIRST, FIRST));

        assertEquals(71, funnel.<Map<?, ?>>path("by").size());
        assertEquals(List.of(1, 0), funnel.path("by.ad9.steps.users"));
        assertEquals(List.of(1, 1), funnel.path("by.ad69.steps.users"));
        assertEquals(List.of(1, 0), retention.path("by.ad9.overall.retained"));
        assertEquals(List.of(1, 1), retention.path("by.ad69.overall.retained"));
    }

    @Test
    void mistakesAreNamed() {
        assertProblem(app.post("funnel", "{\"from\": \"-7d\"}"), 400, "steps");
        assertProblem(app.post("funnel", "{\"steps\": [], \"from\": \"-7d\"}"), 400, "steps", "1 to 20");
        assertProblem(app.post("funnel", Map.of("steps", Collections.nCopies(21, Map.of()), "from", "-7d")), 400, "21");
        assertProblem(app.post("funnel", "{\"steps\": [{}]}"), 400, "from");
        assertProblem(app.post("funnel", "{\"steps\": [null], \"from\": \"-7d\"}"), 400, "steps");
        assertProblem(app.post("funnel", "{\"steps\": [{\"event\": \"by\"}], \"from\": \"-7d\"}"), 404, "'by'");
        assertProblem(app.post("funnel", body(", \"withinDays\": -1")), 400, "withinDays");
        assertProblem(app.post("funnel", body(", \"within\": \"soon\"")), 400, "'soon'", "30m");
        assertProblem(app.post("funnel", body(", \"within\": \"999999999999w\"")), 400, "at most");
        assertProblem(app.post("funnel", body(", \"within\": \"2h\", \"withinDays\": 1")), 400, "one of them");
        assertProblem(app.post("funnel/members?step=3", body("")), 400, "step", "1 to 2");
        assertProblem(app.post("funnel", body(", \"by\": \"os\"")), 404, "'os'");
        assertProblem(app.post("funnel?exclude=a", body(", \"exclude\": \"b\"")), 400, "exclude", "once");
    }

    private Response ask(String more) {
        return ok(app.post("funnel", body(more)));
    }

    private static String body(String more) {
        return """
            {"steps": [{"event": "view"}, {"event": "buy"}], "from": "2025-03-01", "to": "2025-03-10"%s}""".formatted(more);
    }

    @Test
    void orderWithinADayCounts() {
        Response funnel = askOfFile("funnel-order-in-a-day.csv", "view", "buy", "");

        assertEquals(List.of(3, 2), funnel.path("steps.users"));
        assertEquals(Arrays.asList(null, 81_600), funnel.path("steps.medianSeconds"));
        assertEquals(true, funnel.path("exact"));
        assertEquals(
                List.of(3, 1),
                askOfFile("funnel-order-in-a-day.csv", "view", "buy", ", \"within\": \"20m\"")
                        .path("steps.users"));
    }

    @Test
    void oneEventTakesOneStep() {
        assertEquals(
                List.of(3, 2),
                askOfFile("funnel-same-event-twice.csv", "order", "order", "").path("steps.users"));
    }

    @Test
    void firstStepThatLacksTheTagIsUnderNone() {
        Response funnel = askOfFile("funnel-by-missing-tag.csv?tag=browser", "view", "buy", ", \"by\": \"browser\"");

        assertEquals(List.of(1, 1), funnel.path("by.chrome.steps.users"));
        assertEquals(List.of(1, 1), funnel.path("by.'(none)'.steps.users"));
    }

    @Test
    void unknownOrderGivesBothBounds() {
        app.record("ada", FIRST, "buy");
        app.record("ada", FIRST, "view");

        assertEquals(List.of(2, 0), ask("").path("steps.atLeast"));
        assertEquals(false, ask("").path("exact"));
        Response members = ok(app.post("funnel/members?step=2", body("")));
        assertEquals(List.of("user", "ada"), members.asString().lines().toList());
        assertEquals("false", members.header("Rollcall-Exact"));
    }

    private static Response askOfFile(String fileAndQuery, String first, String second, String more) {
        var own = TestApp.create();
        String name = fileAndQuery.split("\\?")[0];
        ok(own.request().body(SampleFiles.read(name)).post("imports" + fileAndQuery.substring(name.length())));
        return ok(own.post("funnel", """
            {"steps": [{"event": "%s"}, {"event": "%s"}], "from": "2026-03-01", "to": "2026-03-31"%s}""".formatted(first, second, more)));
    }
}
