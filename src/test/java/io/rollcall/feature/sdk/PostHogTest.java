package io.rollcall.feature.sdk;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class PostHogTest {
    private static final String VERSION_1 = "posthog/i/v1/analytics/events";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            batch/             | {"batch": [{"event": "buy", "distinct_id": "ada", %s}], "api_key": "any"}
            batch              | {"batch": [{"event": "buy", "distinct_id": 7, %s}], "historical_migration": true}
            e/                 | {"event": "buy", "$distinct_id": "ada", %s}
            capture/           | {"event": "buy", "distinct_id": "ada", %s}
            i/v0/e/?ver=1.2    | [{"event": "buy", "distinct_id": "ada", %s}]
            """)
    void version0TakesABatchAnArrayOrOneEvent(String path, String body) {
        var app = TestApp.create("{\"tagsFrom\": {\"os\": \"properties.$os\"}}");

        var answer = ok(app.post(
                "posthog/" + path,
                body.formatted("\"timestamp\": \"2026-03-04T12:00:00+00:00\", \"properties\": {\"$os\": \"iOS\"}")));

        assertEquals("{\"status\":\"Ok\"}", answer.asString());
        assertEquals(1, app.count("dau?date=2026-03-04&event=buy&tag=os:iOS"));
    }

    @Test
    void version1AnswersForEachEvent() {
        var app = TestApp.create();

        var answer = ok(app.post(VERSION_1, """
                {"batch": [
                  {"uuid": "a", "event": "$pageview", "properties": {"distinct_id": "ada"}},
                  {"uuid": "b", "event": "$identify", "distinct_id": "bob"},
                  {"uuid": "c", "event": "$groupidentify", "distinct_id": "$company_1"},
                  {"uuid": "d", "event": "buy", "distinct_id": "null"},
                  {"uuid": "e", "event": "", "distinct_id": "eve"}]}"""));

        Map<String, Map<String, String>> results = answer.path("results");
        assertEquals(List.of("a", "b", "c", "d", "e"), List.copyOf(results.keySet()));
        assertEquals(
                List.of("ok", "ok", "ok", "warning", "drop"),
                results.values().stream().map(each -> each.get("result")).toList());
        assertEquals(1, app.count("wau"));
    }

    @Test
    void sendersClockIsCorrectedUnlessTheEventSaysNot() {
        var app = TestApp.create();
        var threeDaysBehind = TestClock.now().minus(Duration.ofDays(3));
        String batch = """
                {"sent_at": "%s", "batch": [
                  {"event": "a", "distinct_id": "$V-1", "timestamp": "2026-03-04T12:00:00Z"},
                  {"event": "a", "distinct_id": "$V-2", "timestamp": "2026-03-04T12:00:00Z", %s},
                  {"event": "a", "distinct_id": "$V-3", "timestamp": "2098-01-01T00:00:00Z"}]}""";

        ok(app.post(
                "posthog/batch/",
                batch.replace("$V", "v0").formatted(threeDaysBehind, "\"properties\": {\"$ignore_sent_at\": true}")));
        ok(app.request()
                .header("PostHog-Request-Timestamp", threeDaysBehind.toString())
                .body(batch.replace("$V", "v1").formatted("", "\"options\": {\"disable_skew_correction\": true}"))
                .post(VERSION_1));

        assertEquals(2, app.count("dau?date=2026-03-07"));
        assertEquals(2, app.count("dau?date=2026-03-04"));
        assertEquals(2, app.count("wau"));
    }

    @Test
    void offsetOverridesTheTimeAndATimeWithNoOffsetIsInUtc() {
        var app = TestApp.create("{\"timeZone\": \"Asia/Tokyo\"}");

        ok(app.post("posthog/batch/", """
                [{"event": "a", "distinct_id": 1, "timestamp": "2026-03-04T20:00:00"},
                 {"event": "b", "distinct_id": 2, "timestamp": "2026-03-04T20:00:00Z", "offset": 259200000}]"""));

        assertEquals(1, app.count("dau?date=2026-03-05"));
        assertEquals(1, app.count("dau?date=-3d&event=b"));
    }

    @Test
    void pageMaySendBareGzipOrBase64() throws IOException {
        var app = TestApp.create();
        Function<String, byte[]> event = user -> "{\"event\": \"a\", \"distinct_id\": \"%s???>>>\"}"
                .formatted(user)
                .getBytes(UTF_8);
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write(event.apply("a"));
        }
        var base64 = Base64.getEncoder();

        ok(app.request().contentType("text/plain").body(packed.toByteArray()).post("posthog/e/"));
        ok(app.request().body(base64.encodeToString(event.apply("b"))).post("posthog/e/?compression=base64"));
        ok(app.request()
                .formParam("data", base64.encodeToString(event.apply("c")))
                .post("posthog/e/?compression=base64"));

        assertEquals(3, app.count("wau"));
        assertProblem(app.request().body("!").post("posthog/e/?compression=base64"), 400, "base64");
    }

    @Test
    void refusalHasPostHogsShape() {
        var app = TestApp.create();

        var refused = app.post("posthog/capture/", "{\"event\": \"buy\"}");

        assertProblem(refused, 400, "distinct_id is missing");
        assertEquals("bad_request", refused.path("error"));
        assertProblem(app.post(VERSION_1, "{}"), 400, "no array");
        assertProblem(app.post(VERSION_1), 400, "no body");
    }
}
