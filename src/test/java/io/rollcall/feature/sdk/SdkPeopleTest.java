package io.rollcall.feature.sdk;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.Response;
import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who an SDK's event is about, and what it was worth. */
@QuarkusTest
class SdkPeopleTest {
    private static final String DAU = "dau?date=2026-03-02";
    private static final String TOTALS = "totals?from=2026-03-01&to=2026-03-31";

    @Test
    void timeThatWasNeverSetIsRejected() throws IOException {
        var app = TestApp.create();

        assertThat(send(app, "live-time-1970").path("rollcall.errors[0].detail"), containsString("never set"));
        assertProblem(
                app.post(
                        "posthog/e", "{\"event\": \"a\", \"distinct_id\": 1, \"timestamp\": \"1970-01-21T12:00:00Z\"}"),
                400,
                "wrong unit");
        assertProblem(app.post("events", "{\"user\": 1, \"time\": \"1970-01-01\"}"), 400, "never set");
        assertEquals("2026-03-02", ok(app.get("")).path("firstDay"));
    }

    @Test
    void eventOfAnIdThatIsNobodyFallsToItsAnonymousId() throws IOException {
        var app = TestApp.create();

        send(app, "id-that-is-nobody");

        assertEquals(3, app.count(DAU));
    }

    @Test
    void messageThatIsSentTwiceIsOneEvent() throws IOException {
        var app = TestApp.create();

        send(app, "same-id-sent-twice");

        assertEquals(1, ok(app.get(TOTALS)).<Integer>path("events"));
    }

    @Test
    void visitorWhoLogsInIsOneUser() throws IOException {
        var app = TestApp.create();

        send(app, "anonymous-then-known");

        await().untilAsserted(() -> assertEquals(2, app.count(DAU)));
        assertEquals(List.of(2, 1), ok(app.post("funnel", """
                {"steps": [{"event": "view"}, {"event": "signup"}], "from": "2026-03-02", "to": "2026-03-02"}""")).path("steps.users"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $identify     | 42 | "$anon_distinct_id": "v"
            $create_alias | 42 | "alias": "v"
            $create_alias | v  | "alias": "42", "$is_identified": false
            """)
    void postHogLinksAVisitor(String event, String id, String properties) {
        var app = TestApp.create();

        ok(app.post(
                "posthog/batch", """
                [{"event": "view", "distinct_id": "v", "properties": {"$is_identified": false}, $T},
                 {"event": "view", "distinct_id": "42", "properties": {"$process_person_profile": false}, $T},
                 {"event": "%s", "distinct_id": "%s", "properties": {%s}},
                 {"event": "buy", "distinct_id": "42", $T}]""".formatted(event, id, properties).replace("$T", "\"timestamp\": \"2026-03-02\"")));

        await().untilAsserted(() -> assertEquals(2, app.count(DAU)));
        assertEquals(1, ok(app.post("query", "{\"anonymous\": true}")).<Integer>path("count"));
    }

    @Test
    void segmentsRevenueOrElseTotalIsTheAmountAndARefundTakesItBack() {
        var app = TestApp.create();

        var answer = track(app, """
                "userId": 1, "event": "Order Completed", "properties": {"total": 12, "revenue": 10.10, "currency": "eur"}""", """
                "userId": 2, "event": "Order Completed", "properties": {"total": "20.20", "currency": "EUR"}""", """
                "userId": 2, "event": "Order Refunded", "properties": {"total": 5, "currency": "EUR"}""", """
                "userId": "guest", "event": "Order Completed", "properties": {"revenue": 100, "currency": "EUR"}""", """
                "userId": 3, "event": "Order Completed", "properties": {"revenue": "free"}""");

        assertThat(answer.path("rollcall.warnings[0]"), containsString("'free' is not a number"));
        var totals = ok(app.get(TOTALS)).as(JsonNode.class);
        assertEquals("5 3 125.3", totals.get("events") + " " + totals.get("users") + " " + totals.get("amount"));
    }

    @Test
    void amountFromNamesAnotherField() {
        var app = TestApp.create("{\"amountFrom\": \"properties.cart.value\", \"tagsFrom\": {\"kind\": \"type\"}}");

        track(app, "\"userId\": 1, \"event\": \"buy\", \"properties\": {\"revenue\": 1, \"cart\": {\"value\": 7}}");

        assertEquals(7, ok(app.get(TOTALS + "&tag=kind:track")).<Integer>path("amount"));
    }

    @Test
    void idLinkOrTraitThatIsTooLongDoesNotCostTheEvent() {
        var app = TestApp.create("{\"traitsFrom\": [\"plan\"]}");
        String huge = "x".repeat(5000);

        var tracked = track(
                app,
                "\"userId\": 1, \"event\": \"a\", \"messageId\": \"%s\", \"anonymousId\": \"%1$s\"".formatted(huge));
        var described = ok(app.post("segment/v1/identify", Map.of("userId", 1, "traits", Map.of("plan", huge))));

        assertThat(tracked.path("rollcall.warnings[0]"), containsString("counted with no id"));
        assertThat(tracked.path("rollcall.warnings[1]"), containsString("not linked"));
        assertThat(described.path("rollcall.warnings[0]"), containsString("not set"));
        assertEquals(1, app.count(DAU));
    }

    private static Response send(TestApp app, String file) throws IOException {
        return ok(app.post("segment/v1/b", IOUtils.resourceToString("/sdk/" + file + ".json", UTF_8)));
    }

    private static Response track(TestApp app, String... fields) {
        String end = ", \"type\": \"track\", \"timestamp\": \"2026-03-02T10:00:00Z\"}";
        return ok(app.post("segment/v1/batch", "{\"batch\": [{" + String.join(end + ", {", fields) + end + "]}"));
    }
}
