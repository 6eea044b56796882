package io.rollcall.feature.sdk;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class SegmentTest {
    private static final String ON_THE_DAY = "\"timestamp\": \"2026-03-04T12:00:00.000Z\"";
    private static final String DAU = "dau?date=2026-03-04";

    @Test
    void trackPageAndScreenAreEventsAndTheOtherKindsAreNot() {
        var app = TestApp.create();

        var answer = batch(app, """
                "type": "track", "userId": "ada", "event": "Order Completed", "messageId": "1", "batch": [1]""", """
                "type": "page", "userId": 7, "name": "Home", "properties": {"ratio": NaN, "deep": [[{"userId": "x"}]]}""", """
                "type": "screen", "userId": "cy", "anonymousId": null""", """
                "type": "identify", "userId": "dee", "traits": {"plan": "pro"}""", """
                "type": "group", "userId": "eve", "groupId": 1""", """
                "type": "alias", "userId": "fay", "previousId": 2""");

        assertEquals("{\"success\":true}", answer.asString());
        assertEquals(3, app.count(DAU));
        assertEquals(
                List.of("Order Completed", "page", "screen"), ok(app.get("")).path("events"));
    }

    @ParameterizedTest
    @CsvSource({"track,1", "page,1", "screen/,1", "identify,0", "group,0", "alias,0"})
    void singleCallTakesItsTypeFromThePath(String call, int counted) {
        var app = TestApp.create();

        ok(app.post("segment/v1/" + call, "{\"userId\": \"ada\", \"event\": \"purchase\", " + ON_THE_DAY + "}"));

        assertEquals(counted, app.count(DAU));
    }

    @Test
    void tagsComeFromTheNamedFieldsOrTheBatchsContext() throws IOException {
        var app = TestApp.create("""
                {"tagsFrom": {"plan": "properties.plan.name", "os": "context.os.name", "kind": "type"}}""");
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write("""
                    {"batch": [
                      {"type": "page", "userId": "a", $T, "properties": {"plan": {"name": "pro"}}},
                      {"type": "page", "userId": "b", $T, "properties": {"plan.name": 2.5}, "context": {"os": {"name": "iOS"}}},
                      {"type": "page", "userId": "c", $T, "properties": {"plan": {"name": ["pro"]}}},
                      {"type": "page", "userId": "d", $T, "properties": {"plan": {"name": ""}}},
                      {"type": "page", "userId": "e", $T, "properties": {"plan": {"name": "%s"}}}],
                     "context": {"os": {"name": "Linux"}}}""".replace("$T", ON_THE_DAY).formatted("x".repeat(129)).getBytes(UTF_8));
        }

        var answer = ok(app.request()
                .contentType("application/json")
                .header("Content-Encoding", "gzip")
                .body(packed.toByteArray())
                .post("segment/v1/import/"));

        assertThat(answer.path("rollcall.warnings"), hasSize(1));
        assertEquals(
                Map.of("pro", 1, "2.5", 1, "(other)", 1),
                ok(app.get(DAU + "&by=plan")).path("by"));
        assertEquals(Map.of("iOS", 1, "Linux", 4), ok(app.get(DAU + "&by=os")).path("by"));
        assertEquals(5, app.count(DAU + "&tag=kind:page"));
    }

    @ParameterizedTest
    @CsvSource({"false,1,3", "true,3,1"})
    void anonymousVisitorCountsOnlyIfTheAppSaysSo(boolean countAnonymous, int counted, int skipped) {
        var app = TestApp.create("{\"countAnonymous\": " + countAnonymous + "}");
        String series = "rollcall_sdk_messages_total{outcome=\"anonymous\",sdk=\"segment\"}";
        double before = metric(series);

        var answer = batch(
                app,
                "\"type\": \"page\", \"userId\": \"ada\", \"anonymousId\": \"a1\"",
                "\"type\": \"page\", \"userId\": null, \"anonymousId\": \"a2\"",
                "\"type\": \"page\", \"userId\": \"None\", \"anonymousId\": \"a3\"",
                "\"type\": \"page\", \"userId\": \"undefined\"");

        assertEquals(counted, app.count(DAU));
        assertEquals(skipped, answer.<Integer>path("rollcall.skipped"));
        assertEquals(skipped - 1, metric(series) - before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"type": "track", "userId": "bob"}                                | event is missing
            {"type": "track", "event": "purchase"}                            | userId is missing
            {"type": "page", "userId": 1.5}                                   | '1.5'
            {"type": "page", "userId": {"id": 1}}                             | an object
            {"type": "trak", "userId": "bob"}                                 | 'trak'
            {"type": "page", "userId": "bob", "timestamp": "soon"}            | 'soon'
            {"type": "page", "userId": "bob", "timestamp": "2099-01-01"}      | ahead
            [{"type": "page", "userId": "bob"}]                               | type is missing
            """)
    void badMessageCostsOnlyItself(String bad, String cause) {
        var app = TestApp.create();

        var answer = ok(app.post(
                "segment/v1/batch",
                "{\"batch\": [%s, {\"type\": \"page\", \"userId\": \"ada\", %s}]}".formatted(bad, ON_THE_DAY)));

        assertThat(answer.path("rollcall.errors[0].detail"), containsString(cause));
        assertEquals(1, app.count(DAU));
    }

    @ParameterizedTest
    @CsvSource({
        "timestamp,         P3D,   2026-03-07",
        "timestamp,         -P2D,  2026-03-02",
        "originalTimestamp, P3D,   2026-03-07",
        "timestamp,         -PT2M, 2026-03-04"
    })
    void sendersClockIsCorrectedUnlessItIsNearlyRight(String field, String behind, String day) {
        var app = TestApp.create();
        String time = behind.contains("D") ? "12:00:00" : "00:00:00";

        ok(app.post(
                "segment/v1/batch", """
                {"batch": [{"type": "page", "userId": "ada", "%s": "2026-03-04T%s.123456+00:00"}], "sentAt": "%s"}""".formatted(field, time, TestClock.now().minus(Duration.parse(behind)))));

        assertEquals(1, app.count("dau?date=" + day));
    }

    @Test
    void forwardedMessageKeepsItsCorrectedTime() {
        var app = TestApp.create();

        batch(app, """
                "type": "page", "originalTimestamp": "2020-01-01T00:00:00Z", "sentAt": "2020-01-01T00:00:01Z", "userId": 1""");

        assertEquals(1, app.count(DAU));
    }

    @Test
    void refusalHasSegmentsStatusAndShapeAndIsCounted() {
        var app = TestApp.create();
        String series = "rollcall_sdk_refusals_total{sdk=\"segment\",status=\"400\"}";
        double before = metric(series);

        var broken =
                app.post("segment/v1/batch", "{\"batch\": [{\"type\": \"page\", \"userId\": 1, " + ON_THE_DAY + "}, ");

        assertProblem(broken, 400, "not valid JSON");
        assertEquals(false, broken.path("success"));
        assertEquals(broken.<String>path("detail"), broken.path("message"));
        assertEquals(0, app.count(DAU));
        assertProblem(app.post("segment/v1/batch", "{}"), 400, "no array");
        assertProblem(app.post("segment/v1/batch", "{\"batch\": [" + "{},".repeat(50_000) + "{}]}"), 400, "over 50000");
        assertProblem(
                app.request().header("Content-Encoding", "gzip").body("{}").post("segment/v1/batch"), 400, "gzip");
        assertEquals(4, metric(series) - before);
        assertProblem(app.post("segment/v1/trak", "{}"), 404, "'trak'");
        assertProblem(TestApp.unused().post("segment/v1/batch", "{\"batch\": []}"), 404);
    }

    private static Response batch(TestApp app, String... fields) {
        String end = ", " + ON_THE_DAY + "}";
        return ok(app.post("segment/v1/batch", "{\"batch\": [{" + String.join(end + ", {", fields) + end + "]}"));
    }

    private static double metric(String series) {
        var lines = RestAssured.get("/q/metrics").asString().lines();
        return Double.parseDouble(lines.filter(line -> line.startsWith(series))
                .findFirst()
                .orElseThrow()
                .substring(series.length()));
    }
}
