package io.rollcall.feature.reports;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.testing.TestApp;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ReportsTest {
    @Test
    void reportComesBackAsItWasSavedUntilItIsDeleted() {
        var app = TestApp.create();

        assertEquals(
                201,
                app.put("reports/{name}", "{\"view\": \"funnel\"}", "Zoë: 1").statusCode());
        ok(app.put("reports/{name}", "{\"view\": \"retention\", \"query\": \"period=week\"}", "Zoë: 1"));
        app.put("reports/All", "{}");

        assertEquals(
                Map.of("name", "Zoë: 1", "view", "retention", "query", "period=week"),
                ok(app.get("reports/{name}", "Zoë: 1")).as(Map.class));
        assertEquals(List.of("All", "Zoë: 1"), ok(app.get("reports")).path("reports.name"));
        assertEquals(204, app.delete("reports/All").statusCode());
        assertProblem(app.get("reports/All"), 404, "no report");
        assertProblem(app.delete("reports/All"), 404, "no report");
    }

    @Test
    void reportIsASmallObject() {
        var app = TestApp.create();

        assertProblem(app.put("reports/list", "[1]"), 400);
        assertProblem(app.put("reports/long", Map.of("query", "x".repeat(20_000))), 400, "16384 bytes");
    }

    @Test
    void reportAboutAUserIsShownAndErasedWithThem() {
        var app = TestApp.create();
        app.put("reports/page", Map.of("view", "user", "query", "month=2026-03&user=ada%40example.com"));
        app.put("reports/member", Map.of("filters", Map.of("user", "ada@example.com")));
        app.put("reports/other", Map.of("query", "user=bob&event=ada%40example.com"));
        app.put("reports/odd", Map.of("query", "user=100%", "user", ""));

        assertEquals(
                List.of("member", "page"),
                ok(app.get("users/{user}", "ada@example.com")).path("reports"));
        assertEquals(204, app.delete("users/{user}", "ada@example.com").statusCode());

        assertEquals(List.of("odd", "other"), ok(app.get("reports")).path("reports.name"));
    }

    @Test
    void reportIsBackedUp() {
        var app = TestApp.create();
        app.put("reports/weekly", "{\"view\": \"retention\"}");
        var copy = TestApp.unused();

        ok(copy.request().body(ok(app.get("backup")).asByteArray()).put("backup"));

        assertEquals("retention", ok(copy.get("reports/weekly")).path("view"));
    }

    @Test
    void fullAppTakesNoNewReportButStillChangesItsOwn() {
        var app = TestApp.create();
        IntStream.range(0, 200).forEach(n -> app.put("reports/r" + n, "{}"));

        assertProblem(app.put("reports/more", "{}"), 409, "at most 200");
        ok(app.put("reports/r0", "{\"view\": \"funnel\"}"));
    }
}
