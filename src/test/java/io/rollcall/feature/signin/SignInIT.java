package io.rollcall.feature.signin;

import static io.rollcall.feature.signin.SignInTest.signIn;
import static io.rollcall.testing.TestApp.assertProblem;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.testing.Machine;
import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("processes")
class SignInIT {
    @Test
    void oneOf200RacingOverTwoInstancesIsFirst() {
        try (var redis = RedisServer.start();
                var one = new Service().redis(redis).launch();
                var other = new Service().redis(redis).launch()) {
            var instances = List.of(one.awaitReady(), other.awaitReady());
            var app = TestApp.create(one);
            instances.forEach(instance -> signIn(app.on(instance), "warm-up"));

            for (var user : List.of("42", "ada")) {
                var path = "/v1/apps/" + app.name() + "/sign-ins/" + user;
                assertEquals(1, Race.firsts(200, n -> instances.get(n % 2).uri(path)));
            }
            assertEquals(3, app.count("sign-ins"));
        }
    }

    @Test
    void twoOfEightRacingMakeUpsFitAQuotaOfTwoAndTheBoardScansNoKeys() {
        try (var redis = RedisServer.start();
                var one = new Service().redis(redis).launch();
                var other = new Service().redis(redis).launch()) {
            var instances = List.of(one.awaitReady(), other.awaitReady());
            var app = TestApp.create(one, "{\"makeUpDays\": 8}");
            instances.forEach(instance -> signIn(app.on(instance), "warm-up"));
            TestApp.ok(app.put("", "{\"makeUpsPerMonth\": 2}"));

            var path = "/v1/apps/" + app.name() + "/sign-ins/ada?date=-%dd";
            var answers = Race.run(8, n -> instances.get(n % 2).uri(path.formatted(n + 1)));

            assertEquals(
                    List.of(200, 200, 409, 409, 409, 409, 409, 409),
                    answers.stream().map(HttpResponse::statusCode).sorted().toList());
            redis.call("CONFIG", "RESETSTAT");
            assertEquals(
                    List.of(2, 1),
                    TestApp.ok(app.get("leaderboard?by=totalDays")).path("leaders.value"));
            assertFalse(redis.call("INFO", "commandstats").toString().contains("cmdstat_scan"));
        }
    }

    @Test
    void withoutRedisSignInsAreRefusedAndTheirCountIsEstimated() {
        try (var redis = RedisServer.start();
                var service = new Service()
                        .redis(redis)
                        .flags("-Drollcall.sign-ins.waiting=5")
                        .start()) {
            var app = TestApp.create(service);
            var day = signIn(app, "1").getString("date");

            redis.freeze();
            var refused = Race.run(30, n -> service.uri("/v1/apps/" + app.name() + "/sign-ins/2"));
            assertEquals(
                    Set.of(429, 503),
                    refused.stream().map(HttpResponse::statusCode).collect(Collectors.toSet()));
            assertProblem(app.post("sign-ins/3"), 503, "Redis");
            var estimate = TestApp.ok(app.get("sign-ins?date=" + day)).jsonPath();
            assertEquals(List.of(1, false), List.of(estimate.getInt("count"), estimate.getBoolean("exact")));

            redis.thaw();
            Machine.await("sign-ins to resume", () -> app.post("sign-ins/1").statusCode() == 200);
            assertTrue(signIn(app, "4").getBoolean("first"));
        }
    }
}
