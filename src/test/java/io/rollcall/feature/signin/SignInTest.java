package io.rollcall.feature.signin;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.DisabledOnIntegrationTest;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.RestAssured;
import io.restassured.path.json.JsonPath;
import io.restassured.response.Response;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import io.rollcall.testing.TestRedis;
import java.net.URI;
import java.time.Duration;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class SignInTest {
    @ParameterizedTest
    @ValueSource(strings = {"42", "ada"})
    void onlyTheDaysFirstCallIsFirst(String user) {
        var app = TestApp.create();
        var today = TestClock.today().toString();

        assertEquals(
                Map.of(
                        "date",
                        today,
                        "first",
                        true,
                        "previousStreak",
                        0,
                        "streak",
                        1,
                        "longestStreak",
                        1,
                        "totalDays",
                        1),
                signIn(app, user).getMap(""));
        assertEquals(
                Map.of(
                        "date",
                        today,
                        "first",
                        false,
                        "previousStreak",
                        1,
                        "streak",
                        1,
                        "longestStreak",
                        1,
                        "totalDays",
                        1),
                signIn(app, user).getMap(""));
        assertEquals(List.of(today), calendar(app, user).getList("days"));
    }

    @Test
    void signInIsAlsoAnEvent() {
        var app = TestApp.create();
        assertEquals(0, app.count("sign-ins"));
        app.record("bob", TestClock.today());
        assertEquals(1, app.count("wau"));

        signIn(app, "42");
        signIn(app, "ada");

        assertEquals(2, app.count("sign-ins"));
        assertEquals(0, app.count("sign-ins?date=" + TestClock.today().minusDays(1)));
        assertEquals(2, app.count("dau?event=sign-in"));
        assertEquals(3, app.count("wau"));
        app.put("audiences/staff", "{\"users\": [\"ada\"]}");
        assertEquals(1, app.count("sign-ins?exclude=staff"));
    }

    @Test
    void keepDaysTakesADaysCountAndLeavesTheCalendar() {
        var app = TestApp.create("{\"keepDays\": 31}");
        ok(app.post("sign-in-imports", "[{\"user\": 7, \"days\": [\"2020-03-04\"]}]"));

        assertProblem(app.get("sign-ins?date=2020-03-04"), 410, "keepDays");
        assertEquals(1, calendar(app, "7").getInt("totalDays"));
    }

    @Test
    void burstHasOneFirstForEachUser() {
        var app = TestApp.create();
        var route = "http://127.0.0.1:%d/v1/apps/%s/sign-ins/".formatted(RestAssured.port, app.name());

        long firsts = Race.firsts(500, n -> URI.create(route + (n % 2 == 0 ? "" : "user-") + n % 250));

        assertEquals(250, firsts);
        assertEquals(250, app.count("sign-ins"));
    }

    @Test
    void strangerHasAnEmptyCalendarAndCostsNothing() {
        var app = TestApp.create();

        assertEquals(
                Map.of("days", List.of(), "madeUp", List.of(), "streak", 0, "longestStreak", 0, "totalDays", 0),
                calendar(app, "nobody").getMap(""));
        assertEquals(List.of(), AppKeys.of(app).matching("*"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-01-30 2026-01-31 2026-02-01",
                "2024-12-30 2024-12-31 2025-01-01",
                "2026-03-28 2026-03-29 2026-03-30"
            })
    @DisabledOnIntegrationTest("moves the clock")
    void streakCrossesMonthEndsYearEndsAndClockChanges(String days) {
        var app = TestApp.create("{\"timeZone\": \"Europe/Amsterdam\"}");
        int streak = 0;
        for (var day : days.split(" ")) {
            TestClock.set(day + "T10:00:00Z");
            assertEquals(++streak, signIn(app, "7?time=" + day + "T12:00").getInt("streak"));
        }
    }

    @Test
    @DisabledOnIntegrationTest("moves the clock")
    void makeUpJoinsAStreakThatLivesUntilAWholeDayIsMissed() {
        var app = TestApp.create("{\"timeZone\": \"Asia/Tokyo\", \"makeUpDays\": 1}");
        for (int day : List.of(1, 2, 4)) {
            TestClock.set("2026-06-0" + day + "T03:00:00Z");
            signIn(app, "7");
        }

        assertEquals(4, signIn(app, "7?time=2026-06-03").getInt("streak"));

        TestClock.set("2026-06-04T23:00:00Z");
        assertEquals(4, calendar(app, "7").getInt("streak"));
        TestClock.set("2026-06-05T15:00:00Z");
        assertEquals(0, calendar(app, "7").getInt("streak"));
        assertEquals(4, calendar(app, "7").getInt("longestStreak"));
    }

    @Test
    @DisabledOnIntegrationTest("moves the clock")
    void dayIsTheUsersOwnAndTheEventIsTheApps() {
        var app = TestApp.create();
        TestClock.set("2026-06-30T20:00:00Z");

        assertEquals("2026-07-01", signIn(app, "7?timeZone=Asia/Tokyo").getString("date"));

        assertEquals(
                List.of("2026-07-01"), calendar(app, "7?timeZone=Asia/Tokyo").getList("days"));
        var unencoded = app.request().urlEncodingEnabled(false).get("sign-ins/7?timeZone=+09:00");
        assertEquals(List.of("2026-07-01"), ok(unencoded).jsonPath().getList("days"));
        assertEquals(1, app.count("sign-ins?date=2026-06-30"));
    }

    @Test
    @DisabledOnIntegrationTest("moves the clock")
    void dayStartsWhenTheAppSaysSo() {
        var app = TestApp.create("{\"dayStart\": \"04:00\"}");
        TestClock.set("2026-06-02T03:00:00Z");

        assertEquals("2026-06-01", signIn(app, "7").getString("date"));
    }

    @Test
    void repeatGetsTheFirstAnswer() {
        var app = TestApp.create("{\"makeUpDays\": 1}");
        var first = ok(keyed(app, "ada", "k1")).asString();
        signIn(app, "ada?time=" + TestClock.today().minusDays(1));

        assertEquals(first, ok(keyed(app, "ada", "k1")).asString());
        assertFalse(ok(keyed(app, "ada", "k2")).jsonPath().getBoolean("first"));
        assertTrue(ok(keyed(app, "bob", "k1")).jsonPath().getBoolean("first"));
        assertProblem(keyed(app, "ada?timeZone=Asia/Tokyo", "k1"), 409, "Idempotency-Key");
        var kept = AppKeys.of(app).matching("once:*");
        assertEquals(3, kept.size());
        kept.forEach(key -> assertTrue(TestRedis.holderOf(key).number("TTL", key) > 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"7", "7?time=2026-06-01T23:59:00Z"})
    @DisabledOnIntegrationTest("moves the clock")
    void repeatAfterMidnightSignsForNoOtherDay(String request) {
        var app = TestApp.create();
        TestClock.set("2026-06-01T23:59:00Z");
        var first = ok(keyed(app, request, "k")).asString();
        TestClock.set("2026-06-02T00:01:00Z");

        assertEquals(first, ok(keyed(app, request, "k")).asString());
        assertEquals(1, calendar(app, "7").getInt("totalDays"));
        assertProblem(keyed(app, "7?time=2026-06-01", "other"), 400, "makeUpDays");
    }

    @ParameterizedTest
    @CsvSource({"thatDay, 1, 0", "today, 0, 1"})
    void makeUpFillsTheCalendarAndIsActivityWhenTheAppSays(String setting, int activeThen, int activeToday) {
        var app = TestApp.create("{\"makeUpDays\": 2, \"makeUpActivity\": \"%s\"}".formatted(setting));
        LocalDate missed = TestClock.today().minusDays(1);

        assertEquals(missed.toString(), signIn(app, "7?time=" + missed).getString("date"));

        assertEquals(
                List.of(missed.toString()),
                calendar(app, "7?month=" + YearMonth.from(missed)).getList("days"));
        assertEquals(activeThen, app.count("dau?date=" + missed));
        assertEquals(activeToday, app.count("dau"));
    }

    @Test
    void blacklistedUserIsRefusedUnlessTheAppAllowsThem() {
        var app = TestApp.create("{\"refuseBlacklisted\": false}");
        ok(app.post("blacklist", "[{\"user\": \"ada\"}, {\"user\": \"bob\"}, {\"user\": 7}]"));
        var earlier = ok(keyed(app, "ada", "k1")).asString();
        ok(app.put("", "{\"refuseBlacklisted\": true}"));
        ok(app.post("whitelist", "{\"user\": 7}"));

        assertProblem(app.post("sign-ins/bob"), 403, "'bob'", "blacklist");
        assertProblem(keyed(app, "ada", "k2"), 403, "refuseBlacklisted");
        assertEquals(earlier, ok(keyed(app, "ada", "k1")).asString());
        assertEquals(0, calendar(app, "bob").getInt("totalDays"));
        signIn(app, "7");
        signIn(app, "cy");
        assertEquals(3, app.count("dau"));
    }

    @Test
    void makeUpThatJoinsTwoRunsTellsTheStreakBeforeIt() {
        var app = TestApp.create("{\"makeUpDays\": 5}");
        List.of("-3d", "-2d", "today").forEach(date -> signIn(app, "ada?date=" + date));

        var joined = signIn(app, "ada?date=yesterday");

        assertEquals(List.of(1, 4), List.of(joined.get("previousStreak"), joined.get("streak")));
        assertEquals(List.of(0L, 1L), List.of(app.count("dau?date=yesterday"), app.count("dau")));
        var today = TestClock.today();
        var range = calendar(app, "ada?from=-2d");
        assertEquals(3, range.getList("days").size());
        assertEquals(List.of(today.minusDays(2).toString(), today.minusDays(1).toString()), range.getList("madeUp"));
    }

    @Test
    void quotaCountsOnlyMakeUpsThatAddADayAndThatStillStand() {
        var app = TestApp.create("{\"makeUpDays\": 9, \"makeUpsPerMonth\": 2}");

        var left = Stream.of("today", "-1d", "-1d", "-2d", "-2d")
                .map(date -> signIn(app, "7?date=" + date).getInt("makeUpsLeft"))
                .toList();

        assertEquals(List.of(2, 1, 1, 0, 0), left);
        assertProblem(keyed(app, "7?date=-3d", "k"), 409, "makeUpsPerMonth is 2");
        assertEquals(3, calendar(app, "7").getInt("totalDays"));
        assertEquals(1, signIn(app, "8?date=-3d").getInt("makeUpsLeft"));
        ok(app.delete("sign-ins/7?date=-1d"));
        assertEquals(1, calendar(app, "7").getInt("makeUpsLeft"));
        assertEquals(0, ok(keyed(app, "7?date=-3d", "k")).jsonPath().getInt("makeUpsLeft"));
        app.delete("users/7");
        assertEquals(2, calendar(app, "7").getInt("makeUpsLeft"));
    }

    @Test
    @DisabledOnIntegrationTest
    void quotaStartsAfreshEachMonth() {
        TestClock.set("2026-05-31T12:00:00Z");
        var app = TestApp.create("{\"makeUpDays\": 9, \"makeUpsPerMonth\": 1}");
        var first = ok(keyed(app, "7?date=yesterday", "k")).asString();

        TestClock.set("2026-06-01T12:00:00Z");

        assertEquals(first, ok(keyed(app, "7?date=yesterday", "k")).asString());
        assertEquals(0, signIn(app, "7?date=2026-05-29").getInt("makeUpsLeft"));
    }

    @Test
    void bannedUserLeavesTheLeaderboardAtOnce() {
        var app = TestApp.create("{\"makeUpDays\": 1}");
        List.of("ada", "ada?date=-1d", "7").forEach(user -> signIn(app, user));
        assertEquals(List.of("ada", "7"), ok(app.get("leaderboard")).path("leaders.user"));

        ok(app.post("blacklist", "{\"user\": \"ada\"}"));

        var board = ok(app.get("leaderboard?user=ada")).jsonPath();
        assertEquals(List.of(Map.of("user", "7", "value", 1, "rank", 1)), board.getList("leaders"));
        assertNull(board.get("own"));
    }

    @Test
    void dayThatIsTakenBackCanBeSignedAgainAndKeepsItsEvent() {
        var app = TestApp.create();
        String today = "?date=" + TestClock.today();
        assertFalse(ok(app.delete("sign-ins/ada" + today)).jsonPath().getBoolean("removed"));
        assertFalse(ok(app.delete("sign-ins/7" + today)).jsonPath().getBoolean("removed"));
        assertEquals(List.of(), AppKeys.of(app).matching("*"));
        signIn(app, "ada");
        assertProblem(app.delete("sign-ins/ada"), 400, "date");

        assertEquals(
                Map.of("removed", true, "streak", 0, "longestStreak", 0, "totalDays", 0),
                ok(app.delete("sign-ins/ada" + today)).jsonPath().getMap(""));

        assertEquals(1, app.count("dau"));
        assertTrue(signIn(app, "ada").getBoolean("first"));
    }

    @Test
    void dayToTakeBackIsFoundInTheUsersZone() {
        var app = TestApp.create();
        // At any hour, one of these has another date than UTC.
        for (String zone : List.of("Pacific/Kiritimati", "Pacific/Pago_Pago")) {
            for (String date : List.of("today", "-0d", TestClock.now().toString())) {
                signIn(app, "ada?timeZone=" + zone);

                Response answer = ok(app.delete("sign-ins/ada?timeZone=" + zone + "&date=" + date));

                assertTrue(answer.jsonPath().getBoolean("removed"), zone + " " + date);
            }
        }
    }

    @Test
    @DisabledOnIntegrationTest
    void erasedUserLeavesABoardThatIsKept() {
        var app = TestApp.create();
        List.of("6", "7").forEach(user -> signIn(app, user));
        assertEquals(List.of("6", "7"), ok(app.get("leaderboard")).path("leaders.user"));

        // So that the board does not grow old meanwhile.
        TestClock.advance(Duration.ofSeconds(-10));
        assertEquals(204, app.delete("users/7").statusCode());

        assertEquals(List.of("6"), ok(app.get("leaderboard")).path("leaders.user"));
    }

    @Test
    void badInputChangesNothing() {
        var app = TestApp.create("{\"makeUpDays\": 2}");
        LocalDate today = TestClock.today();

        assertProblem(app.post("sign-ins/7?time=" + today.plusDays(1)), 400, "future");
        assertProblem(app.post("sign-ins/7?time=" + today.minusDays(3)), 400, "makeUpDays is 2");
        assertProblem(app.post("sign-ins/7?time=99999999999999"), 400, "future");
        assertProblem(app.post("sign-ins/7?time=noon"), 400, "'noon'");
        assertProblem(app.post("sign-ins/7?timeZone=Mars"), 400, "'Mars'");
        assertProblem(app.post("sign-ins/7?date=today&time=" + today), 400, "one of them");
        assertProblem(app.get("sign-ins/7?month=2026-01&from=today"), 400, "either");
        assertProblem(app.post("sign-ins/" + "x".repeat(257)), 400, "too long");
        assertProblem(keyed(app, "7", "k".repeat(257)), 400, "Idempotency-Key");
        assertProblem(app.get("sign-ins/7?month=2026-13"), 400, "'2026-13'");
        assertProblem(app.get("sign-ins?date=soon"), 400, "'soon'");
        assertProblem(TestApp.unused().post("sign-ins/7"), 404, "no app");
        assertEquals(List.of(), AppKeys.of(app).matching("*"));
    }

    @Test
    void erasedUserStartsAfreshAndNeighboursKeepTheirDays() {
        var app = TestApp.create();
        List.of("6", "7", "8").forEach(user -> signIn(app, user));

        assertEquals(2, app.delete("users/7").statusCode() / 100);

        assertEquals(0, calendar(app, "7").getInt("totalDays"));
        assertEquals(1, calendar(app, "6").getInt("totalDays"));
        assertEquals(1, calendar(app, "8").getInt("totalDays"));
        assertTrue(signIn(app, "7").getBoolean("first"));
    }

    static JsonPath signIn(TestApp app, String userAndQuery) {
        return ok(app.post("sign-ins/" + userAndQuery)).jsonPath();
    }

    static JsonPath calendar(TestApp app, String userAndQuery) {
        return ok(app.get("sign-ins/" + userAndQuery)).jsonPath();
    }

    private static Response keyed(TestApp app, String userAndQuery, String key) {
        return app.request().noContentType().header("Idempotency-Key", key).post("sign-ins/" + userAndQuery);
    }
}
