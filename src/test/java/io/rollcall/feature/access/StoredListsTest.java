package io.rollcall.feature.access;

import static io.rollcall.feature.access.Checks.allowsIp;
import static io.rollcall.feature.access.Checks.allowsUser;
import static io.rollcall.feature.access.Checks.postBitmap;
import static io.rollcall.feature.access.Checks.putFeed;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.feature.access.ip.Range;
import io.rollcall.feature.access.lists.Entry;
import io.rollcall.feature.access.lists.ListName;
import io.rollcall.feature.access.lists.Lists;
import io.rollcall.feature.access.lists.Rule;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.RealTime;
import io.rollcall.testing.Machine;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import io.rollcall.testing.TestRedis;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What other features rely on: the keys, the bitmaps and erasure. */
@QuarkusTest
class StoredListsTest {
    @Inject
    Apps apps;

    @Inject
    Rules rules;

    @Inject
    StoredLists stored;

    @Inject
    ListCaches caches;

    @Inject
    ListRepairs repairs;

    @Inject
    Bitmaps bitmaps;

    @Inject
    Dictionary dictionary;

    private TestApp http;
    private App app;

    @BeforeEach
    void createApp() {
        http = TestApp.create();
        app = apps.get(http.name());
    }

    @Test
    void queriesSeeTheUsersWhoseRulesHold() {
        ok(http.post("blacklist", Map.of("user", "ada")));
        ok(http.post("blacklist", Map.of("user", "brief", "ttlSeconds", 60)));
        ok(http.post("blacklist", Map.of("user", "2", "ttlSeconds", 60)));
        ok(http.post("whitelist", Map.of("user", "vip")));
        ok(postBitmap(http, "blacklist/users/bitmap", (byte) 0x30));
        ok(postBitmap(http, "blacklist/users/bitmap?base=9000000000", (byte) 0x80));
        assertEquals(Set.of("ada", "brief", "2", "3", "9000000000"), blacklisted());

        ok(http.delete("blacklist?user=3"));
        TestClock.advance(Duration.ofSeconds(61));

        assertEquals(Set.of("ada", "2", "9000000000"), blacklisted());
        assertEquals(StoredLists.NONE, stored.value(app, "blacklist:user:brief"));
    }

    @Test
    void newerCopyOverrulesWhatAnOldOneHasPutBack(@TempDir Path directory) {
        ok(http.post("blacklist", Map.of("user", "pardoned")));
        ok(http.post("blacklist", Map.of("user", "ada", "reason", "old")));
        var old = new ListCache(app, stored, repairs, new SavedLists(directory), RealTime.CLOCK);
        old.refresh(List.of());
        ok(http.delete("blacklist?user=pardoned"));
        ok(http.post("blacklist", Map.of("user", "ada", "reason", "new")));
        synchronized (caches.of(app)) {
            dropKeys();
            old.refresh(List.of());
        }

        caches.refresh(app);

        assertEquals(
                List.of("0 new"),
                old.refresh(List.of()).entries().stream().map(Entry::value).toList());
        assertTrue(allowsUser(http, "pardoned"));
    }

    @Test
    void racingChangesLeaveTheBitAsTheRuleIs() {
        Rule rule = Rule.of(ListName.BLACKLIST, "ada");
        for (int round = 0; round < 10; round++) {
            IntStream.range(0, 4).parallel().forEach(n -> {
                if (n % 2 == 0) {
                    rules.put(app, rule.list(), List.of(rule));
                } else {
                    rules.remove(app, rule);
                }
            });

            assertEquals(allowsUser(http, "ada") ? Set.of() : Set.of("ada"), blacklisted());
        }
    }

    @Test
    void anErasedUserIsNowhereInTheListsTheirLogOrTheirFile() throws IOException {
        ok(http.post("blacklist", Map.of("user", "erased-ada")));
        ok(http.post("whitelist", Map.of("user", "erased-ada")));
        ok(http.delete("whitelist?user=erased-ada"));
        ok(http.post("blacklist", Map.of("user", "bob")));

        ok(http.delete("users/erased-ada"));

        assertTrue(allowsUser(http, "erased-ada"));
        assertEquals(Set.of("bob"), blacklisted());
        String log = key("changes");
        assertEquals(List.of("blacklist:user:bob"), TestRedis.holderOf(log).call("ZRANGE", log, "0", "-1"));
        Path file =
                TestRedis.dataDir().resolve("lists").resolve(app.incarnation()).resolve("entries");
        assertFalse(Files.readString(file, ISO_8859_1).contains("erased-ada"));
    }

    @Test
    void keysCopiedOneByOneMakeAWorkingApp() {
        ok(http.post("blacklist", Map.of("user", "ada")));
        ok(putFeed(http, "blacklist/feeds/drop", "192.0.2.0/28"));
        TestApp restored = TestApp.create();
        App target = apps.get(restored.name());

        // The hardest order: the log, then the entries, and the feed's chunk last.
        TestRedis.keys(key("*")).stream().sorted(Comparator.reverseOrder()).forEach(key -> {
            TestRedis.holderOf(key).call("COPY", key, key.replace(app.incarnation(), target.incarnation()));
            caches.refresh(target);
        });

        assertFalse(allowsUser(restored, "ada"));
        assertFalse(allowsIp(restored, "192.0.2.1"));
    }

    @Test
    void aCopyThatIsPagesBehindCatchesUpByItself() {
        ok(http.post("blacklist", Map.of("user", "first")));

        for (int n = 0; n < 200; n++) {
            Rule rule = Rule.of(ListName.BLACKLIST, Range.parse("192.0.2." + n));
            stored.update(app, rule.field(), any -> Optional.of(rule));
        }

        Machine.await("the last rule", () -> !allowsIp(http, "192.0.2.199"));
        assertEquals(
                201,
                http.get("blacklist?limit=1000").jsonPath().getList("rules").size());
    }

    @Test
    void listsThatRedisLostWholeArePutBackAndALaterChangeStands() {
        ok(http.post("blacklist", Map.of("user", "ada")));
        ok(http.post("blacklist", Map.of("user", "bob", "reason", "old")));
        ok(putFeed(http, "blacklist/feeds/drop", "192.0.2.0/28"));
        Rule later = Rule.of(ListName.BLACKLIST, "bob").withTerms("new", null);

        synchronized (caches.of(app)) {
            dropKeys();
            stored.update(app, later.field(), any -> Optional.of(later));
        }
        caches.refresh(app);

        assertEquals("0 ", stored.value(app, "blacklist:user:ada"));
        assertEquals(later.value(), stored.value(app, later.field()));
        String chunk = TestRedis.keys(key("chunk:*")).get(0);
        assertEquals(-1, TestRedis.holderOf(chunk).number("TTL", chunk));
        assertFalse(allowsIp(http, "192.0.2.1"));
    }

    @Test
    void anOldCopyUndoesNothingThatANewerOneHasPutBack(@TempDir Path directory) {
        ok(http.post("blacklist", Map.of("user", "pardoned")));
        var old = new ListCache(app, stored, repairs, new SavedLists(directory), RealTime.CLOCK);
        old.refresh(List.of());
        ok(http.delete("blacklist?user=pardoned"));
        ok(http.post("blacklist", Map.of("user", "ada")));
        synchronized (caches.of(app)) {
            dropKeys();
        }
        caches.refresh(app);

        Lists read = old.refresh(List.of());

        assertEquals(
                List.of("blacklist:user:ada"),
                read.entries().stream().map(Entry::field).toList());
    }

    @Test
    void onlyTheChunksOfTheFeedInForceAreKeptAndTheyDoNotExpire() {
        ok(putFeed(http, "blacklist/feeds/drop", "192.0.2.1"));
        ok(putFeed(http, "blacklist/feeds/drop", "192.0.2.2"));

        List<String> chunks = TestRedis.keys(key("chunk:*"));
        assertEquals(1, chunks.size());
        assertEquals(-1, TestRedis.holderOf(chunks.get(0)).number("TTL", chunks.get(0)));
        ok(http.delete("blacklist/feeds/drop"));
        assertEquals(List.of(), TestRedis.keys(key("chunk:*")));
    }

    @Test
    void whatWouldNotFitIsRefused() {
        assertThrows(TooLarge.class, () -> caches.checkRoom(97L << 20));
        assertProblem(postBitmap(http, "blacklist/users/bitmap?base=" + Long.MAX_VALUE, (byte) 0xc0), 400, "base");
        assertTrue(allowsUser(http, "" + Long.MAX_VALUE));
    }

    private void dropKeys() {
        TestRedis.keys(key("*")).forEach(key -> TestRedis.holderOf(key).call("DEL", key));
    }

    private String key(String name) {
        return app.key(0, "lists") + ":" + name;
    }

    private Set<String> blacklisted() {
        List<Bitmap> set = rules.bitmaps(app, List.of("blacklist"));
        return bitmaps.segments(app).stream()
                .flatMap(segment ->
                        dictionary
                                .identify(
                                        app,
                                        segment,
                                        bitmaps.union(app, set, segment).stream()
                                                .toArray())
                                .stream())
                .map(UserId::text)
                .collect(toSet());
    }
}
