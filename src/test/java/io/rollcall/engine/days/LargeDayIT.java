package io.rollcall.engine.days;

import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.Machine;
import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A day whose rows take about 200 MB, in a heap of 256 MiB. */
@Tag("processes")
class LargeDayIT {
    private static final int EVENTS = 120_000;
    private static final int AT_ONCE = 4000;

    @SuppressWarnings("TimeInStaticInitializer") // Any recent day will do.
    private static final LocalDate DAY = LocalDate.now(ZoneOffset.UTC).minusDays(5);

    private final Random random = new Random(1);

    @Test
    void isErasedFromSplitAddedToBackedUpAndArchived(@TempDir Path archive) {
        try (var redis = RedisServer.start();
                var service = new Service()
                        .redis(redis)
                        .flags("-Xmx256m")
                        .env("ROLLCALL_ARCHIVE_URI", archive.toUri().toString())
                        .env("ROLLCALL_ARCHIVE_INTERVAL", "1s")
                        .start()) {
            var app = TestApp.create(service);
            for (int first = 1; first <= EVENTS; first += AT_ONCE) {
                ok(app.post(
                        "events",
                        IntStream.range(first, first + AT_ONCE)
                                .mapToObj(this::event)
                                .collect(joining(",", "[", "]"))));
            }
            assertEquals(204, app.delete("users/1").statusCode());
            ok(app.request()
                    .body(("user,time,event\n0," + DAY + ",view\n").getBytes(UTF_8))
                    .post("imports"));
            assertFigures(app, EVENTS);

            var copy = TestApp.unused().on(service);
            ok(copy.request().body(ok(app.get("backup")).asByteArray()).put("backup"));
            assertFigures(copy, EVENTS);

            ok(app.put("", "{\"hotDays\": 2}"));
            Machine.await(
                    "the rows to be archived", () -> !redis.keys("*:archived:*").isEmpty());
            assertEquals(204, app.delete("users/2").statusCode());
            assertFigures(app, EVENTS - 1);
            assertThat(service.log(), not(containsString("OutOfMemoryError")));
        }
    }

    private static void assertFigures(TestApp app, int users) {
        assertEquals(users, app.count("dau?event=view&date=" + DAY));
        Map<String, Integer> split =
                ok(app.get("dau?by=t0&untagged=true&date=" + DAY)).path("by");
        assertEquals(users, split.values().stream().mapToInt(count -> count).sum());
        assertEquals(users, ok(app.get("totals?from=" + DAY)).<Integer>path("events"));
    }

    private String event(int user) {
        String tags = IntStream.range(0, 16)
                .mapToObj(tag -> "\"t" + tag + "\": \"" + (100 + random.nextInt(300)) + "x".repeat(97) + "\"")
                .collect(joining(","));
        return "{\"user\": " + user + ", \"time\": \"" + DAY + "\", \"event\": \"view\", \"tags\": {" + tags + "}}";
    }
}
