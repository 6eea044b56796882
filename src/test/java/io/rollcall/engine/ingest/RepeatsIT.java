package io.rollcall.engine.ingest;

import static io.rollcall.engine.ingest.Observed.awaitExact;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.Machine;
import io.rollcall.testing.RedisDeployment;
import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An instance drops an event that it has stored before. It must not when that has since gone from Redis. */
@Tag("processes")
class RepeatsIT {
    private static final LocalDate DAY = LocalDate.of(2026, 3, 4);

    @Test
    void repeatIsStoredAgainAfterADeletionElsewhereAndAfterAFailover() {
        try (var redis = RedisDeployment.sentinel();
                var one = new Service().redis(redis).launch();
                var other = new Service().redis(redis).launch()) {
            var app = TestApp.create(one.awaitReady());
            var there = app.on(other.awaitReady());
            app.record("ada", DAY, "buy");
            var master = redis.masters().get(0);
            String index = master.keys("*:index:*").stream()
                    .filter(key -> !key.contains(":kept:"))
                    .findFirst()
                    .orElseThrow();
            Object stamps = master.call("HGETALL", index);

            app.record("ada", DAY, "buy");
            assertEquals(stamps, master.call("HGETALL", index), "the repeat reached Redis");

            ok(there.delete("days?from={day}&to={day}", DAY, DAY));
            app.record("ada", DAY, "buy");
            assertEquals(1, there.count("dau?event=buy&date=" + DAY));

            assertEquals(204, there.delete("users/ada").statusCode());
            app.record("ada", DAY, "buy");
            assertEquals(
                    List.of("" + DAY),
                    ok(there.get("users/ada/activity?from={day}&to={day}", DAY, DAY))
                            .path("days"));

            // The replica never hears of bob, so after the failover his position goes to the next stranger.
            var replica = redis.replicaOf(master);
            master.number("WAIT", "1", "10000");
            master.call("ACL", "SETUSER", "default", "-psync", "-sync");
            master.call("CLIENT", "KILL", "TYPE", "replica");
            app.record("bob", DAY, "buy");
            master.kill();
            Machine.await("the failover", () -> redis.masters().contains(replica));
            assertEquals(
                    2,
                    there.post("events", Map.of("user", "cy", "time", "" + DAY)).statusCode() / 100);
            assertEquals(
                    2,
                    app.post("events", Map.of("user", "bob", "time", "" + DAY, "event", "buy"))
                                    .statusCode()
                            / 100);
            awaitExact(one);
            awaitExact(other);

            assertEquals(3, there.count("dau?date=" + DAY));
            assertEquals(2, there.count("dau?event=buy&date=" + DAY));
        }
    }
}
