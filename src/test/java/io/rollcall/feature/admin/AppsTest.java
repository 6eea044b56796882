package io.rollcall.feature.admin;

import static io.restassured.RestAssured.given;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.hasItems;
import static org.hamcrest.Matchers.lessThan;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.quarkus.test.junit.QuarkusTest;
import io.restassured.path.json.JsonPath;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.TestApp;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class AppsTest {
    private static final LocalDate DAY = LocalDate.of(2026, 3, 4);

    @Test
    void newAppHasTheDefaults() {
        var app = TestApp.unused();

        var created = app.put("");

        assertEquals(201, created.statusCode());
        assertEquals(
                JsonPath.from("""
                        {"name": "%s", "timeZone": "UTC", "weekStart": "MONDAY", "dayStart": "00:00",
                         "directIds": {"from": 0, "to": 134217727}, "hotDays": 62, "keepDays": null,
                         "makeUpDays": 0, "presenceSeconds": 300, "tagsFrom": {}, "countAnonymous": true,
                         "noUser": ["null", "NULL", "undefined", "None", "NaN", "nan", "NA", "N/A", "n/a", "<NA>", "\\\\N",
                                    "-", "(not set)", "[object Object]", "00000000-0000-0000-0000-000000000000",
                                    "anonymous", "guest", "none", "nil", "unknown", "$posthog_cookieless"],
                         "makeUpActivity": "today", "refuseBlacklisted": true, "makeUpsPerMonth": null,
                         "keepEvents": true, "keepEventDays": null, "amountFrom": null, "origins": [],
                         "traitsFrom": []}""".formatted(app.name())).getMap(""),
                created.jsonPath().getMap(""));
        assertThat(ok(given().get("/v1/apps")).jsonPath().getList("apps.name"), hasItems("default", app.name()));
    }

    @Test
    void fieldLeftOutStaysAsItIs() {
        var app = TestApp.create("{\"timeZone\": \"Asia/Tokyo\", \"keepDays\": 400}");

        var changed = ok(app.put("", "{\"makeUpDays\": 3}")).jsonPath();

        assertEquals("Asia/Tokyo", changed.getString("timeZone"));
        assertEquals(400, changed.getInt("keepDays"));
        assertNull(ok(app.put("", "{\"keepDays\": null}")).path("keepDays"));
    }

    @Test
    void laterSettingsSurviveAnotherChange() {
        var app = TestApp.create("""
                {"tagsFrom": {"os": "context.os.name"}, "countAnonymous": false, "noUser": [" guest ", 0],
                 "makeUpActivity": "thatDay", "refuseBlacklisted": false,
                 "origins": ["https://Shop.example:443/", "http://localhost:3000"]}""");

        var changed = ok(app.put("", "{\"hotDays\": 90}")).jsonPath();

        assertEquals(Map.of("os", "context.os.name"), changed.getMap("tagsFrom"));
        assertEquals(List.of("guest", "0"), changed.getList("noUser"));
        assertEquals(List.of("https://shop.example", "http://localhost:3000"), changed.getList("origins"));
        assertEquals("thatDay", changed.getString("makeUpActivity"));
        assertEquals(List.of(false, false), List.of(changed.get("countAnonymous"), changed.get("refuseBlacklisted")));
        assertEquals(List.of(), ok(app.put("", "{\"noUser\": []}")).path("noUser"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    {"timeZone": "Mars/Olympus"}            | Mars/Olympus
                    {"weekStart": "Caturday"}               | Caturday
                    {"dayStart": "25:00"}                   | 25:00
                    {"directIds": {"from": 9, "to": 1}}     | directIds
                    {"keepDays": 30}                        | 31
                    {"keepDays": "long"}                    | keepDays
                    {"hotDays": 0}                          | hotDays
                    {"timezone": "UTC"}                     | timezone
                    {"tagsFrom": {"a:b": "properties.a"}}   | colon
                    {"tagsFrom": {"os": "context..name"}}   | context..name
                    {"tagsFrom": {"os": null}}              | tagsFrom
                    {"noUser": "guest"}                     | noUser
                    {"makeUpActivity": "never"}             | thatDay
                    {"origins": ["shop.example"]}           | https://
                    {"origins": ["https://a.example/cart"]} | no path
                    {"amountFrom": 3}                       | amountFrom
                    {"keepEventDays": 0}                    | keepEventDays
                    {"makeUpsPerMonth": -1}                 | makeUpsPerMonth
                    """)
    void badSettingCreatesNothing(String settings, String cause) {
        var app = TestApp.unused();

        assertProblem(app.put("", settings), 400, cause);
        assertProblem(app.get(""), 404);
    }

    @Test
    void whatPlacesDataIsFixedOnceThereIsSome() {
        var app = TestApp.create();
        ok(app.put("", "{\"timeZone\": \"Asia/Tokyo\"}"));
        app.record("ada", DAY);

        assertProblem(app.put("", "{\"timeZone\": \"UTC\"}"), 409, "timeZone");
        assertProblem(app.put("", "{\"directIds\": {\"from\": 1}}"), 409, "directIds");
        ok(app.put("", "{\"timeZone\": \"Asia/Tokyo\", \"weekStart\": \"SUNDAY\"}"));
    }

    @Test
    void timeZoneCanBeCorrectedAfterAnUndo() {
        var app = TestApp.create();
        app.record("ada", DAY, "purchase");
        app.record("7", DAY);

        ok(app.delete("days?from=2026-03-04&to=2026-03-04"));

        ok(app.put("", "{\"timeZone\": \"Asia/Tokyo\"}"));
        assertProblem(app.put("", "{\"directIds\": {\"from\": 1}}"), 409, "directIds");
    }

    @Test
    void descriptionTellsWhatTheAppHolds() {
        var app = TestApp.create();
        app.record("ada", DAY, "purchase");
        ok(app.post("events", Map.of("user", 7, "time", "2026-03-09", "tags", Map.of("os", "ios"))));

        var described = ok(app.get("")).jsonPath();

        assertEquals(2, described.getInt("users"));
        assertEquals("2026-03-04", described.getString("firstDay"));
        assertEquals("2026-03-09", described.getString("lastDay"));
        assertEquals(List.of("purchase"), described.getList("events"));
        assertEquals(Map.of("os", List.of("ios")), described.getMap("tags"));
        assertEquals(AppKeys.of(app).bytes("day:*"), described.getLong("bytes.day"));
    }

    @ParameterizedTest
    @CsvSource({"{}", "'{\"directIds\": {\"to\": 999999999}}'"})
    void oneHighIdStaysSmall(String settings) {
        var app = TestApp.create(settings);
        app.record("739480532", DAY);

        assertEquals(1, app.count("dau?date=2026-03-04"));
        assertThat(AppKeys.of(app).bytes("*"), lessThan(4096L));
    }

    @Test
    void deletedAppLeavesNoKeyAndItsNameStartsAnew() {
        var app = TestApp.create();
        var keys = AppKeys.of(app);
        app.record("ada", DAY);

        assertEquals(204, app.delete("").statusCode());

        assertEquals(List.of(), keys.matching("*"));
        assertProblem(app.get("dau"), 404);
        assertEquals(201, app.put("").statusCode());
        assertEquals(0, app.count("dau?date=2026-03-04"));
    }

    @Test
    void undoOfDaysLeavesTheOthers() {
        var app = TestApp.create();
        app.record("ada", DAY);
        app.record("bob", DAY.plusDays(1), "wrong");
        var days = "days?from=2026-03-05&to=2026-03-31";

        var planned = ok(app.delete(days + "&dryRun=true")).jsonPath();
        assertEquals(List.of(1, 1), List.of(planned.get("days"), planned.get("users")));
        assertEquals(2, app.count("wau?date=2026-03-05"));

        ok(app.delete(days));
        assertEquals(1, app.count("wau?date=2026-03-05"));
        assertEquals(List.of(), ok(app.get("")).path("events"));
    }

    @Test
    void undoOfAnEventKeepsWhoDidSomethingElse() {
        var app = TestApp.create();
        app.record("1", DAY);
        app.record("2", DAY, "right");
        List.of("1", "2", "3", "4").forEach(user -> app.record(user, DAY, "wrong"));
        app.record("4", DAY);
        app.record("5", DAY.plusDays(1), "wrong");

        ok(app.delete("days?from=2026-03-01&to=2026-03-31&event=wrong"));

        assertEquals(3, app.count("dau?date=2026-03-04"));
        assertEquals("2026-03-04", ok(app.get("")).path("lastDay"));
        assertProblem(app.get("dau?event=wrong"), 404);
    }
}
