package io.rollcall.feature.imports;

import static io.rollcall.feature.imports.OrdinaryFilesTest.dau;
import static io.rollcall.feature.imports.OrdinaryFilesTest.send;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.DisabledOnIntegrationTest;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.RestAssured;
import io.rollcall.engine.archive.Ageing;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ImportHistoryTest {
    private static final String FILE = "user,time,event\nada,2026-03-04,buy\nbob,2026-03-04,buy\nbob,2026-03-05,oops\n";

    @Inject
    Ageing ageing;

    private TestApp app;

    @BeforeEach
    void createApp() {
        app = TestApp.create();
    }

    @Test
    void importsAreListedWithHowTheyEnded() {
        String id = ok(send(app, FILE, "name=march.csv")).path("id");
        assertNull(ok(send(app, FILE, "dryRun=true")).path("id"));
        assertProblem(send(app, "user,time\nada,soon\n", ""), 400);

        var entry = ok(app.get("imports/{id}", id)).jsonPath();
        var list = ok(app.get("imports")).jsonPath();

        assertEquals(
                List.of(id, "march.csv", "done", 3, "2026-03-04", "2026-03-05"),
                ImportsTest.fields(entry, "id", "name", "state", "rows", "firstDay", "lastDay"));
        assertFalse(Instant.parse(entry.getString("startedAt"))
                .isAfter(TestClock.now().plusSeconds(1)));
        assertEquals(List.of("failed", "done"), list.getList("imports.state"));
        assertThat(list.getString("imports[0].detail"), containsString("'soon'"));
        assertProblem(TestApp.create().get("imports/{id}", id), 404, id);
    }

    @Test
    void userWhoIsErasedDuringAnImportIsNotLeftWithoutAnId() throws IOException {
        ok(app.put("", "{\"directIds\": {\"from\": 900000, \"to\": 900001}}"));
        var keys = AppKeys.of(app);
        try (var upload = open().sendUsers(60_000)) {
            // The import then knows the first users' positions, and has not yet written their rows.
            await().until(() -> keys.matching("home:ids:back:*").size() > 10);
            assertEquals(204, app.delete("users/5").statusCode());
            upload.finish();
            assertEquals(200, upload.status());
        }

        assertEquals(204, app.delete("users/5").statusCode());

        await().untilAsserted(() -> assertEquals(List.of(59_999), dau(app, 4)));
    }

    @Test
    void undoLeavesWhatWasThereBefore() {
        app.record("ada", LocalDate.of(2026, 3, 4), "buy");
        String id = ok(send(app, FILE, "")).path("id");

        assertEquals("done", ok(app.delete("imports/{id}?dryRun=true", id)).path("state"));
        assertEquals(List.of(2, 1), dau(app, 4, 5));
        assertEquals("undone", ok(app.delete("imports/{id}", id)).path("state"));

        assertEquals(List.of(1, 0), dau(app, 4, 5));
        assertEquals(1, app.count("dau?date=2026-03-04&event=buy"));
        assertEquals(List.of("buy"), app.get("").path("events"));
        assertEquals("undone", app.get("imports/{id}", id).path("state"));
        ok(app.delete("imports/{id}", id));
    }

    @Test
    void undoReachesRowsThatHaveExpired() {
        TestClock.set("2026-03-10T12:00:00Z");
        ok(app.put("", "{\"keepDays\": 31}"));
        String id = ok(send(app, "user,time\nada,2025-03-04\n", "")).path("id");
        ageing.settle(app);
        app.record("ada", LocalDate.of(2026, 3, 9));
        var lifecycle = "lifecycle?from=2026-03-09&to=2026-03-09";
        assertEquals(0, ok(app.get(lifecycle)).<Integer>path("points[0].new"));

        ok(app.delete("imports/{id}", id));

        assertEquals(1, ok(app.get(lifecycle)).<Integer>path("points[0].new"));
    }

    @Test
    void fileWithNoUsersIsSkippedWithAWarning() {
        var answer = ok(send(app, "user,time\nNULL,2026-03-04\n", "")).jsonPath();

        assertEquals(List.of(0, 1), ImportsTest.fields(answer, "accepted", "skipped"));
        assertThat(answer.getString("warnings[0]"), containsString("no user in 'user'"));
    }

    @Test
    void undoneAppMayChangeItsZone() {
        String id = ok(send(app, FILE, "")).path("id");
        ok(app.delete("imports/{id}", id));

        ok(app.put("", "{\"timeZone\": \"Asia/Tokyo\"}"));
    }

    @Test
    @DisabledOnIntegrationTest
    void undoEndsAfterSevenDays() {
        String id = ok(send(app, FILE, "")).path("id");

        TestClock.advance(Duration.ofDays(7).minusHours(1));
        ok(app.delete("imports/{id}?dryRun=true", id));
        TestClock.advance(Duration.ofHours(2));

        assertProblem(app.delete("imports/{id}", id), 404, "7 days");
        assertEquals(List.of(), app.get("imports").path("imports"));
    }

    @Test
    void onlyItsOwnAppIsInexactWhileAnImportRuns() throws IOException {
        var other = TestApp.create();
        await().until(() -> exact(app));
        try (var upload = open()) {
            awaitProgress(app);

            assertFalse(exact(app));
            assertTrue(exact(other));

            upload.finish();
            assertEquals(200, upload.status());
        }
        assertTrue(exact(app));
    }

    @Test
    void cancelledImportStopsThoughItsSenderIsSilent() throws IOException {
        try (var upload = open()) {
            ok(app.delete("imports/{id}", awaitProgress(app)));

            assertEquals(409, upload.status());
        }
        assertEquals(List.of("undone"), app.get("imports").path("imports.state"));
        assertEquals(List.of(0), dau(app, 4));
    }

    @Test
    void importsWhoseSendersHaveGoneFreeTheirSlots() throws IOException {
        try (var one = open();
                var two = open()) {
            await().until(() -> states(app).equals(List.of("running", "running")));
        }

        await().until(() -> states(app).equals(List.of("failed", "failed")));
        assertEquals(List.of(0), dau(app, 4));
        ok(send(app, FILE, ""));
    }

    @Test
    void importIntoADeletedAppStopsAndLeavesNoKey() throws IOException {
        var keys = AppKeys.of(app);
        try (var upload = open()) {
            awaitProgress(app);

            assertEquals(204, app.delete("").statusCode());

            assertEquals(409, upload.status());
        }
        assertEquals(List.of(), keys.matching("imports*"));
    }

    /** Gives the id of the newest import, once it has read some rows. */
    static String awaitProgress(TestApp app) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> app.get("imports").jsonPath().getList("imports.rows", Long.class).stream()
                                .findFirst()
                                .orElse(0L)
                        > 0);
        return app.get("imports").path("imports[0].id");
    }

    static List<String> states(TestApp app) {
        return app.get("imports").path("imports.state");
    }

    static boolean exact(TestApp app) {
        return ok(app.get("dau?date=2026-03-04")).path("exact");
    }

    private OpenUpload open() throws IOException {
        return new OpenUpload(URI.create(RestAssured.baseURI + ":" + RestAssured.port), app).sendUsers(30_000);
    }
}
