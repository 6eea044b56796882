package io.rollcall.feature.access;

import static io.rollcall.feature.access.Checks.allowsIp;
import static io.rollcall.feature.access.Checks.allowsUser;
import static io.rollcall.feature.access.Checks.putFeed;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.testing.Machine;
import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two packaged instances on one Redis, which comes back from a kill as of its last SAVE. */
@Tag("processes")
class ListCachesIT {
    private static final int MILLION = 1_000_000;

    private static RedisServer redis;
    private static Service first;
    private static Service second;

    private TestApp here;
    private TestApp there;

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        first = new Service().redis(redis).flags("-Xmx256m").launch();
        second = new Service().redis(redis).flags("-Xmx256m").start();
        first.awaitReady();
    }

    @AfterAll
    static void stop() {
        first.close();
        second.close();
        redis.close();
    }

    @BeforeEach
    void createApp() {
        Machine.await("both instances to reach Redis", () -> reachesRedis(first) && reachesRedis(second));
        here = TestApp.create(first);
        there = here.on(second);
        assertTrue(allowsIp(there, "192.0.2.1"));
    }

    @Test
    void changesReachTheOtherInstance() {
        ok(here.post("blacklist", Map.of("user", "ada")));
        ok(putFeed(here, "blacklist/feeds/drop", "192.0.2.0/28"));
        Machine.await("the additions", () -> !allowsUser(there, "ada") && !allowsIp(there, "192.0.2.1"));

        ok(there.delete("blacklist?user=ada"));
        ok(there.delete("blacklist/feeds/drop"));

        Machine.await("the removals", () -> allowsUser(here, "ada") && allowsIp(here, "192.0.2.1"));
    }

    @Test
    void noCheckSeesHalfOfAMillionEntryFeed() {
        // Both versions list every probe, the old by a /31 and the new by the address, so each answer names its source.
        ok(putFeed(here, "blacklist/feeds/big", million("/31")));
        Machine.await("the old feed", () -> !allowsIp(there, address(0)));
        String next = million("");
        var upload = CompletableFuture.runAsync(() -> ok(putFeed(here, "blacklist/feeds/big", next)));

        var watchers = List.of(here, there).stream()
                .map(app -> CompletableFuture.runAsync(() -> watchTheFlip(app), task -> new Thread(task).start()))
                .toList();

        upload.join();
        watchers.forEach(CompletableFuture::join);
    }

    private static void watchTheFlip(TestApp app) {
        int newAnswers = 0;
        for (int probe = 0; newAnswers < 30; probe++) {
            assertTrue(probe < 100_000, "the new feed never came");
            String ip = address(List.of(0, MILLION / 2, MILLION - 1).get(probe % 3));
            String line = ok(app.get("access?ip={ip}", ip)).path("rule.ip");
            if (newAnswers > 0 || !(ip + "/31").equals(line)) {
                assertEquals(ip, line);
                newAnswers++;
            }
        }
    }

    @Test
    void checksGoOnWithRedisDownAlsoAfterARestartButNotWithoutACopy() {
        ok(here.post("blacklist", Map.of("user", "ada")));
        ok(putFeed(here, "blacklist/feeds/drop", "192.0.2.0/28"));
        Machine.await("the feed", () -> !allowsIp(there, "192.0.2.1"));
        redis.call("SAVE");

        redis.kill();
        try {
            assertFalse(allowsUser(here, "ada"));
            assertProblem(here.post("blacklist", Map.of("user", "bob")), 503);
            first.kill();
            second.kill();
            Machine.delete(second.dataDir().resolve("lists"));
            first.launch();
            second.launch();
            Machine.await("a restart", () -> isLive(first) && isLive(second));

            assertFalse(allowsUser(here, "ada"));
            assertFalse(allowsIp(here, "192.0.2.15"));
            assertTrue(allowsIp(here, "192.0.2.16"));
            assertProblem(there.get("access?ip=192.0.2.16"), 503, "no copy");
            assertEquals(503, there.get("access/gate?ip=192.0.2.16").statusCode());
        } finally {
            redis.restart();
        }
        Machine.await("a copy", () -> there.get("access?user=ada").statusCode() == 200);
        assertFalse(allowsUser(there, "ada"));
    }

    @Test
    void changesThatRedisLostArePutBackBesideThoseMadeSince() {
        ok(here.post("blacklist", Map.of("user", "kept")));
        ok(here.post("blacklist", Map.of("user", "pardoned")));
        ok(putFeed(here, "blacklist/feeds/drop", "192.0.2.1"));
        redis.call("SAVE");
        ok(here.post("blacklist", Map.of("user", "lost")));
        ok(here.delete("blacklist?user=pardoned"));
        ok(putFeed(here, "blacklist/feeds/drop", "192.0.2.2"));
        Machine.await("the lost writes", () -> !allowsIp(there, "192.0.2.2"));

        redis.restart();
        Machine.await(
                "a write", () -> here.post("blacklist", Map.of("user", "later")).statusCode() == 200);

        Machine.await("the later rule", () -> !allowsUser(there, "later"));
        for (TestApp app : List.of(here, there)) {
            assertEquals(
                    List.of("kept", "later", "lost"), ok(app.get("blacklist")).path("rules.user"));
            assertTrue(allowsIp(app, "192.0.2.1"));
            assertFalse(allowsIp(app, "192.0.2.2"));
        }
        Machine.await(
                "the set that queries read",
                () -> Set.copyOf(here.post("query/members", Map.of("list", "blacklist"))
                                .<List<String>>path("users"))
                        .equals(Set.of("kept", "later", "lost")));
    }

    private static boolean reachesRedis(Service service) {
        // A change to an app also needs the instance to have read the version of the keys.
        return service.request().put("/v1/apps/default").statusCode() == 200;
    }

    private static boolean isLive(Service service) {
        return service.request().get("/q/health/live").statusCode() == 200;
    }

    private static String million(String suffix) {
        return IntStream.range(0, MILLION).mapToObj(n -> address(n) + suffix).collect(joining("\n"));
    }

    private static String address(int n) {
        return "10." + (n >> 14) + "." + ((n >> 6) & 255) + "." + ((n & 63) * 4);
    }
}
