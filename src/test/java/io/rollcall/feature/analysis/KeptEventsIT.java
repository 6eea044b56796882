package io.rollcall.feature.analysis;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.Machine;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("processes")
class KeptEventsIT {
    @Test
    void answersEqualThePlainOnesAfterAnOutageAndAKill() {
        var random = new Random(3);
        var log = new EventLog(random, 300);
        try (var redis = RedisServer.start();
                var service = new Service().redis(redis).start()) {
            var app = TestApp.create(service, EventLog.SETTINGS);
            ok(log.send(app, day -> day.getDayOfMonth() % 3 == 0));
            redis.call("SAVE");
            ok(log.send(app, day -> day.getDayOfMonth() % 3 == 1));

            redis.kill();
            assertEquals(202, log.send(app, day -> day.getDayOfMonth() % 3 > 0).statusCode());
            assertProblem(app.get("totals?from=2025-11-01"), 503);
            assertProblem(app.post("funnel", "{\"steps\": [{}], \"from\": \"2025-11-01\"}"), 503);
            assertProblem(app.get("users/0/events"), 503);
            service.kill();
            redis.restart();
            service.start();
            Machine.await("the replay", () -> service.metric("rollcall_exact") == 1);

            var examiner = new EventExaminer(QuickClient.of(app, service), log, random);
            for (int round = 0; round < 20; round++) {
                examiner.totals();
                examiner.funnel();
                examiner.userEvents();
            }
        }
    }
}
