package io.rollcall.upgrade;

import static io.rollcall.testing.Showcase.assertKeepsAnswers;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static io.rollcall.upgrade.SeededEvents.TODAY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.restassured.http.ContentType;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.Service;
import io.rollcall.testing.Showcase;
import io.rollcall.testing.TestApp;
import io.rollcall.upgrade.SeededEvents.Choice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The last release stores a bit of everything and stops with a backlog. This build then starts on its Redis, archive
 * and data directory. The tests that only read come first.
 */
@Tag("released")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UpgradeIT {
    private static final long SEED = Long.getLong("fuzz.seed", 1);
    private static final int DAYS = 16;
    private static final int HOT_DAYS = 12;
    private static final int KEPT_DAYS = 32;
    private static final List<String> ESTIMATES = Stream.of(
                    "dau?date=" + TODAY.minusDays(3),
                    "mau",
                    "wau?event=buy",
                    "mau?tag=os:ios",
                    "mau?event=view&tag=country:DE",
                    "active?minDays=2&from=" + TODAY.minusDays(9))
            .map(path -> "GET " + path)
            .toList();

    private final Deployment deployment = new Deployment();
    private final Map<String, JsonNode> answers = new HashMap<>();
    private final Map<String, byte[]> backups = new HashMap<>();
    private final SeededEvents expired = new SeededEvents(SEED);
    private final SeededEvents sampled = new SeededEvents(SEED + 1);
    private final SeededEvents backlogged = new SeededEvents(SEED + 2);
    private final SeededEvents mixed = new SeededEvents(SEED + 3);
    private Set<String> promises;
    private JsonNode estimates;
    private Service service;

    /** That of the earlier release's keys. */
    int version() {
        return 2;
    }

    @BeforeAll
    void storeWithTheEarlierBuildAndUpgrade() {
        var earlier = Deployment.awaitExact(deployment.ofVersion(version()).start());
        service = earlier;
        promises = ApiPromises.of(earlier);
        ok(app("default").post("events", "{\"user\": \"ada\"}"));
        showcase("hot").fillAsVersion1().arrive("42");
        showcase("archived").fillAsVersion1();
        ok(app("archived").put("", "{\"hotDays\": 62}"));
        store("expired", expired, ", \"keepDays\": " + KEPT_DAYS, KEPT_DAYS + 4);
        store("sampled", sampled, "", DAYS);
        store("backlogged", backlogged, "", DAYS);
        store("mixed", mixed, ", \"hotDays\": " + HOT_DAYS, DAYS);
        deployment.awaitGoneBefore(app("archived"), TODAY.minusDays(61));
        deployment.awaitGoneBefore(app("expired"), TODAY.minusDays(KEPT_DAYS - 1));
        deployment.awaitGoneBefore(app("mixed"), TODAY.minusDays(HOT_DAYS - 1));
        // This also leaves live windows behind.
        mixed.check(client("mixed"), DAYS);
        for (var name : List.of("hot", "archived", "expired")) {
            var given = showcase(name).answers(questions(name));
            // The changelog says that these defaults have changed.
            ((ObjectNode) given.required("GET ")).remove(List.of("noUser", "makeUpActivity", "refuseBlacklisted"));
            answers.put(name, given);
            backups.put(name, ok(app(name).get("backup")).asByteArray());
        }
        estimates = deployment.withoutRedis(service, () -> showcase("sampled").answers(ESTIMATES));

        deployment.redis.call("CONFIG", "SET", "maxmemory", "1");
        var backlog = backlogged.add(backlogged.next(300, DAYS - 1, 0));
        assertEquals(202, app("backlogged").post("events", backlog).statusCode());
        earlier.stop();
        deployment.redis.call("CONFIG", "SET", "maxmemory", "0");
        service = deployment.current().dataDir(earlier.dataDir());
        Deployment.awaitConverted(Deployment.awaitExact(service.start()));
    }

    @AfterAll
    void stop() {
        deployment.close();
    }

    @Order(1)
    @ParameterizedTest
    @ValueSource(strings = {"hot", "archived", "expired"})
    void storedAppGivesTheSameAnswers(String name) {
        assertKeepsAnswers(answers.get(name), showcase(name).answers(questions(name)));
    }

    @Order(1)
    @Test
    void expiredDaysStayGoneAndTheirUsersStaySeen() {
        assertProblem(app("expired").get("dau?date={day}", TODAY.minusDays(KEPT_DAYS)), 410);
        expired.check(client("expired"), KEPT_DAYS - 1);
    }

    @Order(1)
    @Test
    void sampleGivesTheSameEstimates() {
        assertEquals(
                sampled.users(Choice.ALL, TODAY.minusDays(29), TODAY).size(),
                estimates.required("GET mau").required("high").asInt());

        assertKeepsAnswers(
                estimates,
                deployment.withoutRedis(service, () -> showcase("sampled").answers(ESTIMATES)));
    }

    @Test
    void upgradedAppsKeepNoEventsAndNewOnesDo() {
        assertEquals(1, app("default").count("mau"));
        assertEquals(false, ok(app("default").get("")).path("keepEvents"));
        assertEquals(false, ok(app("mixed").get("")).path("keepEvents"));
        assertEquals(true, app("new").put("", "{}").path("keepEvents"));
    }

    @Test
    void backlogOfTheEarlierJournalIsCounted() {
        backlogged.check(client("backlogged"), DAYS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hot", "archived", "expired"})
    void earlierBackupGivesTheSameAnswers(String name) {
        var copy = name + "-restored";

        ok(app(copy)
                .request()
                .contentType(ContentType.BINARY)
                .body(backups.get(name))
                .put("backup"));

        assertKeepsAnswers(answers.get(name), showcase(copy).answers(questions(name)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hot", "archived"})
    void knownUsersAreNotCountedTwice(String name) {
        var app = app(name);
        for (var user : Showcase.USERS) {
            ok(app.post(
                    "events", Map.of("user", user, "time", "2025-03-30", "event", "buy", "tags", Map.of("os", "ios"))));
            ok(app.post("events", Map.of("user", user, "time", "2025-03-28")));
        }

        assertKeepsAnswers(answers.get(name), showcase(name).answers(questions(name)));
    }

    @Test
    void oldAndNewEventsEqualPlainSetsThroughAnUndoAndAnErasure() {
        var app = app("mixed");
        var client = client("mixed");
        mixed.check(client, DAYS);

        ok(app.post("events", mixed.add(mixed.next(600, DAYS - 1, 0))));
        mixed.check(client, DAYS);

        var from = TODAY.minusDays(HOT_DAYS + 1);
        var to = TODAY.minusDays(4);
        ok(app.delete("days?event=buy&from={from}&to={to}", from, to));
        mixed.remove(event -> "buy".equals(event.event())
                && !event.day().isBefore(from)
                && !event.day().isAfter(to));
        mixed.check(client, DAYS);

        for (var user : List.of(mixed.busiest("\\d+"), mixed.busiest(".{36}"))) {
            assertEquals(204, app.delete("users/{user}", user).statusCode());
            mixed.remove(event -> event.user().equals(user));
        }
        mixed.check(client, DAYS);
    }

    @Test
    void nothingThatTheEarlierOpenApiDocumentDescribesIsLost() {
        assertTrue(
                promises.contains("get /v1/apps/{app}/series 200 application/json .points[] .count"),
                promises::toString);
        var lost = new TreeSet<>(promises);

        lost.removeAll(ApiPromises.of(service));

        assertEquals("", String.join("\n", lost));
    }

    private void store(String name, SeededEvents log, String settings, int days) {
        assertEquals(201, app(name).put("", SeededEvents.settings(settings)).statusCode());
        ok(app(name).post("events", log.add(log.next(600, days - 1, 0))));
    }

    private static List<String> questions(String name) {
        if (!name.equals("expired")) {
            return Showcase.questionsOfVersion1(Showcase.USERS);
        }
        var range = "from=" + TODAY.minusDays(KEPT_DAYS - 2);
        return List.of(
                "GET ",
                "GET mau?by=os",
                "GET retention?" + range,
                "GET lifecycle?event=buy&tag=os:ios&" + range,
                "POST query {\"active\": {\"tag\": \"country:FR\"}}",
                "POST query {\"not\": {\"active\": {\"from\": \"" + TODAY + "\"}}}");
    }

    private TestApp app(String name) {
        return TestApp.named(name).on(service);
    }

    private QuickClient client(String name) {
        return QuickClient.of(app(name), service);
    }

    private Showcase showcase(String name) {
        return Showcase.of(app(name), service);
    }
}
