package io.rollcall.engine.merging;

import static io.rollcall.testing.Settled.count;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.nullValue;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.archive.Ageing;
import io.rollcall.engine.days.Leases;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.people.LinkedApps;
import io.rollcall.engine.people.MergeBacklog;
import io.rollcall.engine.write.Loaders;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.ids.UserId;
import io.rollcall.testing.Machine;
import io.rollcall.testing.Settled;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Links through the life of an app's data. */
@QuarkusTest
class MergingTest {
    private static final String HEADER = "user,anonymous_id,time,event\n";

    @Inject
    Ageing ageing;

    @Inject
    Apps apps;

    @Inject
    Loaders loaders;

    @Inject
    Leases leases;

    @Inject
    Exactness exactness;

    @Inject
    LinkedApps linkedApps;

    private TestApp app;

    @BeforeEach
    void createApp() {
        TestClock.set("2026-03-10T12:00:00Z");
        app = TestApp.create("{\"hotDays\": 2}");
    }

    @Test
    void archivedDaysAreMergedWithTheirKeptEvents() {
        upload(rows(700, n -> ",v" + n + ",2025-12-01T10:00:00Z,open")
                + rows(700, n -> n + ",,2025-12-01T11:00:00Z,buy"));
        ageing.settle(app);
        assertFalse(Ageing.files(app).isEmpty());

        ok(app.post(
                "identify",
                IntStream.range(0, 600).mapToObj(n -> link("" + n, "v" + n)).toList()));

        for (int archivedAgain = 0; archivedAgain < 2; archivedAgain++) {
            assertEquals(800, count(app, "dau?date=2025-12-01"));
            assertEquals(700, count(app, "dau?date=2025-12-01&event=open"));
            assertEquals(List.of("buy", "open"), keptEvents("5"));
            assertEquals(List.of("buy"), keptEvents("650"));
            ageing.settle(app);
        }
    }

    @Test
    void crowdIsMerged() {
        upload(rows(20_000, n -> ",v" + n + ",2026-03-10,open") + "ada,,2026-03-10,buy\n");

        ok(app.post(
                "identify",
                IntStream.range(0, 3000)
                        .mapToObj(n -> link("u" + n / 2, "v" + n))
                        .toList()));

        assertEquals(18_501, count(app, "dau"));
        assertEquals(18_500, count(app, "dau?event=open"));
    }

    @Test
    void userWhoseVisitHasExpiredIsNotNew() {
        upload(",v,2025-01-01,open\nada,,2026-03-10,buy\nbob,,2026-03-10,buy\n");
        ok(app.put("", "{\"keepDays\": 31}"));
        ageing.settle(app);

        identify("ada", "v");

        assertEquals(List.of("bob"), members("{\"firstSeen\": {\"from\": \"today\"}}"));
    }

    /** As an instance does that looked the visitor up just before the link. */
    @ParameterizedTest
    @ValueSource(ints = {1, 700})
    void lateWriteUnderTheVisitorIsMovedToo(int visitors) {
        ok(app.post(
                "identify",
                IntStream.range(0, visitors)
                        .mapToObj(n -> link("u" + n / 2, "v" + n))
                        .toList()));
        assertEquals(0, count(app, "dau"));

        try (var stalled = leases.await(MergeBacklog.lease(apps.get(app.name())))) {
            var loader = loaders.open(apps.get(app.name()));
            IntStream.range(0, visitors)
                    .forEach(n -> loader.add(UserId.anonymous("v" + n), TestClock.today(), Combination.PLAIN));
            loader.finish();
            ok(app.get("dau")).then().body("exact", is(false));
        }

        assertEquals((visitors + 1) / 2, count(app, "dau"));
        assertEquals(
                List.of("2026-03-10"), ok(app.get("users/u0/activity?from=-1d")).path("days"));
    }

    @Test
    void mergedUsersRepeatedEventIsMovedAlthoughItsRowIsNotWrittenAgain() {
        ok(app.post("events", Map.of("user", "old", "event", "buy", "time", "2026-03-10T10:00:00Z")));
        identify("ada", "old");
        assertEquals(1, count(app, "dau"));

        ok(app.post("events", Map.of("user", "old", "event", "buy", "time", "2026-03-10T11:00:00Z")));

        assertEquals(1, count(app, "dau"));
        assertEquals(List.of("buy", "buy"), keptEvents("ada"));
    }

    @Test
    void appWithVisitorsButNoLinkIsKnownToHaveNone() {
        upload(",v,2026-03-10,open\n");
        var found = apps.get(app.name());

        // That is known for as long as the last look at the apps with links is recent.
        Machine.await("a recent look", () -> !linkedApps.mayHave(found));
        identify("ada", "v");

        assertTrue(linkedApps.mayHave(found));
    }

    @Test
    void answerThatAMergeOverlapsIsNotExact() {
        upload(",v,2026-03-10,open\n");
        var watch = exactness.watch(apps.get(app.name()));
        assertTrue(watch.exact());

        identify("ada", "v");
        assertEquals(1, count(app, "dau"));

        assertFalse(watch.exact());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void importsEarliestLinkWinsInAnyOrderOfRows(int seed) {
        var rows = new ArrayList<>(List.of(
                ",v,2026-03-01T09:00:00Z,open",
                "zoe,v,2026-03-02T09:00:00Z,login",
                "ada,v,2026-03-03T09:00:00Z,login",
                "zoe,v,2026-03-04T09:00:00Z,login",
                ",v,2026-03-05T09:00:00Z,open",
                ",w,2026-03-05T09:00:00Z,open"));
        Collections.shuffle(rows, new Random(seed));

        upload(String.join("\n", rows));

        ok(app.get("mau")).then().body("count", is(3), "exact", is(true));
        assertEquals(List.of("login", "login", "open", "open"), keptEvents("zoe"));
    }

    @Test
    void importIntoAnAppThatCountsNoVisitorsSkipsThoseWhoAreNotLinked() {
        ok(app.put("", "{\"countAnonymous\": false}"));
        identify("bob", "x");
        var file = (HEADER + ",v,2026-03-01,open\n,w,2026-03-01,open\n,x,2026-03-01,open\nada,v,2026-03-02,login")
                .getBytes(UTF_8);

        for (var dryRun : List.of(true, false)) {
            ok(app.request().body(file).post("imports?dryRun=" + dryRun))
                    .then()
                    .body("accepted", is(3), "skipped", is(1));
        }

        assertEquals(
                Set.of("ada", "bob"),
                Set.copyOf(members("{\"active\": {\"from\": \"2026-03-01\", \"to\": \"2026-03-01\"}}")));
    }

    @Test
    void undoTakesOutTheLinksThatOnlyTheImportMade() {
        ok(app.post("events", Map.of("anonymousId", "moved", "time", "2026-03-01")));
        String id = upload(Stream.of("moved", "own", "again", "confirmed")
                .map(visitor -> ",%s,2026-03-02,open\nu-%<s,%<s,2026-03-03,login\n".formatted(visitor))
                .collect(Collectors.joining()));
        upload("u-again,again,2026-03-04,login");
        identify("u-confirmed", "confirmed");

        ok(app.delete("imports/{id}?dryRun=true", id)).then().body("links", is(2), "movedUsers", is(1));
        ok(app.delete("imports/{id}", id));

        assertEquals(Set.of("u-moved", "u-again"), Set.copyOf(members("{\"active\": {\"from\": \"2026-03-01\"}}")));
        Stream.of("moved", "own", "again", "confirmed")
                .forEach(visitor -> ok(app.post("events", Map.of("anonymousId", visitor))));
        assertEquals(Set.of("moved", "own"), Set.copyOf(members("{\"anonymous\": true}")));
        assertEquals(
                Set.of("moved", "own", "u-again", "u-confirmed"),
                Set.copyOf(members("{\"active\": {\"from\": \"today\"}}")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ada", "v", "w"})
    void eitherIdShowsAndErasesThePerson(String id) {
        upload(",v,2026-03-01,open\nada,v,2026-03-02,login\nbob,x,2026-03-02,login\n,y,2026-03-02,open\n");
        ok(app.post("events", Map.of("anonymousId", "w", "time", "2026-03-03")));
        identify("ada", "w");
        assertEquals(3, count(app, "mau"));
        ok(app.get("users/{id}/activity?from=2026-03-01", id))
                .then()
                .body("user", is("ada"), "anonymousIds", contains("v", "w"), "days.size()", is(3));
        ok(app.get("users/{id}", id)).then().body("user", is("ada"), "anonymousIds", contains("v", "w"));

        assertEquals(204, app.delete("users/{id}", id).statusCode());

        assertEquals(Set.of("bob", "y"), Set.copyOf(members("{\"active\": {\"from\": \"2026-03-01\"}}")));
        Stream.of("ada", "v", "w")
                .forEach(gone -> assertEquals(
                        Map.of("user", gone), ok(app.get("users/" + gone)).as(Map.class)));
        ok(app.post("events", Map.of("anonymousId", "v")));
        assertEquals(Set.of("v", "y"), Set.copyOf(members("{\"anonymous\": true}")));
    }

    @Test
    void visitorWhoIsNotLinkedCanBeShownAndErased() {
        upload(",v,2026-03-01,open\n");
        ok(app.get("users/v/activity?from=2026-03-01"))
                .then()
                .body("user", nullValue(), "anonymousIds", contains("v"), "days.size()", is(1));

        app.delete("users/v");

        assertEquals(0, count(app, "mau"));
    }

    @Test
    void erasingAUserSparesTheUserWhoseIdTheirBrowserHad() {
        upload(",17,2026-03-01,open\nada,17,2026-03-02,login\n17,,2026-03-02,buy\n");
        ok(app.post("blacklist", Map.of("user", "17")));

        app.delete("users/ada");

        assertEquals(List.of("17"), members("{\"active\": {\"from\": \"2026-03-01\"}}"));
        ok(app.get("access?user=17")).then().body("allowed", is(false));
    }

    @Test
    void backupHoldsLinksEvenBeforeTheyAreMerged() {
        upload(",v,2026-03-01,open\n,w,2026-03-01,open\n,x,2026-03-01,open\nada,v,2026-03-02,login\n");
        byte[][] file = new byte[1][];
        leases.holdOff(MergeBacklog.lease(apps.get(app.name())), () -> {
            identify("ada", "w");
            file[0] = ok(app.get("backup")).asByteArray();
        });

        app = TestApp.unused(5);
        ok(app.request().body(file[0]).put("backup"));

        ok(app.get("dau?date=2026-03-01")).then().body("count", is(2), "exact", is(true));
        assertEquals(List.of("x"), members("{\"anonymous\": true}"));
        ok(app.post("identify", link("bob", "v"))).then().body("refused", is(1));
        assertEquals(Set.of("v", "w"), Set.copyOf(ok(app.get("users/ada")).<List<String>>path("anonymousIds")));
    }

    private static String rows(int count, IntFunction<String> row) {
        return IntStream.range(0, count).mapToObj(row).collect(Collectors.joining("\n", "", "\n"));
    }

    private static Map<String, String> link(String user, String visitor) {
        return Map.of("user", user, "anonymousId", visitor);
    }

    private String upload(String rows) {
        return ok(app.request().body((HEADER + rows).getBytes(UTF_8)).post("imports?user=user&anonymous=anonymous_id"))
                .path("id");
    }

    private void identify(String user, String visitor) {
        ok(app.post("identify", link(user, visitor))).then().body("linked", is(1));
    }

    private List<String> keptEvents(String user) {
        return ok(app.get("users/" + user)).<List<String>>path("events.event").stream()
                .sorted()
                .toList();
    }

    private List<String> members(String expression) {
        return Settled.answer(() -> app.post("query/members", expression))
                .required("users")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }
}
