package io.rollcall.feature.backup;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.Showcase;
import io.rollcall.testing.TestApp;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class HomePartitionTest {
    private static final int HOME = 37;

    @Test
    void appGivesTheSameAnswersWhereverItsHomeIsAndKeepsItThroughABackup() {
        var atZero = Showcase.of(TestApp.unused()).fill();
        var elsewhere = Showcase.of(TestApp.unused(HOME)).fill();
        var copy = TestApp.unused(5);

        ok(BackupFile.restore(copy, BackupFile.of(elsewhere.app())));

        Showcase.assertSameAnswers(elsewhere.answers(), Showcase.of(copy).answers());
        for (var user : Showcase.USERS) {
            var question = List.of("GET users/" + Showcase.encode(user) + "/activity?from=2025-01-01&to=2025-06-30");
            assertEquals(atZero.answers(question), Showcase.of(copy).answers(question));
        }
        assertEquals(members(atZero.app()), members(copy));
    }

    @Test
    void smallAppKeepsItsUsersInThePartitionOfItsName() {
        var app = TestApp.unused(HOME);
        assertEquals(201, app.put("", "{}").statusCode());

        ok(app.post("events", "[{\"user\": 7}, {\"user\": \"ada\"}]"));
        ok(app.post("sign-ins/ada"));
        ok(app.post("sign-ins/bob"));

        assertEquals(3, app.count("dau"));
        for (var kind : List.of("day:*", "home:*", "sign-ins:*")) {
            var partitions = AppKeys.of(app).matching(kind).stream().map(Partitions::ofKey);
            assertEquals(List.of(HOME), partitions.distinct().toList(), kind);
        }
    }

    private static List<String> members(TestApp app) {
        return ok(app.post("query/members", "{\"active\": {\"from\": \"2025-01-01\"}}"))
                .path("users");
    }
}
