package io.rollcall.platform.http;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.restassured.RestAssured;
import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class DownloadsTest {
    @Test
    void formatTakesThePlaceOfAcceptWhereThereIsCsv() {
        var app = TestApp.create();
        app.record("ada", LocalDate.parse("2026-03-01"));
        app.put("audiences/all", "{\"users\": [\"ada\"]}");
        String series = "series?from=2026-03-01&to=2026-03-02";

        assertEquals(
                ok(app.request().accept("text/csv").get(series)).asString(),
                ok(app.request().accept("application/json").get(series + "&format=csv"))
                        .asString());
        assertThat(ok(app.get(series + "&format=CSV")).contentType(), containsString("text/csv"));
        assertEquals(
                "user\r\nada\r\n",
                ok(app.get("audiences/all/members?format=csv")).asString());
        assertProblem(app.get(series + "&format=xml"), 400, "csv, json");
        assertProblem(app.get("dau?format=csv"), 400, "Unknown parameter");
    }

    @Test
    void unreadDownloadsHoldUpNothingElseAndEndWithTheirClients() throws IOException {
        var app = TestApp.create();
        // More than the sockets' buffers take.
        ok(app.request()
                .body(IntStream.range(0, 30_000)
                        .mapToObj(n -> "{\"user\": \"" + n + "x".repeat(240) + "\"}\n")
                        .collect(joining()))
                .post("events"));
        app.put("audiences/all", "{\"active\": {\"from\": \"yesterday\"}}");
        String members = "audiences/all/members";
        var unread = new ArrayList<OpenRequest>();
        try {
            for (int i = 0; i < Downloads.MAX_OTHERS; i++) {
                unread.add(
                        new OpenRequest(RestAssured.port, "GET /v1/apps/" + app.name() + "/" + members, "Accept: */*"));
                assertEquals(200, unread.get(i).status());
            }

            assertProblem(app.get(members), 429, "downloads");
            ok(TestApp.create().get("backup"));
            ok(app.request().body("user,time\nada,2026-03-01\n").post("imports"));
        } finally {
            for (var request : unread) {
                request.close();
            }
        }

        await().atMost(Duration.ofSeconds(10)).untilAsserted(() -> ok(app.get(members)));
    }
}
