package io.rollcall.upgrade;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static io.rollcall.upgrade.SeededEvents.TODAY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.restassured.http.ContentType;
import io.rollcall.testing.Machine;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import io.rollcall.upgrade.SeededEvents.Choice;
import io.rollcall.upgrade.SeededEvents.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An instance of this build joins one of an earlier release, which then leaves, all under traffic. */
@Tag("released")
class RollingUpgradeIT {
    private static final int DAYS = 16;
    private static final int HOT_DAYS = 12;

    /** The earlier build is sent nothing later than this many days ago. */
    private static final int LAST_EARLIER_AGO = 3;

    private final Deployment deployment = new Deployment();
    private final Service current = deployment.current();
    private final TestApp shop = TestApp.named("shop");
    private final TestApp club = TestApp.named("club");
    private final SeededEvents log = new SeededEvents(Long.getLong("fuzz.seed", 1));
    private final List<Event> held = new ArrayList<>();
    private int version;
    private Service earlier;

    @AfterEach
    void stop() {
        deployment.close();
    }

    @ParameterizedTest(name = "from version {0}")
    @ValueSource(ints = {2, 1})
    void nothingIsLostOrMisread(int from) {
        version = from;
        earlier = deployment.ofVersion(version);
        storeWithTheEarlierBuild();
        var newcomers = new Newcomers(club, earlier);
        current.start();
        Machine.await("both on the roster", () -> instances(current) == 2 && instances(earlier) == 2);
        newcomers.sendTo(earlier, current);

        newInstanceHoldsEventsAndServesTheRest();
        newInstanceRefusesWhatTheEarlierOneWouldMisread();
        var backup = earlierInstanceWorksAsBefore();

        newcomers.sendTo(current);
        earlier.stop();
        newInstanceCatchesUp();
        int visited = newcomers.stop();
        Deployment.awaitExact(current);
        assertEquals(visited, club.on(current).count("dau?event=visit"));
        assertEquals(visited, club.on(current).count("dau?event=sign-in"));
        assertEquals(visited, club.on(current).count("dau"));
        assertEquals(false, ok(TestApp.named("default").on(current).get("")).path("keepEvents"));

        var copy = TestApp.named("copy").on(current);
        ok(copy.request().contentType(ContentType.BINARY).body(backup).put("backup"));
        assertEquals(version == 1 ? 409 : 200, copy.get(twoTagsFrom(DAYS)).statusCode());
        if (version == 1) {
            twoTagsWorkFromTheFirstDayThatTheEarlierBuildDidNotStore(shop.on(current));
        }

        assertNotEquals(0, earlier.launch().awaitExit(), earlier::log);
        assertTrue(earlier.log().contains("Redis_holds_format_3"), earlier::log);
        Deployment.awaitExact(current);
        log.check(QuickClient.of(shop, current), DAYS);
    }

    private void storeWithTheEarlierBuild() {
        Deployment.awaitExact(earlier.start());
        assertEquals(
                201,
                shop.on(earlier)
                        .put("", SeededEvents.settings(", \"hotDays\": " + HOT_DAYS))
                        .statusCode());
        assertEquals(201, club.on(earlier).put("", SeededEvents.settings("")).statusCode());
        ok(shop.on(earlier).post("events", log.add(log.next(600, DAYS - 1, LAST_EARLIER_AGO))));
        ok(club.on(earlier).post("blacklist", Map.of("user", Newcomers.BANNED)));
        Machine.await(
                "the ban",
                () -> !answer(club, earlier, "GET access?user=" + Newcomers.BANNED)
                        .required("allowed")
                        .asBoolean());
        deployment.awaitGoneBefore(shop, TODAY.minusDays(HOT_DAYS - 1));
    }

    private void newInstanceHoldsEventsAndServesTheRest() {
        held.addAll(log.next(500, DAYS - 1, 0));
        assertEquals(202, shop.on(current).post("events", held).statusCode());

        if (version == 1) {
            assertProblem(shop.on(current).get("mau"), 503, "earlier release");
        } else {
            log.check(QuickClient.of(shop, current), DAYS);
            assertFalse(answer(shop, current, "GET mau").required("exact").asBoolean());
        }
        ok(club.on(current).post("blacklist", Map.of("user", "eve")));
        answer(club, current, "PUT flags/member/users/bob");
        answer(club, current, "PUT flags/member/users/ada");
        answer(club, earlier, "PUT flags/member/users/bob");
        for (var service : List.of(current, earlier)) {
            // Two members, and not three: both builds give a user the same position.
            assertEquals(2, club.on(service).count("flags/member"));
            Machine.await(
                    "the ban",
                    () -> !answer(club, service, "GET access?user=eve")
                            .required("allowed")
                            .asBoolean());
        }
    }

    private void newInstanceRefusesWhatTheEarlierOneWouldMisread() {
        var app = shop.on(current);
        assertProblem(app.request().body("user,time\nada," + TODAY + "\n").post("imports"), 503);
        assertProblem(
                app.request()
                        .contentType(ContentType.BINARY)
                        .body(new byte[] {1})
                        .post("bitmaps/" + TODAY),
                503);
        assertProblem(app.delete("days?from={from}&to={to}", TODAY.minusDays(DAYS), TODAY), 503);
        assertProblem(app.delete("users/{user}", log.busiest(".*")), 503);
        assertProblem(app.get("backup"), 503);
        assertProblem(app.put("", "{\"keepEvents\": true}"), 503, "earlier release");
        assertProblem(TestApp.named("new").on(current).put("", "{}"), 503, "earlier release");
    }

    /** Returns its backup. The erased user also has events that the new instance holds. */
    private byte[] earlierInstanceWorksAsBefore() {
        var app = shop.on(earlier);
        ok(app.post("events", log.add(log.next(200, HOT_DAYS - 1, LAST_EARLIER_AGO))));
        log.check(QuickClient.of(shop, earlier), DAYS);
        var backup = ok(app.get("backup")).asByteArray();

        var erased = log.busiest(".{36}");
        assertEquals(204, app.delete("users/{user}", erased).statusCode());
        log.remove(event -> event.user().equals(erased));
        assertTrue(held.removeIf(event -> event.user().equals(erased)));

        log.check(QuickClient.of(shop, earlier), DAYS);
        return backup;
    }

    private void newInstanceCatchesUp() {
        var app = QuickClient.of(shop, current);
        log.add(held);
        Deployment.awaitConverted(Deployment.awaitExact(current));
        log.check(app, DAYS);
        ok(shop.on(current).post("events", log.add(log.next(200, DAYS - 1, 0))));
        log.check(app, DAYS);
    }

    private void twoTagsWorkFromTheFirstDayThatTheEarlierBuildDidNotStore(TestApp app) {
        var first = TODAY.minusDays(LAST_EARLIER_AGO - 1);
        assertProblem(app.get(twoTagsFrom(DAYS)), 409, first.toString());
        assertProblem(app.get(twoTagsFrom(LAST_EARLIER_AGO)), 409, first.toString());
        assertProblem(app.get("mau?by=os,country"), 409, first.toString());

        var both = Choice.tag("os", "ios").and(Choice.tag("country", "DE"));
        assertEquals(log.users(both, first, TODAY).size(), app.count(twoTagsFrom(LAST_EARLIER_AGO - 1)));
        log.checkSplit(QuickClient.of(app, current), Choice.tag("os", "ios"), "country", first);
    }

    private static String twoTagsFrom(int ago) {
        return "active?tag=os:ios&tag=country:DE&from=" + TODAY.minusDays(ago);
    }

    private static JsonNode answer(TestApp app, Service service, String question) {
        return QuickClient.of(app, service).send(question).json();
    }

    private static int instances(Service service) {
        return ok(service.request().get("/v1/instances"))
                .as(JsonNode.class)
                .required("instances")
                .size();
    }
}
