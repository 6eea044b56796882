package io.rollcall.feature.structures.experiments;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.platform.ids.UserId;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.Machine;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.SampleFiles;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestRedis;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ExperimentTest {
    private static final String HALVES = "{\"arms\": {\"control\": 50, \"new\": 50}}";
    private static final List<String> USERS = IntStream.range(0, 120)
            .mapToObj(n -> n % 2 == 0 ? "" + n : "user-" + n)
            .toList();

    private TestApp app;

    @BeforeEach
    void createApp() {
        app = TestApp.create();
    }

    @Test
    void nobodyChangesArmWhenCoverageWeightsOrArmsChange() {
        app.put("experiments/checkout", "{\"arms\": {\"control\": 50, \"new\": 50}, \"coverage\": 0.2}");
        var early = enrolAll();
        assertEquals(armsBy(new Design(Map.of("control", 1.0, "new", 1.0), 0.2, "checkout")), early);
        assertEquals(sizes(early), ok(app.get("experiments/checkout")).path("users"));

        ok(app.put("experiments/checkout", "{\"coverage\": 1, \"arms\": {\"bold\": 1, \"control\": 0, \"new\": 0}}"));
        var all = enrolAll();
        USERS.forEach(user -> assertEquals(early.getOrDefault(user, "bold"), all.get(user)));

        ok(app.put("experiments/checkout", "{\"coverage\": 0}"));
        assertEquals(all, enrolAll());
        assertEquals(sizes(all), ok(app.get("experiments/checkout")).path("users"));
    }

    @Test
    void resultsAreInexactIfAGoalsAmountWasNotKept() {
        ok(app.put("", "{\"keepEvents\": false}"));
        app.put("experiments/checkout", "{\"arms\": {\"only\": 1}}");
        ok(app.post("experiments/checkout/users", "[{\"user\": \"ada\", \"time\": \"2026-03-01T09:00:00Z\"}]"));

        ok(app.post("events", Map.of("user", "ada", "event", "buy", "time", "2026-03-02", "amount", 5)));

        assertEquals(List.of(1, 1, false), results(""));
    }

    @Test
    void lookingUpOrBeingOutsideTheCoverageStoresNothing() {
        app.put("experiments/checkout", HALVES);
        assertEquals(
                "{\"arm\":null}", ok(app.get("experiments/checkout/users/ada")).asString());
        ok(app.put("experiments/checkout", "{\"coverage\": 0}"));
        assertEquals(
                "{\"arm\":null}", ok(app.post("experiments/checkout/users/ada")).asString());

        assertEquals(AppKeys.of(app).matching("definitions:*"), AppKeys.of(app).matching("*"));
    }

    @Test
    void armsAreSetsInQueries() {
        app.put("experiments/checkout", HALVES);
        var arms = enrolAll();
        var buyers = USERS.subList(0, 30);
        ok(app.post(
                "events",
                buyers.stream()
                        .map(user -> Map.of("user", user, "time", "2025-05-01"))
                        .toList()));
        var arm = Map.of("arm", Map.of("experiment", "checkout", "name", "new"));
        var active = Map.of("active", Map.of("from", "2025-05-01", "to", "2025-05-01"));

        List<String> members = ok(app.post("query/members", Map.of("and", List.of(arm, active))))
                .path("users");

        assertEquals(
                buyers.stream().filter(user -> arms.get(user).equals("new")).collect(toSet()), Set.copyOf(members));
        assertEquals(
                sizes(arms).get("control"),
                ok(app.post("query", Map.of("not", arm))).path("count"));
        assertProblem(
                app.post("query", Map.of("arm", Map.of("experiment", "checkout", "name", "old"))), 404, "'control'");
    }

    @Test
    void requestThatReadTheArmsBeforeOneWasAddedEnrolsNobody() {
        app.put("experiments/checkout", HALVES);
        var catalog = AppKeys.of(app).matching("definitions:experiment").get(0);
        var outdated = (String) TestRedis.holderOf(catalog).call("HGET", catalog, "checkout");
        ok(app.put("experiments/checkout", "{\"arms\": {\"bold\": 1, \"control\": 0, \"new\": 0}}"));
        ok(app.post("experiments/checkout/users/ada"));

        TestRedis.holderOf(catalog).call("HSET", catalog, "checkout", outdated);

        assertProblem(app.post("experiments/checkout/users/ada"), 503, "send it again");
    }

    @Test
    void armFromElsewhereIsKeptWhateverTheCoverageButNeverReplacesOne() {
        app.put("experiments/checkout", "{\"arms\": {\"a\": 1, \"b\": 0}, \"coverage\": 0}");
        String ada = "experiments/checkout/users/ada";

        assertProblem(app.post(ada, "{\"arm\": \"c\"}"), 400, "'c'", "'b'");
        assertEquals("b", ok(app.post(ada, "{\"arm\": \"b\"}")).path("arm"));
        assertEquals("b", ok(app.post(ada, "{\"arm\": \"a\"}")).path("arm"));
        assertEquals("b", ok(app.post(ada, "{}")).path("arm"));

        var results =
                ok(app.get("experiments/checkout/results?from=2026-03-01")).jsonPath();
        assertEquals("a", results.getString("control"));
        assertEquals(List.of(0, 1), List.of(results.getInt("arms.a.users"), results.getInt("arms.b.users")));
        assertProblem(app.get("experiments/checkout/results?from=2026-03-01&control=c"), 400, "'c'");
        assertProblem(app.get("experiments/checkout/results"), 400, "from");
        assertProblem(app.get("experiments/other/results?from=2026-03-01"), 404, "'other'");
    }

    @Test
    void mistakesAreNamed() {
        assertProblem(app.put("experiments/checkout", "{}"), 400, "arms");
        assertProblem(app.put("experiments/checkout", "{\"arms\": {\"a\": -1}}"), 400, "'a'");
        assertProblem(app.put("experiments/checkout", "{\"arms\": {\"a\": 0}}"), 400, "weight 0");
        assertProblem(app.put("experiments/checkout", "{\"arms\": {\"a\": 1}, \"coverage\": 20}"), 400, "0.2");
        app.put("experiments/checkout", HALVES);

        assertProblem(app.put("experiments/checkout", "{\"arms\": {\"new\": 1}}"), 409, "'control'");
        assertProblem(app.put("experiments/checkout", "{\"salt\": \"pepper\"}"), 409, "salt");
    }

    private Map<String, String> enrolAll() {
        var arms = new HashMap<String, String>();
        for (var user : USERS) {
            var arm = QuickClient.of(app)
                    .send("POST experiments/checkout/users/" + user)
                    .json()
                    .get("arm");
            if (!arm.isNull()) {
                arms.put(user, arm.asText());
            }
        }
        return arms;
    }

    private static Map<String, String> armsBy(Design design) {
        var arms = new HashMap<String, String>();
        USERS.forEach(user -> design.armFor(UserId.parse(user)).ifPresent(arm -> arms.put(user, arm)));
        return arms;
    }

    private static Map<String, Integer> sizes(Map<String, String> arms) {
        return arms.values().stream().collect(toMap(arm -> arm, arm -> 1, Integer::sum));
    }

    @Test
    void manyAreEnrolledAtOnceAsIfOneByOne() {
        app.put("experiments/checkout", "{\"arms\": {\"control\": 1, \"new\": 1}, \"coverage\": 0.5}");
        var expected = armsBy(new Design(Map.of("control", 1.0, "new", 1.0), 0.5, "checkout"));
        String users = "experiments/checkout/users";
        assertProblem(app.post(users, "[{\"user\": 1}, {\"user\": 2, \"time\": \"soon\"}]"), 400, "entry 1", "'soon'");
        assertProblem(
                app.post(users, "[{\"user\": 1, \"arm\": \"new\"}, {\"user\": 2, \"arm\": \"old\"}]"), 400, "'old'");
        assertProblem(app.post(users, "[null]"), 400);
        assertEquals(List.of(), AppKeys.of(app).matching("experiment:*"));

        var answer = ok(
                app.post(users, USERS.stream().map(user -> Map.of("user", user)).toList()));

        assertEquals(expected.size(), answer.<Integer>path("accepted"));
        assertEquals(USERS.size() - expected.size(), answer.<Integer>path("skipped"));
        ok(app.put("experiments/checkout", "{\"coverage\": 0}"));
        assertEquals(expected, enrolAll());
    }

    @Test
    void erasureTakesTheTimeOfEnrolmentToo() {
        app.put("experiments/checkout", HALVES);
        ok(app.post("experiments/checkout/users/ada", "{\"time\": 1772443800000}"));
        assertEquals(1, AppKeys.of(app).matching("experiment:*:times:*").size());

        app.delete("users/ada");

        assertEquals(List.of(), AppKeys.of(app).matching("experiment:*:times:*"));
    }

    @Test
    void goalBeforeTheEnrolmentIsNoConversion() {
        app.put("experiments/checkout", "{\"arms\": {\"only\": 1}}");
        ok(app.request().body(SampleFiles.read("goal-before-enrolment.csv")).post("imports"));
        ok(app.post("experiments/checkout/users", "[{\"user\": 1}, {\"user\": 2}]"));
        assertEquals(List.of(2, 0, true), results(""));
        assertEquals(List.of(0, 0, true), results("&to=2026-03-31"));

        ok(app.post("experiments/checkout/users/1", "{\"time\": \"2026-03-02T12:00:00Z\"}"));
        assertEquals(List.of(2, 1, false), results(""));

        ok(app.post("experiments/checkout/users/1?time=2026-03-01"));
        ok(app.post("experiments/checkout/users/1?time=2026-03-09"));
        assertEquals(List.of(2, 1, true), results(""));
    }

    @Test
    void enrolmentOfAnEarlierReleaseCountsButIsInexactWhereItsTimeMatters() {
        app.put("experiments/checkout", "{\"arms\": {\"only\": 1}}");
        app.record("other", LocalDate.of(2026, 3, 2), "buy");
        ok(app.post("experiments/checkout/users/ada"));
        AppKeys.of(app)
                .matching("experiment:*:times:*")
                .forEach(key -> TestRedis.holderOf(key).call("DEL", key));
        assertEquals(List.of(1, 0, true), results(""));
        assertEquals(List.of(1, 0, false), results("&to=2026-03-31"));

        app.record("ada", LocalDate.of(2026, 3, 2), "buy");

        assertEquals(List.of(1, 1, false), results(""));
    }

    private List<Object> results(String more) {
        var results = ok(app.get("experiments/checkout/results?event=buy&from=2026-03-01" + more));
        return List.of(results.path("arms.only.users"), results.path("arms.only.converted"), results.path("exact"));
    }

    @Test
    void visitorsArmAndTimePassToTheUserUnlessTheyHaveTheirOwn() {
        app.put("experiments/checkout", "{\"arms\": {\"only\": 1, \"closed\": 0}}");
        String closed = "{\"arm\": \"closed\", \"time\": \"2026-03-01T10:00:00Z\"}";
        ok(app.post("events", "{\"anonymousId\": \"seen\", \"event\": \"buy\", \"time\": \"2026-03-02\"}"));
        ok(app.post("experiments/checkout/users/seen", closed));
        ok(app.post("experiments/checkout/users/unseen?anonymous=true", closed));
        ok(app.post("experiments/checkout/users/other?anonymous=true", closed));
        ok(app.post("experiments/checkout/users/cy"));
        String results = "experiments/checkout/results?event=buy&from=2026-03-01";
        assertEquals(1, ok(app.get(results)).<Integer>path("arms.closed.converted"));

        ok(app.post("identify", """
            [{"user": "ada", "anonymousId": "seen"}, {"user": "bob", "anonymousId": "unseen"}, {"user": "cy", "anonymousId": "other"}]"""));

        assertEquals("closed", ok(app.get("experiments/checkout/users/ada")).path("arm"));
        assertEquals("closed", ok(app.post("experiments/checkout/users/bob")).path("arm"));
        assertEquals("only", ok(app.post("experiments/checkout/users/other")).path("arm"));
        app.record("ada", LocalDate.of(2026, 3, 3), "buy");
        Machine.await("the merge", () -> app.get(results).<Boolean>path("exact"));
        assertEquals(
                Map.of("closed", 2, "only", 1),
                ok(app.get("experiments/checkout")).path("users"));
        assertEquals(1, ok(app.get(results)).<Integer>path("arms.closed.converted"));
        assertEquals(List.of("seen"), ok(app.get("users/ada/events")).path("anonymousIds"));
        assertEquals("ada", ok(app.get("users/seen/events")).path("user"));
    }
}
