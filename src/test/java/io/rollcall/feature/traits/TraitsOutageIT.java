package io.rollcall.feature.traits;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import io.rollcall.testing.Settled;
import io.rollcall.testing.TestApp;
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
}
