package io.rollcall.feature.signin;

import static io.rollcall.feature.signin.SignInTest.calendar;
import static io.rollcall.feature.signin.SignInTest.signIn;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.both;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.lessThan;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class SignInStorageTest {
    @Test
    void importAddsDaysAndCanRunAgain() {
        var app = TestApp.create();
        signIn(app, "7");
        var yesterday = TestClock.today().minusDays(1);
        var body = """
                [{"user": 7, "days": ["%s", "2020-12-31"]},
                 {"user": "ada", "days": ["2021-01-01", "2020-12-30"]},
                 {"user": "ada", "days": ["2020-12-31"]}]""".formatted(yesterday);

        for (int run = 0; run < 2; run++) {
            assertEquals(
                    Map.of("users", 3, "days", 5),
                    ok(app.post("sign-in-imports", body)).jsonPath().getMap(""));

            assertEquals(2, calendar(app, "7").getInt("streak"));
            assertEquals(
                    Map.of(
                            "madeUp",
                            List.of(),
                            "days",
                            List.of("2020-12-30", "2020-12-31"),
                            "streak",
                            0,
                            "longestStreak",
                            3,
                            "totalDays",
                            3),
                    calendar(app, "ada?month=2020-12").getMap(""));
            assertEquals(2, app.count("sign-ins?date=2020-12-31"));
            assertEquals(2, app.count("dau?date=2020-12-31"));
        }
    }

    @Test
    void importReadsTimesAndWhatPeopleAddToJson() {
        var app = TestApp.create("{\"timeZone\": \"Asia/Tokyo\"}");

        ok(app.post("sign-in-imports", """
                ```json
                // From the old game
                [{"user": 1, "days": ["2020-04-03 00:00:00", "2020-04-04T20:00:00Z",],},]
                ```
                """));

        assertEquals(
                List.of("2020-04-03", "2020-04-05"),
                ok(app.get("sign-ins/1?month=2020-04")).path("days"));
    }

    @Test
    void importReadsDatesAsAFileMaySpellThem() {
        var app = TestApp.create();

        ok(app.post("sign-in-imports", """
                [{"user": 1, "days": ["03/04/2020", "2020/4/4", "20200405", " 6 Apr 2020 ", "April 7, 2020"]},
                 {"user": 2, "days": ["13/04/2020"]}]"""));

        assertEquals(
                List.of("2020-04-03", "2020-04-04", "2020-04-05", "2020-04-06", "2020-04-07"),
                ok(app.get("sign-ins/1?month=2020-04")).path("days"));
    }

    @Test
    void importGuessesNoOrderOfDayAndMonth() {
        var app = TestApp.create();
        var body = "[{\"user\": 1, \"days\": [\"03/04/2020\"%s]}]";

        for (var others : List.of("", ", \"13/04/2020\", \"04/14/2020\"")) {
            assertProblem(app.post("sign-in-imports", body.formatted(others)), 400, "03/04/2020", "month first");
        }
        assertProblem(app.post("sign-in-imports", body.formatted(", null")), 400);
    }

    @Test
    void importWithOneBadEntryWritesNothing() {
        var app = TestApp.create();
        var after = "[{\"user\": 1, \"days\": [\"2020-01-01\"]}, %s]";

        assertProblem(app.post("sign-in-imports", after.formatted("{\"user\": 2}")), 400, "entry 2", "days");
        assertProblem(app.post("sign-in-imports", after.formatted("{\"days\": []}")), 400, "entry 2", "user");
        assertProblem(app.post("sign-in-imports", after.formatted("null")), 400);
        for (var day : List.of("2020-02-30", "9000-01-01")) {
            var entry = "{\"user\": 2, \"days\": [\"%s\"]}".formatted(day);
            assertProblem(app.post("sign-in-imports", after.formatted(entry)), 400, "entry 2", day);
        }
        assertEquals(List.of(), AppKeys.of(app).matching("*"));
    }

    /** A page has its whole year's size from the first day on, and each further day costs what this one does. */
    @Test
    void yearOfDailySignInsCostsUnder170BytesAUser() {
        var app = TestApp.create();
        int users = 32_000;
        var body = IntStream.range(0, users)
                .mapToObj(user -> "{\"user\":" + user + ",\"days\":[\"2025-01-01\"]}")
                .collect(joining(",", "[", "]"));

        ok(app.post("sign-in-imports", body));

        var keys = AppKeys.of(app);
        long year = keys.bytes("*") + 364 * keys.bytes("day:*");
        assertThat(year / users, both(greaterThan(2 * 45L)).and(lessThan(170L)));
    }

    @Test
    void scatteredUserCostsAFewKilobytes() {
        var app = TestApp.create();

        signIn(app, "100000000");

        assertThat(AppKeys.of(app).bytes("*"), both(greaterThan(1000L)).and(lessThan(4096L)));
    }

    @Test
    void firstFormatIsStillRead() throws IOException {
        var app = TestApp.create();

        AppKeys.of(app).load("/golden/sign-ins-v1.redis");

        assertEquals(
                Map.of(
                        "days",
                        List.of("2024-02-29"),
                        "madeUp",
                        List.of(),
                        "streak",
                        0,
                        "longestStreak",
                        2,
                        "totalDays",
                        4),
                calendar(app, "42?month=2024-02").getMap(""));
        assertEquals(List.of("2024-12-31"), calendar(app, "42?month=2024-12").getList("days"));
        assertEquals(
                List.of("42"), ok(app.get("leaderboard?by=totalDays&limit=1")).path("leaders.user"));
    }
}
