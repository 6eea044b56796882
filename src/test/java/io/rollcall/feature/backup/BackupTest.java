package io.rollcall.feature.backup;

import static io.rollcall.feature.backup.BackupFile.restore;
import static io.rollcall.feature.backup.BackupFile.restored;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.RestAssured;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.Machine;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.Showcase;
import io.rollcall.testing.StoredKey;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import io.rollcall.testing.TestRedis;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class BackupTest {
    private static Showcase original;
    private static byte[] file;

    @BeforeEach
    void backUpOnce() {
        if (file == null) {
            original = Showcase.of(TestApp.unused()).fill();
            original.arrive("42");
            original.arrive(Showcase.USERS.get(3));
            original.app().count("mau");
            original.app().delete("users/user-7");
            file = BackupFile.of(original.app());
        }
    }

    @Test
    void restoredAppGivesTheSameAnswerOnEveryReadRoute() {
        var copy = Showcase.of(restored(file));

        Showcase.assertSameAnswers(original.answers(), copy.answers());
        assertEquals(2, copy.app().count("mau"));
    }

    @Test
    void showcaseAsksEveryReadRoute() {
        var asked = Showcase.questions(Showcase.USERS).stream()
                .map(question -> question.replaceAll("^(\\w+) ([^? ]*).*", "$1 /v1/apps/a/$2")
                        .replaceAll("/$", ""))
                .toList();
        var unasked = new TreeSet<String>();
        RestAssured.get("/q/openapi?format=json")
                .as(JsonNode.class)
                .get("paths")
                .properties()
                .forEach(path -> path.getValue().properties().forEach(operation -> {
                    var route = operation.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey();
                    if (operation.getValue().at("/security/0/key/0").asText().equals(Role.READ)
                            && path.getKey().startsWith("/v1/apps/")
                            && !route.contains("/gate")
                            && !route.contains("/imports")
                            && !route.endsWith("/status")
                            && asked.stream()
                                    .noneMatch(question -> question.matches(route.replaceAll("\\{[^}]+}", "[^/]+")))) {
                        unasked.add(route);
                    }
                }));

        assertEquals(Set.of(), unasked);
    }

    @Test
    void restoredAppGoesOnAsTheOriginalWould() {
        var copy = Showcase.of(restored(file));
        var app = copy.app();

        var retry = copy.client()
                .send(
                        "POST counters/stock/add",
                        "{\"by\": -7, \"user\": \"early bird\"}",
                        "Idempotency-Key",
                        "order-1");
        assertEquals(93, retry.json().get("value").asInt());
        var expiring = Stream.of("online:*", "once:*")
                .flatMap(glob -> AppKeys.of(app).matching(glob).stream())
                .toList();
        assertThat(expiring.size(), greaterThan(2));
        expiring.forEach(key -> assertThat(key, TestRedis.holderOf(key).number("TTL", key), greaterThan(0L)));

        app.delete("timelines/up/42");
        assertEquals(0, ok(app.get("timelines/up/42?to=2025-03-30")).jsonPath().getInt("marked"));

        // Undoing named events leaves those who also had an unnamed one.
        for (var event : List.of("buy", "view")) {
            ok(app.delete("days?from=2025-04-01&to=2025-04-01&event=" + event));
        }
        assertEquals(Showcase.USERS.size(), app.count("dau?date=2025-04-01"));
    }

    @Test
    void backupUnderAStreamOfWritesHasAllThatCameBeforeIt() {
        var app = TestApp.create();
        var day = TestClock.today();
        var written = new AtomicInteger();
        var stop = new AtomicBoolean();
        var writer = CompletableFuture.runAsync(() -> {
            while (!stop.get() && written.get() < 9000) {
                var events = IntStream.range(written.get(), written.get() + 50)
                        .mapToObj(n ->
                                "{\"user\": \"u%d\", \"time\": \"%s\", \"event\": \"e%d\"}".formatted(n, day, n % 2));
                QuickClient.of(app)
                        .send("POST events", events.collect(joining(",", "[", "]")))
                        .json();
                written.addAndGet(50);
            }
        });
        Machine.await("some writes", () -> written.get() >= 2000 || writer.isDone());
        int before = written.get();

        var taken = BackupFile.of(app);
        stop.set(true);
        writer.join();

        var copy = restored(taken);
        var all = Map.of("active", Map.of("to", day.toString()));
        List<String> users = ok(copy.post("query/members?limit=10000", all)).path("users");
        assertEquals(copy.count("dau?date=" + day), users.size());
        assertTrue(Set.copyOf(users)
                .containsAll(IntStream.range(0, before).mapToObj(n -> "u" + n).toList()));
        var named = Map.of("active", Map.of("to", day.toString(), "event", "e1"));
        assertEquals(
                0,
                ok(copy.post("query", Map.of("minus", List.of(named, all))))
                        .jsonPath()
                        .getInt("count"));
    }

    @Test
    void appWithDataIsNotOverwrittenButAnEmptyOneIs() {
        var app = TestApp.create();
        app.record("ada", LocalDate.parse("2025-05-01"));
        assertProblem(restore(app, file), 409, "has data");
        assertEquals(1, app.count("dau?date=2025-05-01"));

        var empty = TestApp.create();
        assertEquals(original.app().name(), ok(restore(empty, file)).path("backupOf"));
        assertEquals("Europe/Amsterdam", ok(empty.get("")).path("timeZone"));
        assertProblem(restore(TestApp.named("no name"), file), 400, "cannot name an app");
    }

    @Test
    void emptyAppKeepsItsSettingsAndAnEventWithNoUserLeftStaysKnown() {
        var app = TestApp.create("{\"keepDays\": 36600}");
        assertEquals(36600, ok(restored(BackupFile.of(app)).get("")).jsonPath().getInt("keepDays"));

        app.record("ada", TestClock.today(), "buy");
        app.delete("users/ada");

        assertEquals(0, restored(BackupFile.of(app)).count("mau?event=buy"));
    }

    @Test
    void fileThatABrowserUnpackedIsRestored() throws IOException {
        assertEquals(
                original.app().count("flags/member"),
                restored(BackupFile.unpacked(file)).count("flags/member"));
    }

    @Test
    void badFileIsRefusedWithItsCauseAndLeavesNothing() throws IOException {
        var plain = BackupFile.unpacked(file);
        var newer = plain.clone();
        newer["rollcall-backup ".length()] = '4';

        assertRefused(Arrays.copyOf(file, file.length * 3 / 4), "cut short");
        assertRefused(Arrays.copyOf(file, file.length - 1), "cut short");
        assertRefused(Arrays.copyOf(plain, plain.length - 9), "cut short");
        assertRefused(flipped(plain, plain.length - 1), "damaged: the checksum of record");
        assertRefused(flipped(file, file.length - 6), "damaged: gzip");
        assertRefused(Arrays.copyOf(plain, plain.length + 1), "goes on after its end");
        assertRefused(newer, "has format 4");
        assertRefused("{\"type\":\"about:blank\",\"status\":401}".getBytes(UTF_8), "no Rollcall backup");
        assertRefused(new byte[0], "empty");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"day:all:20250501:0", "ids:count", "../../apps", "flag:a b{c}:0", "segments", "lists:entries"})
    void fileCannotWriteAKeyThatNoAppHasOrGiveOneAnotherType(String name) throws IOException {
        var record = ByteBuffer.allocate(19 + name.length())
                .put((byte) 'K')
                .put((byte) 0)
                .putInt(name.length())
                .put(name.getBytes(UTF_8))
                .putLong(0)
                .putInt(1)
                .put((byte) 'x');

        assertRefused(
                BackupFile.framed(List.of(BackupFile.record(BackupFile.HEADER), record.array())), "key '" + name + "'");
    }

    @Test
    void fileCannotGiveAnIdTwoPositions() {
        var parts = BackupFile.parts(file);
        var ids = parts.stream()
                .filter(Part.Ids.class::isInstance)
                .map(Part.Ids.class::cast)
                .filter(some -> some.ids().size() > 1)
                .findFirst()
                .orElseThrow();
        var crossed = new Part.Ids.Id(ids.ids().get(0).user(), ids.ids().get(1).position());
        parts.add(new Part.Ids(ids.partition(), ids.count(), List.of(crossed)));

        assertRefused(BackupFile.of(parts), "do not fit together");
    }

    @Test
    void archivedDayThatIsNoneIsRefused() {
        assertRefused(
                BackupFile.of(List.of(BackupFile.HEADER, new Part.Archived(ByteBuffer.allocate(40)))), "archived day");
    }

    @Test
    void backupThatFailsNeverLooksWhole() {
        var app = TestApp.create();
        var key = Partitions.prefix(0) + AppKeys.of(app).incarnation() + ":unheard-of";
        TestRedis.holderOf(key).call("SET", key, "");
        assertProblem(app.get("backup"), 500);

        var noise = new byte[400_000];
        new Random(1).nextBytes(noise);
        ok(app.request().body(noise).post("bitmaps/" + TestClock.today()));

        var broken = assertThrows(
                CompletionException.class, () -> QuickClient.of(app).send("GET backup"));
        assertThat(broken.getCause().getMessage(), containsString("chunked transfer encoding"));
        TestRedis.holderOf(key).call("DEL", key);
    }

    @Test
    void setOfManyPagesIsCopiedWholeButForAUserErasedSince() {
        var app = TestApp.create();
        app.put("counters/stock", "{}");
        var client = QuickClient.of(app);
        IntStream.range(0, 300)
                .forEach(n -> client.send("POST counters/stock/add", "{\"by\": 1, \"user\": \"u%d\"}".formatted(n))
                        .json());
        var taken = BackupFile.of(app);
        app.delete("users/u7");

        var copy = restored(taken);

        assertEquals(299, ok(copy.get("counters/stock")).<Integer>path("users"));
        assertEquals(false, ok(copy.get("counters/stock/users/u7")).path("counted"));
    }

    @Test
    void noteThatADayLostKeptEventsIsRestoredAndSavedAgain() {
        var app = TestApp.create();
        var day = TestClock.today();
        app.record("1", day);
        var loss = new Part.KeptLoss(day, 0);
        var parts = new ArrayList<>(BackupFile.parts(BackupFile.of(app)));
        parts.add(loss);

        var copy = restored(BackupFile.of(parts));

        assertTrue(BackupFile.parts(BackupFile.of(copy)).contains(loss));
    }

    private static void assertRefused(byte[] bad, String cause) {
        var app = TestApp.unused();

        assertProblem(restore(app, bad), 400, cause);

        assertProblem(app.get(""), 404);
        var purges = Partitions.prefix(Partitions.HOME) + "purges";
        for (var note : StoredKey.read(TestRedis.holderOf(purges), purges).values()) {
            if (note.startsWith(app.name() + " ")) {
                assertEquals(List.of(), new AppKeys(note.substring(note.indexOf(' ') + 1)).matching("*"));
            }
        }
    }

    private static byte[] flipped(byte[] bytes, int index) {
        var copy = bytes.clone();
        copy[index] ^= 1;
        return copy;
    }
}
