package io.rollcall.feature.traits;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import io.rollcall.testing.Settled;
import io.rollcall.testing.TestApp;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("processes")
class TraitsOutageIT {
    @Test
    void traitThatAnSdkSentInAnOutageOutlivesItsInstance() {
        try (var redis = RedisServer.start("appendonly yes", "appendfsync always");
                var service = new Service().redis(redis).start()) {
            var app = TestApp.create(service, "{\"traitsFrom\": [\"plan\"]}");
            redis.kill();

            assertProblem(app.patch("users/bob/traits", "{\"plan\": \"free\"}"), 503);
            for (var plan : List.of("free", "pro")) {
                ok(app.post("segment/v1/batch", """
                        {"batch": [{"type": "identify", "userId": "ada", "traits": {"plan": "%s"}},
                          {"type": "track", "userId": "ada", "event": "view"}]}""".formatted(plan)));
            }
            service.kill();
            redis.restart();
            service.start();

            assertEquals(1, Settled.count(app, "dau"));
            assertEquals(1, app.count("dau?trait=plan:pro"));
            assertEquals(Map.of("plan", Map.of("pro", 1)), ok(app.get("traits")).path("traits"));
        }
    }

    @Test
    void instanceThatJoinedAndDiedInAnOutageIsWaitedForAndOverwritesNoNewerTrait() {
        try (var redis = RedisServer.start("appendonly yes", "appendfsync always");
                var steady = new Service().redis(redis);
                var brief = new Service().redis(redis)) {
            var peers = steady.address() + "," + brief.address();
            List.of(steady, brief)
                    .forEach(instance -> instance.env("ROLLCALL_PEERS", peers).launch());
            var app = TestApp.create(steady.awaitReady(), "{\"traitsFrom\": [\"plan\"]}");
            Settled.count(app.on(brief.awaitReady()), "dau");
            brief.stop();
            await().until(() -> instances(steady) == 1);
            redis.kill();

            brief.start();
            ok(app.on(brief).post("segment/v1/batch", """
                    {"batch": [{"type": "identify", "userId": "ada", "traits": {"plan": "free"}},
                      {"type": "identify", "userId": "bob", "traits": {"plan": "free"}}]}"""));
            await().until(() ->
                    Files.readString(steady.dataDir().resolve("roster-1.json")).contains("\"drained\":false"));
            brief.kill();
            redis.restart();

            await().until(() ->
                    app.patch("users/ada/traits", "{\"plan\": \"pro\"}").statusCode() == 200);
            await().during(Duration.ofSeconds(2)).until(() -> instances(steady) == 2);
            assertEquals(false, ok(app.get("dau")).path("exact"));
            assertProblem(steady.request().get("/api/active/count?startDate=today&endDate=today"), 503, "not be exact");
            assertProblem(app.request().body("user,plan\n1,pro\n2,pro\n").post("traits"), 503, "older traits");

            brief.start();
            Settled.count(app, "dau");
            assertEquals(
                    Map.of("plan", Map.of("pro", 1, "free", 1)),
                    ok(app.get("traits")).path("traits"));
        }
    }

    private static int instances(Service asked) {
        return asked.request().get("/v1/instances").path("instances.size()");
    }
}
