package io.rollcall.feature.events;

import static io.rollcall.testing.Settled.count;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.ValidatableResponse;
import io.rollcall.testing.Settled;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class IdentifyTest {
    private final LocalDate today = TestClock.today();
    private TestApp app;

    @BeforeEach
    void createApp() {
        app = TestApp.unused(37);
        assertEquals(201, app.put("", "{}").statusCode());
    }

    @Test
    void visitorsEarlierAndLaterEventsAreTheUsers() {
        visit("v", 40, "open");
        visit("v", 1, "open");
        app.record("ada", today.minusDays(1), "buy");
        assertEquals(2, count(app, "dau?date=-1d"));

        identify("ada", "v").body("linked", is(1), "refused", is(0));
        visit("v", 0, "search");

        assertEquals(1, count(app, "dau?date=-1d"));
        assertEquals(1, count(app, "dau?date=-1d&event=open"));
        assertEquals(1, count(app, "active?from=-50d"));
        assertEquals(List.of("ada"), members("{\"active\": {\"from\": \"-50d\", \"minDays\": \"3\"}}"));
        assertEquals(List.of(), members("{\"firstSeen\": {\"from\": \"-30d\"}}"));
    }

    @Test
    void equalEventsOfAVisitorAndTheirUserInOneRequestBothCount() {
        var events = """
                [{"anonymousId": "v", "event": "view", "time": "2026-03-02"},
                 {"user": "ada", "anonymousId": "v", "event": "view", "time": "2026-03-02"}]""";

        for (int sent = 0; sent < 2; sent++) {
            ok(app.post("events", events));

            assertEquals(
                    2,
                    Settled.answer(() -> app.get("totals?from=2026-03-02"))
                            .required("events")
                            .asInt());
        }
    }

    @Test
    void writeKeyMergesAVisitorWhoWasStoredAsAUserAndHasReturned() {
        var uuid = "de305d54-75b4-431b-adb2-eb6b9e546014";
        app.record(uuid, today.minusDays(2));
        visit(uuid, 0, "open");

        identify("ada", uuid).body("linked", is(1));

        assertEquals(List.of("ada"), members("{\"active\": {\"from\": \"-2d\"}}"));
    }

    @Test
    void eventWithBothIdsCountsForTheUserAndLinks() {
        visit("v", 0, "open");
        ok(app.post("events", Map.of("user", 7, "anonymousId", "v", "event", "signup")));

        assertEquals(1, count(app, "dau"));
        assertEquals(List.of("7"), members("{\"active\": {\"from\": \"today\", \"event\": \"open\"}}"));
    }

    @Test
    void linkAloneMakesNobodyActiveOrKnown() {
        identify("ada", "v").body("linked", is(1));

        assertEquals(0, count(app, "dau"));
        assertEquals(List.of(), members("{\"not\": {\"anonymous\": true}}"));
    }

    @Test
    void secondPersonOnABrowserKeepsTheirOwnEvents() {
        visit("v", 1, "open");
        identify("ada", "v");

        ok(app.post("events", Map.of("user", "bob", "anonymousId", "v", "event", "buy")));
        identify("bob", "v").body("refused", is(1), "errors[0].detail", containsString("the first link stays"));
        identify("ada", "v").body("linked", is(1));
        visit("v", 0, "open");

        assertEquals(List.of("ada"), members("{\"active\": {\"from\": \"-1d\", \"event\": \"open\"}}"));
        assertEquals(List.of("bob"), members("{\"active\": {\"from\": \"-1d\", \"event\": \"buy\"}}"));
    }

    @Test
    void anonymous17IsNotUser17() {
        app.record("17", today, "buy");
        visit("17", 0, "open");
        assertEquals(2, count(app, "dau"));

        identify("ada", "17").body("linked", is(1));
        ok(app.post("events", Map.of("user", "ada", "anonymousId", "18")));
        app.record("18", today, "buy");

        assertEquals(3, count(app, "dau"));
        assertEquals(List.of("ada"), members("{\"active\": {\"from\": \"today\", \"event\": \"open\"}}"));
    }

    @Test
    void writeKeyMergesAnIdThatWasCountedAsAUser() {
        for (var old : List.of("device-1", "12")) {
            app.record(old, today.minusDays(2), "open");
            identify("ada", old).body("linked", is(1));
            assertEquals(1, count(app, "dau?date=-2d"));

            app.record(old, today, "open");
            visit(old, 1, "open");
        }

        assertEquals(List.of("ada"), members("{\"active\": {\"from\": \"-2d\"}}"));
        assertEquals(List.of("ada"), members("{\"active\": {\"from\": \"-2d\", \"minDays\": \"3\"}}"));
    }

    @Test
    void userWithALinkIsNeverMergedAway() {
        app.record("ada", today);
        app.record("bob", today);
        identify("ada", "v");

        identify("bob", "ada").body("refused", is(1), "errors[0].detail", containsString("never merged"));

        assertEquals(2, count(app, "dau"));
    }

    @Test
    void linkToAMergedUserLeadsToTheirUser() {
        app.record("old", today);
        identify("ada", "old");
        visit("v", 0, "open");

        identify("old", "v").body("linked", is(1));

        assertEquals(List.of("ada"), members("{\"users\": [\"old\"]}"));
        assertEquals(List.of("ada"), members("{\"active\": {\"from\": \"today\"}}"));
    }

    @Test
    void userHasUpTo500Links() {
        var links = IntStream.range(0, 502).mapToObj(n -> Map.of("user", "ada", "anonymousId", "v" + n));

        ok(app.post("identify", links.toList()))
                .then()
                .body("linked", is(500), "refused", is(2), "errors[0].line", is(501))
                .body("errors[0].detail", containsString("500 links"));
    }

    @Test
    void idThatMeansNoUserIsNeverLinkedAndItsEventFallsToTheVisitor() {
        identify("null", "v").body("refused", is(1), "errors[0].detail", containsString("noUser"));
        identify("ada", "undefined").body("refused", is(1));
        ok(app.post(
                "events",
                List.of(Map.of("user", "Guest", "anonymousId", "v"), Map.of("user", "null", "anonymousId", "w"))));

        assertEquals(Set.of("v", "w"), Set.copyOf(members("{\"anonymous\": true}")));
    }

    @Test
    void anonymousSetIsTheVisitorsWhoAreNotLinked() {
        visit("v", 3, "open");
        visit("w", 0, "open");
        app.record("bob", today);
        identify("ada", "v");

        assertEquals(List.of("w"), members("{\"anonymous\": true}"));
        assertEquals(Set.of("ada", "bob"), Set.copyOf(members("{\"not\": {\"anonymous\": true}}")));
        assertProblem(app.post("query", "{\"anonymous\": false}"), 400, "not");
    }

    @Test
    void appThatCountsNoVisitorsSkipsOnlyThoseWhoAreNotLinked() {
        ok(app.put("", "{\"countAnonymous\": false}"));
        identify("ada", "v");

        ok(app.post("events", List.of(Map.of("anonymousId", "v"), Map.of("anonymousId", "w"))))
                .then()
                .body("accepted", is(1), "skipped", is(1));

        assertEquals(List.of("ada"), members("{\"active\": {\"from\": \"today\"}}"));
    }

    @Test
    void badLinkCostsOnlyItself() {
        ok(app.post("identify", "[{\"user\": \"ada\"}, {\"user\": 7, \"anonymousId\": 8}, {\"userId\": 1}]"))
                .then()
                .body("linked", is(1), "refused", is(2))
                .body("errors[0].detail", containsString("anonymousId is missing"))
                .body("errors[1].detail", containsString("userId"));
        assertProblem(app.post("identify", "{\"anonymousId\": \"v\"}"), 400, "user is missing");
        assertProblem(app.post("identify", Map.of("user", "a", "anonymousId", "x".repeat(257))), 400, "anonymousId");
    }

    @Test
    void flagsAndSignInsStayWhereTheyAre() {
        app.record("old", today);
        ok(app.put("flags/vip/users/old"));
        ok(app.post("sign-ins/old"));

        identify("ada", "old").body("linked", is(1));

        assertEquals(List.of("ada"), members("{\"active\": {\"from\": \"today\"}}"));
        assertEquals(List.of("old"), members("{\"flag\": \"vip\"}"));
        ok(app.get("sign-ins/ada")).then().body("totalDays", is(0));
    }

    private void visit(String visitor, int daysAgo, String event) {
        ok(app.post(
                "events",
                Map.of(
                        "anonymousId",
                        visitor,
                        "event",
                        event,
                        "time",
                        today.minusDays(daysAgo).toString())));
    }

    private ValidatableResponse identify(String user, String visitor) {
        return ok(app.post("identify", Map.of("user", user, "anonymousId", visitor)))
                .then();
    }

    private List<String> members(String expression) {
        return Settled.answer(() -> app.post("query/members", expression))
                .required("users")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }
}
