package io.rollcall.feature.admin;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.PackedIds;
import io.rollcall.platform.ids.UserId;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.Showcase;
import io.rollcall.testing.StoredKey;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import io.rollcall.testing.TestRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ErasureTest {
    private static final List<String> LEAVING = List.of(
            "77",
            "gone@example.com",
            "9007199254740993",
            "de305d54-75b4-431b-adb2-eb6b9e546014",
            "gone-" + "y".repeat(100));

    @Test
    void appAnswersAsIfTheUsersHadNeverComeAndHoldsTheirIdsNowhere() throws IOException {
        var shop = Showcase.of(TestApp.unused()).fill();
        shop.arrive("42");
        var questions = Showcase.questions(
                Stream.concat(Stream.of("42"), LEAVING.stream()).toList());
        var since = TestClock.today().minusDays(1);
        // Whatever the date does meanwhile, these do not change: the app's last day can.
        questions.remove("GET ");
        var before = shop.answers(questions);
        int known = ok(shop.app().get("")).path("users");
        for (var user : LEAVING) {
            shop.involve(user);
            shop.arrive(user);
        }
        assertEquals(1 + LEAVING.size(), shop.app().count("mau"));
        assertNotEquals(before, shop.answers(questions));
        var texts = LEAVING.subList(1, LEAVING.size());
        texts.forEach(user -> assertNotEquals(List.of(), keysHolding(shop.app(), user)));

        LEAVING.forEach(user -> ok(shop.app().delete("users/{user}", user)));

        Showcase.assertSameAnswers(before, shop.answers(questions));
        assertEquals(known, ok(shop.app().get("")).jsonPath().getInt("users"));
        assertEquals(1, shop.app().count("mau"));
        assertEquals(1, shop.app().count("active?event=sign-in&from=" + since));
        for (var user : texts) {
            assertEquals(List.of(), keysHolding(shop.app(), user));
            assertEquals(
                    List.of(),
                    filesHolding(user).stream()
                            .filter(file -> !file.contains("journal"))
                            .toList());
        }
    }

    @Test
    void eventsThatRaceWithAnErasureLeaveNobodyWithoutAnId() {
        var app = TestApp.create();
        var day = LocalDate.parse("2025-05-01");
        app.record("racer", day, "buy");

        var erasures = CompletableFuture.runAsync(() -> IntStream.range(0, 5).forEach(n -> app.delete("users/racer")));
        while (!erasures.isDone()) {
            app.record("racer", day, "buy");
        }
        erasures.join();
        assertEquals(204, app.delete("users/racer").statusCode());

        assertEquals(0, app.count("dau?date=" + day));
    }

    @Test
    void idThatIsSpelledLikeAUsersLeadsNoErasureToAnotherPerson() {
        var app = TestApp.create();
        var day = LocalDate.parse("2025-05-01");
        List.of("ada", "17", "bob").forEach(user -> app.record(user, day));
        ok(app.put("flags/member/users/18"));
        var ids = List.of("ada", "17", "18");
        ids.forEach(id -> ok(app.post("events", Map.of("user", "bob", "anonymousId", id, "time", day.toString()))));

        for (int again = 0; again < 2; again++) {
            ids.forEach(id -> assertEquals(204, app.delete("users/" + id).statusCode()));
        }
        assertEquals(1, app.count("dau?date=" + day));
        assertEquals(0, app.count("flags/member"));

        assertEquals("bob", ok(app.get("users/17?anonymous=true")).path("user"));
        assertEquals(204, app.delete("users/17?anonymous=true").statusCode());
        assertEquals(0, app.count("dau?date=" + day));
    }

    @Test
    void userWhoComesBackIsNewAndTakesNobodysPlace() {
        var app = TestApp.create();
        var day = LocalDate.parse("2025-05-01");
        app.record("ada", day);
        app.delete("users/ada");

        app.record("ada", day.plusDays(1));

        assertEquals(
                List.of("2025-05-02"),
                ok(app.get("users/ada/activity?from=2025-05-01&to=2025-05-02")).path("days"));
        assertEquals(
                List.of(1),
                ok(app.get("lifecycle?from=2025-05-02&to=2025-05-02")).path("points.new"));
    }

    @Test
    void erasureThatFailedHalfwayIsFinishedBySendingItAgain() {
        var app = TestApp.create();
        app.record("ada", LocalDate.parse("2025-05-01"));
        ok(app.put("flags/member/users/ada"));
        var flags = AppKeys.of(app).matching("flags").get(0);
        var redis = TestRedis.holderOf(flags);
        redis.call("SET", flags, "no set");
        assertEquals(500, app.delete("users/ada").statusCode());
        redis.call("DEL", flags);
        redis.call("SADD", flags, "member");

        assertEquals(204, app.delete("users/ada").statusCode());

        assertEquals(0, app.count("flags/member"));
        assertEquals(0, app.count("dau?date=2025-05-01"));
    }

    @Test
    void strangerCanBeErasedButNotFromAnUnknownApp() {
        assertEquals(204, TestApp.create().delete("users/nobody").statusCode());
        assertProblem(TestApp.unused().delete("users/nobody"), 404, "no app");
    }

    /** Among the app's keys and the service's own. */
    private static List<String> keysHolding(TestApp app, String user) {
        var incarnation = AppKeys.of(app).incarnation();
        return TestRedis.masters().stream()
                .flatMap(master -> master.keys("*").stream()
                        .filter(key -> key.contains(incarnation) || key.split(":", -1).length < 4)
                        .map(key -> StoredKey.read(master, key)))
                .filter(key -> holds(key.name() + key.values(), user))
                .map(StoredKey::name)
                .toList();
    }

    private static List<String> filesHolding(String user) throws IOException {
        var found = new ArrayList<String>();
        for (var file : FileUtils.listFiles(TestRedis.dataDir().toFile(), null, true)) {
            try {
                if (holds(Files.readString(file.toPath(), ISO_8859_1), user)) {
                    found.add(file.toString());
                }
            } catch (NoSuchFileException replaced) {
                // The service is running.
            }
        }
        return found;
    }

    private static boolean holds(String bytes, String user) {
        var packed = new String(PackedIds.pack(UserId.parse(user)), ISO_8859_1);
        return Stream.of(user, App.escape(user), packed).anyMatch(bytes::contains);
    }
}
