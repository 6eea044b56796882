package io.rollcall.platform.http.browser;

import static io.restassured.RestAssured.given;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.quarkus.test.junit.QuarkusTest;
import io.restassured.specification.RequestSpecification;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class CrossOriginTest {
    private static final String SHOP = "https://shop.example";
    private static final String ALLOWED = "Access-Control-Allow-Origin";
    private static final String LISTING = "{\"origins\": [\"https://shop.example\"]}";
    private static final String SENDING = """
            events                      | {"user": 1}
            segment/v1/t                | {"userId": 1, "event": "a"}
            segment/beacon/v1/batch     | {"batch": [{"type": "page", "userId": 1}]}
            posthog/e/                  | {"distinct_id": 1, "event": "a"}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = SENDING)
    void listedPageSendsAndNoOtherDoes(String path, String body) {
        var app = TestApp.create(LISTING);

        var refused = from(app, "https://shop.example.org").body(body).post(path);
        assertProblem(refused, 403, "origins");
        assertNull(refused.header(ALLOWED));
        assertNull(from(app, "null").options(path).header(ALLOWED));
        assertEquals(0, app.count("wau"));

        var asked = from(app, SHOP)
                .header("Access-Control-Request-Headers", "authorization,sentat")
                .options(path);
        assertEquals(SHOP, asked.header(ALLOWED));
        assertEquals("authorization,sentat", asked.header("Access-Control-Allow-Headers"));
        assertEquals(SHOP, ok(from(app, SHOP).body(body).post(path)).header(ALLOWED));
        assertEquals(SHOP, from(app, SHOP).body("{").post(path).header(ALLOWED));
        assertEquals(1, app.count("wau"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = SENDING)
    void crawlerIsSkipped(String path, String body) {
        var app = TestApp.create();

        var answer = ok(app.request()
                .header("User-Agent", "Mozilla/5.0 (compatible; Googlebot/2.1)")
                .body(body)
                .post(path));
        assertThat(answer.asString(), containsString("\"skipped\":1"));
        assertEquals(0, app.count("wau"));

        ok(app.request()
                .header("User-Agent", "OrdersBot/1.0 (Linux; Android 10; CUBOT X30)")
                .body(body)
                .post(path));
        assertEquals(1, app.count("wau"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "dau", "users/1", "users/1/events", "segment/../dau", "posthog/%2e%2e/backup"})
    void noOtherRouteAnswersAPage(String path) {
        var app = TestApp.create("{\"origins\": [\"*\"]}");

        var answer = from(app, SHOP).urlEncodingEnabled(false).get(path);

        assertProblem(answer, 403);
        assertNull(answer.header(ALLOWED));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /batch/   | {"api_key": "%s", "batch": [{"distinct_id": 1, "event": "a", "properties": {"os": "ios"}}]}
            /v1/batch | {"writeKey": "%s", "batch": [{"userId": 1, "type": "page", "properties": {"os": "ios"}}]}
            /b        | {"writeKey": "%s", "batch": [{"userId": 1, "type": "page", "properties": {"os": "ios"}}]}
            """)
    void atTheRootTheKeyNamesTheAppWhoseOriginsApply(String path, String body) {
        var listing =
                TestApp.create("{\"origins\": [\"https://shop.example\"], \"tagsFrom\": {\"os\": \"properties.os\"}}");
        var other = TestApp.create();

        ok(given().header("Origin", SHOP).body(body.formatted(listing.name())).post(path));
        assertProblem(
                given().header("Origin", SHOP)
                        .body(body.formatted(other.name()))
                        .post(path),
                403,
                "origins");

        assertEquals(1, listing.count("wau?tag=os:ios"));
        assertEquals(0, other.count("wau"));
    }

    @Test
    void pageMergesNoKnownUserThoughTheServiceHasNoKeys() {
        var app = TestApp.create(LISTING);
        app.record("ada", TestClock.today());

        var answer = ok(from(app, SHOP)
                .body("{\"user\": \"bob\", \"anonymousId\": \"ada\"}")
                .post("identify"));

        assertEquals(1, answer.<Integer>path("refused"));
    }

    @Test
    void segmentsSettingsSendTheSdkBackToWhereItAsked() {
        var settings = ok(given().headers("X-Forwarded-Proto", "https", "Host", "localhost:444")
                .get("/v1/projects/KEY/settings"));

        assertEquals(
                Map.of("Segment.io", Map.of("apiKey", "KEY", "apiHost", "localhost:444/v1", "protocol", "https")),
                settings.path("integrations"));
    }

    private static RequestSpecification from(TestApp app, String origin) {
        return app.request().header("Origin", origin);
    }
}
