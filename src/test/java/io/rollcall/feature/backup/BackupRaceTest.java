package io.rollcall.feature.backup;

import static io.rollcall.feature.backup.BackupFile.restored;
import static io.rollcall.testing.TestApp.ok;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.lessThanOrEqualTo;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.ids.Position;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.TestApp;
import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Writes that land between two records of a backup, at the worst moments. */
@QuarkusTest
class BackupRaceTest {
    private static final String DAY = "2025-05-01";

    @Inject
    Backups backups;

    @Inject
    Restores restores;

    private TestApp app;

    @BeforeEach
    void createApp() {
        app = TestApp.create("{\"hotDays\": 36600}");
    }

    @Test
    void dictionaryThatSplitsWhileItIsReadLosesNoIdAndReusesNoPosition() {
        var users = IntStream.range(0, 4500).mapToObj(n -> "user-" + n).toList();
        var early = users.subList(0, 1500);
        record(app, early, DAY, "view");
        var next = new AtomicInteger(1500);

        var copy = backUp(part -> {
            if ((part instanceof Part.Ids && next.get() < 4000) || part instanceof Part.Header) {
                record(app, users.subList(next.get(), next.addAndGet(500)), DAY, "view");
            }
        });

        assertEquals(4000, next.get());
        assertEquals(Set.copyOf(users.subList(0, 2000)), members(copy, DAY));
        record(copy, users.subList(1000, 4500), "2025-05-02", "view");
        assertEquals(Set.copyOf(users.subList(1000, 4500)), members(copy, "2025-05-02"));
        assertEquals(1000, copy.count("active?from=2025-05-01&to=2025-05-02&minDays=all"));
    }

    @Test
    void backupFailsRatherThanHoldAUserWhoWasErasedMeanwhile() {
        record(app, List.of("ada", "bob"), DAY, "view");

        var refusal = assertThrows(
                Conflict.class,
                () -> backUp(part -> {
                    if (part instanceof Part.KeptEvents) {
                        assertEquals(204, app.delete("users/ada").statusCode());
                    }
                }));

        assertThat(refusal.detail(), containsString("erased"));
        assertEquals(Set.of("bob"), members(backUp(part -> {}), DAY));
    }

    @Test
    void restoreLeavesOutWhoWasErasedSinceEvenOnceTheAppIsDeleted() {
        app.delete("users/back");
        record(app, List.of("7", "ada", "banned", "back"), DAY, "view");
        ok(app.post("blacklist", "{\"user\": \"banned\"}"));
        var file = BackupFile.of(app);
        List.of("7", "ada").forEach(user -> app.delete("users/" + user));
        ok(app.delete("users/banned?keepBan=true"));

        assertEquals(Set.of("back"), members(restored(file), DAY));
        assertEquals(2, app.delete("").statusCode() / 100);
        var copy = restored(file);

        assertEquals(Set.of("back"), members(copy, DAY));
        assertEquals(1, ok(copy.get("totals?from=" + DAY)).<Integer>path("events"));
        assertEquals(false, ok(copy.get("access?user=banned")).path("allowed"));
    }

    @Test
    void segmentsThatStopBeingSetsKeepTheirMembersOnce() {
        var client = QuickClient.of(app);
        int segments = 80;
        IntStream.range(0, segments)
                .forEach(n -> client.send("PUT flags/member/users/" + (n * Position.SEGMENT_BITS + 4000))
                        .json());
        var crowd = new byte[segments * Position.SEGMENT_BYTES];
        IntStream.range(0, segments)
                .forEach(n ->
                        Arrays.fill(crowd, n * Position.SEGMENT_BYTES, n * Position.SEGMENT_BYTES + 100, (byte) -1));

        var copy =
                backUp(once(Part.Key.class, () -> ok(app.request().body(crowd).post("flags/member/bitmap"))));

        assertEquals(segments * 801L, copy.count("flags/member"));
        assertEquals(List.of(), AppKeys.of(copy).matching("flag:*~"));
    }

    @Test
    void eventThatIsInTheFileIsAmongEveryoneToo() {
        record(app, List.of("1"), DAY, "buy");
        record(app, List.of("" + Position.SEGMENT_BITS), DAY, "buy");

        // The first segment has been read by then, and the second has not.
        var copy = backUp(once(
                Part.DayRows.class, () -> record(app, List.of("2", "" + (Position.SEGMENT_BITS + 1)), DAY, "view")));

        assertEquals(1, copy.count("dau?event=view&date=" + DAY));
        assertEquals(3, members(copy, DAY).size());
    }

    @Test
    void feedThatIsReplacedWhileItIsReadComesBackWhole() {
        putFeed(10);
        var replaced = new AtomicBoolean();

        var copy = backUp(part -> {
            if (part instanceof Part.Key key && key.kind() == KeyKind.FEED_CHUNK && !replaced.getAndSet(true)) {
                putFeed(11);
            }
        });

        assertEquals(true, ok(copy.get("access?ip=10.0.0.2")).path("allowed"));
        assertEquals(false, ok(copy.get("access?ip=11.0.0.2")).path("allowed"));
        assertEquals(
                AppKeys.of(app).matching("lists:chunk:*").size(),
                AppKeys.of(copy).matching("lists:chunk:*").size());
    }

    @Test
    void stockIsNeverRestoredHigherThanItsBuyersLeftIt() {
        app.put("counters/stock", "{\"value\": 100}");
        var client = QuickClient.of(app);
        var buyers = new AtomicInteger();

        var copy = backUp(part -> client.send(
                        "POST counters/stock/add", "{\"by\": -1, \"user\": " + buyers.incrementAndGet() + "}")
                .json());

        var stock = ok(copy.get("counters/stock")).jsonPath();
        assertThat(stock.getInt("value"), lessThanOrEqualTo(100 - stock.getInt("users")));
        assertThat(stock.getInt("users"), greaterThan(0));
    }

    @Test
    void appThatIsDeletedMeanwhileHasNoBackup() {
        record(app, List.of("ada"), DAY, "buy");

        assertThrows(
                Conflict.class,
                () -> backUp(once(Part.DayRows.class, () -> {
                    app.delete("");
                    app.put("", "{}");
                })));
    }

    @Test
    void appThatGetsDataDuringARestoreKeepsIt() throws IOException {
        var file = new ByteArrayInputStream(BackupFile.unpacked(BackupFile.of(List.of(BackupFile.HEADER)))) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                if (available() == 0) {
                    record(app, List.of("ada"), DAY, "buy");
                }
                return super.read(into, offset, length);
            }
        };

        assertThrows(Conflict.class, () -> restores.restore(app.name(), file));

        assertEquals(Set.of("ada"), members(app, DAY));
    }

    private TestApp backUp(Consumer<Part> afterEach) {
        var parts = new ArrayList<Part>();
        backups.save(backups.begin(app.name()), part -> {
            parts.add(part);
            afterEach.accept(part);
        });
        return restored(BackupFile.of(parts));
    }

    private static Consumer<Part> once(Class<? extends Part> kind, Runnable write) {
        var done = new AtomicBoolean();
        return part -> {
            if (kind.isInstance(part) && !done.getAndSet(true)) {
                write.run();
            }
        };
    }

    private void putFeed(int network) {
        var lines = IntStream.range(0, 40_000)
                .mapToObj(n -> network + "." + n / 32_768 + "." + n / 128 % 256 + "." + n % 128 * 2);
        ok(app.request().body(lines.collect(joining("\n"))).put("blacklist/feeds/bad"));
    }

    private static void record(TestApp app, List<String> users, String day, String event) {
        ok(app.post(
                "events",
                users.stream()
                        .map(user -> Map.of("user", user, "time", day, "event", event))
                        .toList()));
    }

    private static Set<String> members(TestApp app, String day) {
        List<String> users = ok(app.post("query/members?limit=10000", Map.of("active", Map.of("from", day, "to", day))))
                .path("users");
        assertEquals(app.count("dau?date=" + day), users.size());
        return Set.copyOf(users);
    }
}
