package io.rollcall.engine.sample;

import static io.rollcall.engine.sample.TwoPeers.post;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.restassured.response.Response;
import io.rollcall.testing.Machine;
import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("processes")
class SampleIT {
    private static final LocalDate DAY = LocalDate.of(2026, 3, 31);
    private static final TwoPeers PEERS = new TwoPeers();

    private TestApp app;

    @BeforeAll
    static void start() {
        PEERS.start();
    }

    @AfterAll
    static void noRoundFailed() {
        try (PEERS) {
            PEERS.both().forEach(instance -> assertThat(instance.log(), not(containsString("io.rol.eng.sam"))));
        }
    }

    @BeforeEach
    void heal() {
        PEERS.heal();
        app = PEERS.app();
    }

    @Test
    void estimateOfAnAppWithLinksSaysThatItCountsIds() {
        TestApp.ok(app.post(
                "events",
                "[{\"anonymousId\": \"v\", \"time\": \"%s\"}, {\"user\": 1, \"anonymousId\": \"v\", \"time\": \"%s\"}]"
                        .formatted(DAY, DAY)));

        PEERS.redis.kill();

        var estimate = TestApp.ok(app.get("dau?date=" + DAY)).jsonPath();
        assertEquals(List.of(0, 2), List.of(estimate.get("low"), estimate.get("high")));
        assertThat(estimate.getString("warnings[0]"), containsString("counted twice"));
    }

    @Test
    void bothEstimateTheFleetThroughARestartAndSayWhenAPeerIsMissing() {
        post(app, DAY.minusDays(1), 0, 30_000, SampleIT::id);
        post(app, DAY, 20_000, 40_000, SampleIT::id);
        post(app.on(PEERS.other), DAY, 30_000, 60_000, SampleIT::id);
        PEERS.awaitHeld(app, DAY, 40_000);

        PEERS.redis.kill();
        post(app, DAY, 50_000, 80_000, SampleIT::id);
        post(app.on(PEERS.other), DAY, 75_000, 110_000, SampleIT::id);
        PEERS.both().forEach(this::assertWholeFleet);

        PEERS.other.kill();
        assertEstimate(60_000, 1, app.get("dau?date={day}", DAY.toString()));

        PEERS.other.start();
        PEERS.both().forEach(this::assertWholeFleet);

        PEERS.heal();
        var exact = ok(app.get("dau?date={day}", DAY.toString())).jsonPath();
        assertEquals(90_000, exact.getLong("count"));
        assertFalse(exact.getMap("").containsKey("sampleRate"));
    }

    @Test
    void everyWayOfWritingFeedsItAndWhatItCannotKnowIsRefused() {
        var rows = IntStream.range(0, 3000)
                .mapToObj(n -> id(n) + "," + DAY.minusDays(n % 3) + "," + (n < 30 ? "purchase" : "visit") + "\n")
                .collect(joining("", "user,time,event\n", ""));
        ok(app.request().body(rows.getBytes(UTF_8)).post("imports?event=event"));
        upload(DAY.minusDays(3), 300_000);
        ok(app.post(
                "events",
                Map.of("user", "ada", "time", DAY.toString(), "tags", Map.of("platform", "ios", "country", "DE"))));
        ok(app.put("flags/member/users/ada"));
        var today = ok(app.post("sign-ins/bob")).jsonPath().getString("date");
        assertEquals(2, app.put("presence/cy").statusCode() / 100);
        var incarnation = PEERS.incarnation(app);
        Machine.await(
                "the sign-in and the heartbeat",
                () -> TwoPeers.held(PEERS.other, incarnation, LocalDate.parse(today))
                                + TwoPeers.held(
                                        PEERS.other,
                                        incarnation,
                                        LocalDate.parse(today).plusDays(1))
                        == 2);
        var restored = TestApp.unused().on(PEERS.one);
        assertEquals(
                2,
                restored.request()
                                .body(ok(app.get("backup")).asByteArray())
                                .put("backup")
                                .statusCode()
                        / 100);
        ok(restored.on(PEERS.other).get("dau"));
        PEERS.awaitHeld(restored, DAY, 1001);
        var brief = TestApp.create(PEERS.other, "{\"keepDays\": 31}");
        var expired = LocalDate.parse(today).minusDays(40);
        PEERS.awaitHeld(app, DAY, 1001);

        PEERS.redis.kill();
        Machine.await(
                "keepDays to apply", () -> brief.get("dau?date=" + expired).statusCode() == 503);
        assertProblem(brief.get("dau?date=" + expired), 503, "reaches back only to");
        var other = app.on(PEERS.other);
        assertEveryone(1001, other.get("dau?date=" + DAY));
        assertEveryone(30, other.get("wau?event=purchase&date=" + DAY));
        assertEveryone(1, other.get("dau?tag=platform:ios&date=" + DAY));
        assertEveryone(1, other.get("dau?tag=platform:ios&tag=country:DE&date=" + DAY));
        assertEveryone(3000, other.get("wau?event=purchase&event=visit&date=" + DAY));
        assertEveryone(1, other.get("dau?event=sign-in&date=" + today));
        assertEveryone(0, other.get("dau?date=" + DAY.minusDays(10)));
        assertEstimate(300_000, 0, other.get("dau?date=" + DAY.minusDays(3)));
        assertEveryone(1, restored.on(PEERS.other).get("dau?tag=platform:ios&tag=country:DE&date=" + DAY));
        assertEveryone(3000, restored.get("wau?date=" + DAY + "&event=purchase&event=visit"));
        assertEstimate(300_000, 0, restored.get("dau?date=" + DAY.minusDays(3)));
        assertFalse(ok(other.get("dau?date=" + DAY)).jsonPath().getBoolean("partial"));
        assertProblem(other.get("dau?event=purchse"), 503, "no day of this event");
        assertProblem(other.get("dau?flag=member"), 503, "Redis");
        assertProblem(other.get("dau?by=platform"), 503, "Redis");
        assertProblem(
                PEERS.other.request().get("/api/active/count?startDate={day}&endDate={day}", "" + DAY, "" + DAY), 503);
    }

    @Test
    void whatIsDeletedStaysDeletedThoughAnInstanceWasAway() {
        post(app, DAY.minusDays(1), 0, 100, SampleIT::id);
        post(app, DAY, 0, 10, SampleIT::id);
        app.record("ada", DAY, "wrong");
        app.record(id(0), DAY, "wrong");
        PEERS.awaitHeld(app, DAY, 11);
        post(app.on(PEERS.other), DAY.minusDays(1), 100, 200, SampleIT::id);
        PEERS.other.kill();

        ok(app.delete("days?from={day}&to={day}", "" + DAY.minusDays(1), "" + DAY.minusDays(1)));
        ok(app.delete("days?from={day}&to={day}&event=wrong", "" + DAY, "" + DAY));
        app.record("bob", DAY.minusDays(1));
        PEERS.other.start();
        PEERS.awaitHeld(app, DAY.minusDays(1), 1);

        ok(app.delete("days?from={day}&to={day}", "" + DAY.minusDays(1), "" + DAY.minusDays(1)));
        post(app.on(PEERS.other), DAY.minusDays(1), 0, 2, SampleIT::id);
        PEERS.awaitHeld(app, DAY.minusDays(1), 2);
        PEERS.redis.kill();
        for (var instance : PEERS.both()) {
            assertEveryone(10, app.on(instance).get("dau?date=" + DAY));
            assertEveryone(2, app.on(instance).get("dau?date=" + DAY.minusDays(1)));
        }

        PEERS.heal();
        var incarnation = PEERS.incarnation(app);
        assertEquals(204, app.delete("").statusCode());
        PEERS.both()
                .forEach(instance ->
                        Machine.await("the app to be forgotten", () -> TwoPeers.held(instance, incarnation, DAY) == 0));
    }

    @Test
    void erasedUsersLeaveEveryCopyAndMayComeBack() {
        post(app, DAY, 0, 10, SampleIT::id);
        post(app.on(PEERS.other), DAY, 0, 20, SampleIT::id);
        for (var user : List.of(id(0), id(1), id(16), id(17))) {
            assertEquals(2, app.delete("users/{user}", user).statusCode() / 100);
        }
        post(app.on(PEERS.other), DAY, 17, 18, SampleIT::id);
        post(app.on(PEERS.other), DAY.minusDays(1), 0, 1, n -> "last");
        PEERS.awaitHeld(app, DAY.minusDays(1), 1);
        PEERS.awaitHeld(app, DAY, 17);

        PEERS.redis.kill();
        PEERS.both().forEach(instance -> assertEveryone(17, app.on(instance).get("dau?date=" + DAY)));
    }

    /** An exchange that waited for a pause in the writes would never get there. */
    @Test
    void otherCopyCatchesUpWhileWritesGoOn() {
        var incarnation = PEERS.incarnation(app);
        for (int round = 0, users = 0; round < 3; round++) {
            post(app, DAY, users, users += 100, SampleIT::id);
            long wanted = users;
            while (TwoPeers.held(PEERS.other, incarnation, DAY) < wanted) {
                assertTrue(users < 40_000, "the other copy never caught up");
                post(app, DAY, users, users += 20, SampleIT::id);
            }
        }
    }

    /** Last, since it fills the sample. */
    @Test
    @Order(Integer.MAX_VALUE)
    void fullSampleGivesUpOldDaysAndOutlivesRewritesAndLossesOfItsLog() {
        var first =
                ((List<?>) ((List<?>) PEERS.redis.call("XRANGE", TwoPeers.LOG, "-", "+", "COUNT", "1")).get(0)).get(0);
        for (int age = 19; age >= 0; age--) {
            upload(DAY.minusDays(age), 100_000);
        }
        post(app, DAY.plusDays(1), 0, 50, SampleIT::id);
        Machine.await(
                "the log to be trimmed",
                () -> ((List<?>) PEERS.redis.call("XRANGE", TwoPeers.LOG, "" + first, "" + first)).isEmpty());

        PEERS.redis.kill();
        try (var fresh = new Service().redis(PEERS.redis).start()) {
            assertProblem(TestApp.named("default").on(fresh).get("dau"), 503, "no sample");
            PEERS.heal();
            var incarnation = PEERS.incarnation(app);
            Machine.await("the new copy", () -> TwoPeers.held(fresh, incarnation, DAY.plusDays(1)) == 50);
            ok(app.on(fresh).get("dau"));
            PEERS.redis.kill();
            for (var instance : List.of(PEERS.one, fresh)) {
                var count = ok(app.on(instance).get("active?from=" + DAY.minusDays(2) + "&to=" + DAY))
                        .jsonPath();
                assertEquals(100_000, count.getLong("count"), 2000);
                assertProblem(app.on(instance).get("mau?date=" + DAY), 503, "reaches back only to");
            }
        }

        PEERS.redis.restart();
        Machine.await(
                "Redis to take writes",
                () -> Long.valueOf(2).equals(PEERS.redis.call("DEL", TwoPeers.LOG, TwoPeers.LOG + ":head")));
        var incarnation = PEERS.incarnation(app);
        Machine.await(
                "the log to be put back",
                () -> PEERS.redis.call("HGET", TwoPeers.LOG + ":head", "bytes") instanceof String bytes
                        && Long.parseLong(bytes) > 1_000_000);
        assertEquals(100_000, TwoPeers.held(PEERS.other, incarnation, DAY), 2000);
        PEERS.awaitHeld(app, DAY.plusDays(1), 50);
    }

    private void assertWholeFleet(Service instance) {
        var there = app.on(instance);
        assertEstimate(90_000, 0, there.get("dau?date=" + DAY));
        assertEstimate(110_000, 0, there.get("wau?date=" + DAY));
        assertEstimate(110_000, 0, there.get("mau?window=calendar&date=" + DAY));
        assertEstimate(10_000, 0, there.get("active?minDays=all&from=" + DAY.minusDays(1) + "&to=" + DAY));
        var series = ok(there.get("series?metric=wau&from=" + DAY.minusDays(2) + "&to=" + DAY))
                .jsonPath();
        assertEquals(List.of(false, false, false), series.getList("points.exact"));
        assertEquals(List.of(0, 30_000), series.getList("points.count").subList(0, 2));
        assertEquals(110_000, series.getLong("points[2].count"), 2200);
    }

    /** Makes the users from 0 active, by a bitmap. */
    private void upload(LocalDate day, int users) {
        var bitmap = new byte[users / Byte.SIZE];
        Arrays.fill(bitmap, (byte) -1);
        ok(app.request().body(bitmap).post("bitmaps/" + day));
    }

    private static String id(long n) {
        return n % 8 == 0 ? new UUID(1, n).toString() : Long.toString(n);
    }

    private static void assertEstimate(long truth, int missingPeers, Response response) {
        var count = ok(response).jsonPath();
        assertEquals(truth, count.getLong("count"), truth * 0.02, response::asString);
        assertTrue(count.getLong("low") <= truth && truth <= count.getLong("high"), response::asString);
        assertTrue(count.getDouble("sampleRate") < 1, response::asString);
        assertFalse(count.getBoolean("exact"));
        assertEquals(missingPeers, count.getInt("missingPeers"));
    }

    private static void assertEveryone(int users, Response response) {
        var count = ok(response).jsonPath();
        assertEquals(List.of(users, users, users), List.of(count.get("count"), count.get("low"), count.get("high")));
        assertEquals(1, count.getDouble("sampleRate"));
        assertFalse(count.getBoolean("exact"));
    }
}
