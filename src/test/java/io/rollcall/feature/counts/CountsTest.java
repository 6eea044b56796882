package io.rollcall.feature.counts;

import static io.restassured.RestAssured.given;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.DisabledOnIntegrationTest;
import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class CountsTest {
    private static final LocalDate DAY = LocalDate.of(2026, 3, 4);

    @Test
    void countSaysWhatItCounted() {
        var app = TestApp.create("{\"timeZone\": \"Europe/Paris\"}");
        app.record("ada", DAY);

        assertEquals(
                Map.of(
                        "count",
                        1,
                        "from",
                        "2026-02-26",
                        "to",
                        "2026-03-04",
                        "timeZone",
                        "Europe/Paris",
                        "partial",
                        false,
                        "exact",
                        true),
                ok(app.get("wau?date=2026-03-04")).as(Map.class));
        assertTrue(ok(app.get("wau?date=2026-03-05")).jsonPath().getBoolean("partial"));
    }

    @Test
    void valueThatIsSpelledNoneTakesInTheUntaggedOnlyIfAsked() {
        var app = TestApp.create();
        ok(app.post("events", """
                {"user": 1, "tags": {"medium": "(none)", "os": "ios"}}
                {"user": 2, "tags": {"medium": "mail"}}
                {"user": 3, "tags": {"os": "ios"}}
                """));

        assertEquals(
                Map.of("(none)", 1, "mail", 1), ok(app.get("wau?by=medium")).path("by"));
        assertEquals(
                Map.of("(none)", 2, "mail", 1),
                ok(app.get("wau?by=medium&untagged=true")).path("by"));
        assertEquals(
                Map.of("(none)", Map.of("ios", 1)),
                ok(app.get("wau?by=medium,os")).path("by"));
    }

    @Test
    void calendarWeekSpansTheNewYear() {
        var app = TestApp.create();
        app.record("ada", LocalDate.of(2025, 12, 29));
        app.record("bob", LocalDate.of(2026, 1, 1));

        var series = ok(app.get("series?metric=wau&window=calendar&from=2025-12-30&to=2026-01-02"))
                .jsonPath();

        assertEquals(List.of(2), series.getList("points.count"));
        assertEquals(List.of("2025-12-29"), series.getList("points.from"));
        assertEquals(2, app.count("wau?date=2026-01-04&window=calendar"));
    }

    @Test
    void rollingSeriesLooksBackBeforeItsStart() {
        var app = TestApp.create();
        app.record("ada", LocalDate.of(2026, 1, 30));

        var series =
                ok(app.get("series?metric=wau&from=2026-02-01&to=2026-02-07")).jsonPath();

        assertEquals(List.of(1, 1, 1, 1, 1, 0, 0), series.getList("points.count"));
    }

    @Test
    @DisabledOnIntegrationTest("moves the clock")
    void openWeekIsPartial() {
        TestClock.set("2026-03-09T12:00:00Z");
        var app = TestApp.create();
        IntStream.range(0, 7)
                .forEach(n -> app.record("user-" + n, TestClock.today().minusDays(n)));

        var calendar = ok(app.get("wau?window=calendar")).jsonPath();

        assertEquals(7, app.count("wau"));
        assertEquals(1, calendar.getInt("count"));
        assertTrue(calendar.getBoolean("partial"));
    }

    @Test
    void daysAndWeeksStartWhereTheAppSays() {
        var app = TestApp.create("{\"dayStart\": \"04:00\", \"weekStart\": \"sunday\"}");
        ok(app.post("events", Map.of("user", "owl", "time", "2026-03-08T03:59:00Z")));
        ok(app.post("events", Map.of("user", "lark", "time", "2026-03-08T04:00:00Z")));

        assertEquals(1, app.count("dau?date=2026-03-07"));
        assertEquals(1, app.count("wau?date=2026-03-14&window=calendar"));
    }

    @Test
    void activeOnSomeOrAllDays() {
        var app = TestApp.create();
        IntStream.range(0, 3).forEach(n -> app.record("192329230202", DAY.plusDays(n)));
        IntStream.range(0, 2).forEach(n -> app.record("7", DAY.plusDays(n)));
        app.record("ada", DAY);
        var range = "?from=2026-03-04&to=2026-03-06";

        assertEquals(3, app.count("active" + range));
        assertEquals(2, app.count("active" + range + "&minDays=2"));
        assertEquals(1, app.count("active" + range + "&minDays=all"));
        assertTrue(ok(app.get("users/192329230202/activity" + range)).jsonPath().getBoolean("everyDay"));
        assertEquals(
                List.of("2026-03-04", "2026-03-05"),
                ok(app.get("users/7/activity" + range)).path("days"));
        assertEquals(List.of(), ok(app.get("users/nobody/activity" + range)).path("days"));
    }

    @Test
    void countsAreNarrowedByEventTagAndFlagAndSplitByTag() {
        var app = TestApp.create();
        ok(app.post("events", """
                {"user": 1, "time": "2026-03-04", "event": "buy: a,b=c", "tags": {"os": "ios"}}
                {"user": 1, "time": "2026-03-04", "tags": {"os": "=web"}}
                {"user": 2, "time": "2026-03-04", "tags": {"os": "ios"}}
                {"user": 3, "time": "2026-03-04"}
                """));
        ok(app.put("flags/member/users/2"));

        assertEquals(1, app.count("dau?date=2026-03-04&event={event}", "buy: a,b=c"));
        assertEquals(2, app.count("dau?date=2026-03-04&tag=os:ios"));
        assertEquals(1, app.count("mau?date=2026-03-04&flag=member"));
        assertEquals(
                Map.of("ios", 2, "=web", 1, "(none)", 1),
                ok(app.get("dau?date=2026-03-04&by=os&untagged=true")).path("by"));
        assertEquals(
                Map.of("ios", 2, "=web", 1),
                ok(app.get("dau?date=2026-03-04&by=os")).path("by"));
        assertEquals(
                "from,to,count,partial,exact,'=web,ios\r\n2026-03-04,2026-03-04,3,false,true,1,2\r\n",
                ok(app.request().accept("text/csv").get("series?from=2026-03-04&to=2026-03-04&by=os"))
                        .asString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    dau?date=04-03-2026                     | 400 | is not a date
                    dau?day=2026-03-04                      | 400 | day
                    wau?window=iso                          | 400 | rolling, calendar
                    active?to=2026-03-04                    | 400 | from is missing
                    active?from=2026-03-05&to=2026-03-04    | 400 | swap them
                    active?from=1900-01-01&to=9900-01-01    | 400 | at most 20000
                    active?from=2026-03-04&minDays=0        | 400 | minDays
                    series?metric=hau&from=2026-03-04       | 400 | dau, wau, mau
                    dau?tag=ios                             | 400 | platform:ios
                    dau?by=a,b,c                            | 400 | two different ones
                    mau?event=typo                          | 404 | no event 'typo'
                    dau?tag=os:typo                         | 404 | no tag 'os:typo'
                    dau?by=typo                             | 404 | no tag named 'typo'
                    dau?flag=typo                           | 404 | typo
                    """)
    void badQuestionNamesItsCause(String question, int status, String cause) {
        var app = TestApp.create();
        app.record("ada", DAY);

        assertProblem(app.get(question), status, cause);
    }

    @Test
    void springRoutesKeepTheirBareAnswers() {
        for (var visit : List.of("1&date=2001-02-03", "1&date=2001-02-04", "2&date=2001-02-04")) {
            assertEquals(
                    "", ok(given().post("/api/active/record?userId=" + visit)).asString());
        }
        var range = "startDate=2001-02-03&endDate=2001-02-04";

        assertEquals("1", ok(given().get("/api/active/count?" + range)).asString());
        assertEquals(
                "true", ok(given().get("/api/active/check?userId=1&" + range)).asString());
        assertEquals(
                "false", ok(given().get("/api/active/check?userId=2&" + range)).asString());
        assertProblem(given().post("/api/active/record"), 400, "userId");
    }
}
