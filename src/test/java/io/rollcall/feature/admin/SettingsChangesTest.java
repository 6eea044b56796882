package io.rollcall.feature.admin;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class SettingsChangesTest {
    @Test
    void loweringKeepDaysSaysWhatGoesAndADryRunKeepsIt() {
        var app = TestApp.create("{\"hotDays\": 999}");
        var today = TestClock.today();
        app.record("ada", today.minusDays(90));
        app.record("bob", today.minusDays(40));
        app.record("eve", today.minusDays(39));
        var going = Map.of(
                "from",
                today.minusDays(90).toString(),
                "to",
                today.minusDays(40).toString(),
                "days",
                2,
                "users",
                2,
                "dryRun",
                true);

        assertEquals(going, ok(app.put("?dryRun=true", "{\"keepDays\": 40}")).path("deletes"));
        assertEquals(
                going, ok(app.put("?dryRun=true", "{\"keepEventDays\": 40}")).path("deletesEvents"));
        assertNull(ok(app.put("?dryRun=true", "{\"keepDays\": 91}")).path("deletes"));
        assertNull(ok(app.get("")).path("keepDays"));
        assertEquals(1, app.count("dau?date=-90d"));

        assertEquals(2, ok(app.put("", "{\"keepDays\": 40}")).<Integer>path("deletes.days"));
        assertNull(ok(app.put("", "{\"keepDays\": 40}")).path("deletes"));
    }

    @Test
    void changeThatRequiresTheAppDoesNotBringADeletedOneBack() {
        var app = TestApp.create();
        ok(app.request().header("If-Match", "*").body("{\"makeUpDays\": 3}").put());
        app.delete("");

        assertProblem(
                app.request()
                        .header("If-Match", "*")
                        .body("{\"makeUpDays\": 3}")
                        .put(),
                412,
                "no app");
        ok(app.put("?dryRun=true", "{}"));
        assertProblem(app.get(""), 404);
    }
}
