package io.rollcall.feature.admin;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import io.rollcall.testing.Showcase;
import io.rollcall.testing.TestApp;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("processes")
class LimitedRedisIT {
    @Test
    void appIsDescribedWithNoMemoryCommandAndAUserIsErasedAtMaxmemory() {
        try (var redis = RedisServer.start("rename-command MEMORY \"\"");
                var service = new Service().redis(redis).start()) {
            var shop = Showcase.of(TestApp.unused(), service).fill();
            var app = shop.app();
            int users = ok(app.get("")).path("users");
            assertEquals(Map.of(), ok(app.get("")).path("bytes"));
            shop.involve("ada");
            shop.arrive("ada");

            redis.call("CONFIG", "SET", "maxmemory", "1");
            var erased = app.delete("users/ada");
            redis.call("CONFIG", "SET", "maxmemory", "0");

            assertEquals(200, erased.statusCode(), erased::asString);
            assertEquals(users, ok(app.get("")).<Integer>path("users"));
        }
    }
}
