package io.rollcall.feature.traits;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.Response;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestRedis;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class TraitsTest {
    private static final LocalDate DAY = LocalDate.parse("2026-03-02");
    private static final String RANGE = "from=2026-03-02&to=2026-03-03";

    private TestApp app;

    @BeforeEach
    void create() {
        app = TestApp.create("{\"traitsFrom\": [\"plan\", \"source\"]}");
    }

    @Test
    void traitsAreSetChangedAndRemovedAndMakeNobodyActive() {
        assertEquals(Map.of("plan", "pro", "seats", "3"), patch("ada", "{\"plan\": \"pro\", \"seats\": 3}"));
        assertEquals(Map.of("plan", "free"), patch("ada", "{\"plan\": \"free\", \"seats\": null, \"other\": null}"));
        patch("7", "{\"plan\": \"free\"}");

        assertEquals(
                Map.of("plan", Map.of("free", 2), "seats", Map.of()),
                ok(app.get("traits")).path("traits"));
        assertEquals(0, app.count("mau"));
        assertEquals(204, app.delete("traits/plan").statusCode());
        assertEquals(Map.of(), traits("ada"));
        assertProblem(app.delete("traits/plan"), 404, "no trait");
    }

    @Test
    void fileFromASpreadsheetSetsTheSameTraitsAsAProgram() {
        patch("1", "{\"plan\": \"pro\", \"paying\": true}");

        ok(upload("traits", "User,Plan,PAYING\n2,pro,TRUE\n3,#N/A,False\n4,NaN,#REF!\n"));

        assertEquals(
                Map.of("plan", Map.of("pro", 2), "paying", Map.of("true", 2, "false", 1)),
                ok(app.get("traits")).path("traits"));
    }

    @Test
    void erasureTakesTheValuesThatAUserHadEarlier() {
        patch("ada", "{\"plan\": \"ada's first\", \"pet\": \"Rex\"}");
        patch("ada", "{\"plan\": \"ada's second\", \"pet\": null}");
        patch("bob", "{\"plan\": \"pro\"}");

        assertEquals(204, app.delete("users/ada").statusCode());

        assertEquals(
                Map.of("plan", List.of("pro"), "pet", List.of()),
                ok(app.get("")).path("traits"));
    }

    @Test
    void stickinessPutsAUserUnderTheFirstValueThatTheyHad() {
        ok(app.post("events", """
                {"user": 1, "time": "2026-03-02", "tags": {"os": "web"}}
                {"user": 1, "time": "2026-03-03", "tags": {"os": "ios"}}
                {"user": 2, "time": "2026-03-03", "tags": {"os": "ios"}}
                """));

        var often = ok(app.get("stickiness?by=os&" + RANGE));

        assertEquals(List.of(0, 1), often.path("by.web.histogram"));
        assertEquals(List.of(1, 0), often.path("by.ios.histogram"));

        // Many values are read a part at a time, and these come before both.
        for (int n = 0; n < 70; n++) {
            ok(app.post("events", Map.of("user", 1, "time", "2026-03-03", "tags", Map.of("os", "a" + n))));
        }
        assertEquals(List.of(0, 1), ok(app.get("stickiness?by=os&" + RANGE)).path("by.web.histogram"));
    }

    @Test
    void mistakesAreNamedAndChangeNothing() {
        patch("ada", "{\"plan\": \"pro\"}");

        assertProblem(app.patch("users/ada/traits", "{\"plan\": \"x\", \"a\": [1]}"), 400, "object or array");
        assertProblem(app.patch("users/ada/traits", Map.of("plan", "x".repeat(129))), 400, "128");
        assertProblem(app.patch("users/ada/traits", Map.of("a:b", "x")), 400, "colon");
        assertProblem(app.get("dau?trait=plan"), 400, "plan:pro");
        assertProblem(app.get("dau?trait=plan:prp"), 404, "plan:prp");
        assertProblem(app.get("dau?by=trait:plna"), 404, "plna");
        assertEquals(Map.of("plan", "pro"), traits("ada"));
    }

    @Test
    void appHasAHundredTraitsOfFiveThousandValues() {
        ok(upload("traits?trait=city", csv("user,city", 5000, n -> n + ",c" + n)));
        patch("ada", IntStream.range(1, 100).boxed().collect(Collectors.toMap(n -> "t" + n, n -> "x")));

        assertProblem(app.patch("users/1/traits", Map.of("city", "new")), 409, "5000 values");
        assertProblem(app.patch("users/1/traits", Map.of("city", "c9", "more", "x")), 409, "100 traits");
        assertEquals(Map.of("city", "c1"), traits("1"));
        assertEquals(Map.of("city", "c4999"), patch("1", Map.of("city", "c4999")));
        assertEquals(2, ok(app.get("traits")).<Integer>path("traits.city.c4999"));
    }

    @Test
    void fileIsReadAsPeopleSaveItAndAUsersLastRowWins() {
        var report = ok(upload("traits", """
                Customers in March

                User ID;Role;Email;Signed up
                ada;user;ada@example.com;2026-01-02
                bob;member;bob@example.com;2026-01-03
                ada;admin;ada@example.com;2026-01-02
                bob;;bob@example.com;2026-01-03
                NULL;admin;;
                """));

        assertEquals(List.of(5, 4, 1), List.of(report.path("rows"), report.path("accepted"), report.path("skipped")));
        assertThat(report.path("warnings"), hasItem(containsString("Signed up")));
        assertEquals(
                Map.of("Role", Map.of("admin", 1, "member", 1)),
                ok(app.get("traits")).path("traits"));
    }

    @Test
    void jsonMayBringATraitLate() {
        ok(upload(
                "traits",
                csv("{\"id\": 0, \"plan\": \"pro\"}", 3000, n -> "{\"id\": %d, \"plan\": \"free\"}".formatted(n + 1))
                        + "{\"id\": 0, \"role\": \"admin\"}\n"));

        assertEquals(Map.of("plan", "pro", "role", "admin"), traits("0"));
    }

    @Test
    void refusedFileAndDryRunChangeNothing() {
        assertProblem(upload("traits", "a,b\nx,y\n"), 400, "user=NAME");
        assertProblem(upload("traits?trait=plna", "user,plan\n1,pro\n"), 400, "plna");
        assertProblem(upload("traits", "user,plan\n1,pro\n2,free,more\n"), 400, "line 3", "maxBadPercent=50");
        assertEquals(
                List.of("user", "trait"),
                ok(upload("traits?dryRun=true", "user,plan\n1,pro\n")).path("roles"));

        assertEquals(Map.of(), ok(app.get("traits")).path("traits"));
    }

    @Test
    void sdksSetTheTraitsThatTheAppNames() {
        ok(app.post("segment/v1/batch", """
                {"batch": [{"type": "identify", "userId": "ada", "traits": {"plan": "free", "email": "a@example.com"}},
                  {"type": "identify", "userId": "ada", "context": {"traits": {"plan": "pro"}}},
                  {"type": "group", "userId": "ada", "traits": {"plan": "team"}}]}"""));
        ok(app.post("posthog/batch", """
                {"batch": [{"event": "a", "distinct_id": "bob", "properties": {"$set": {"plan": "pro"}, "$set_once": {"source": "ads"}}},
                  {"event": "$set", "distinct_id": "bob", "$set_once": {"source": "mail"}, "properties": {"$unset": ["plan"]}}]}"""));
        ok(app.post(
                "posthog/e",
                "{\"event\": \"$identify\", \"distinct_id\": \"bob\", \"$set_once\": {\"source\": \"web\"}}"));

        assertEquals(Map.of("plan", "pro"), traits("ada"));
        assertEquals(Map.of("source", "ads"), traits("bob"));
    }

    @Test
    void erasureTakesAValueThatWasOnlyTheUsers() {
        app.record("ada", DAY);
        patch("ada", "{\"plan\": \"pro\", \"nickname\": \"countess\"}");
        patch("bob", "{\"plan\": \"pro\"}");

        assertEquals(204, app.delete("users/ada").statusCode());

        assertEquals(Map.of("plan", "pro"), traits("bob"));
        assertEquals(0, app.count("dau?date={day}&trait=nickname:countess", DAY));
        for (var key : TestRedis.keys("*:trait:*:values")) {
            assertFalse(TestRedis.holderOf(key).call("HGETALL", key).toString().contains("countess"));
        }
    }

    @Test
    void everyAnalysisIsFilteredAndSplit() {
        assertEquals(
                201,
                app.put("experiments/x", "{\"arms\": {\"a\": 1, \"b\": 1}}").statusCode());
        for (var user : List.of("1", "2", "3")) {
            ok(app.post(
                    "experiments/x/users", List.of(Map.of("user", user, "arm", "a", "time", "2026-03-01T00:00:00Z"))));
        }
        ok(app.post("events", """
                {"user": 1, "time": "2026-03-02T10:00:00Z", "event": "view"}
                {"user": 2, "time": "2026-03-02T10:00:00Z", "event": "view"}
                {"user": 3, "time": "2026-03-02T10:00:00Z", "event": "view"}
                {"user": 1, "time": "2026-03-03T10:00:00Z", "event": "buy", "amount": 5}
                {"time": "2026-03-03T10:00:00Z", "event": "buy", "amount": 2}
                """));
        patch("1", "{\"plan\": \"pro\"}");
        patch("2", "{\"plan\": \"free\"}");
        var by = RANGE + "&by=trait:plan";
        var funnel = "{\"steps\": [%s], \"from\": \"2026-03-02\", \"to\": \"2026-03-02\", \"by\": \"trait:plan\"}";

        var totals = ok(app.get("totals?" + by));
        assertEquals(
                List.of(5, 2, 1),
                List.of(
                        totals.path("by.pro.amount"),
                        totals.path("by.'(none)'.amount"),
                        totals.path("by.free.events")));
        assertEquals(5, ok(app.get("totals?trait=plan:pro&" + RANGE)).<Integer>path("amount"));
        var steps = ok(app.post("funnel", funnel.formatted("{\"event\": \"view\"}, {\"event\": \"buy\"}")));
        assertEquals(List.of(1, 1), steps.path("by.pro.steps.users"));
        assertEquals(List.of(1, 0), steps.path("by.'(none)'.steps.users"));
        assertEquals(
                List.of(1),
                ok(app.post("funnel?trait=plan:free", funnel.formatted("{}"))).path("steps.users"));
        var results = ok(app.get("experiments/x/results?event=buy&" + by));
        assertEquals(
                List.of(1, 1, 0),
                List.of(
                        results.path("by.pro.arms.a.converted"),
                        results.path("by.free.arms.a.users"),
                        results.path("by.free.arms.a.converted")));
        assertEquals(List.of(1, 1), ok(app.get("retention?periods=1&" + by)).path("by.pro.cohorts[0].retained"));
        assertEquals(List.of(0, 1), ok(app.get("lifecycle?" + by)).path("by.free.points.dormant"));
        assertEquals(List.of(0, 1), ok(app.get("stickiness?" + by)).path("by.pro.histogram"));
    }

    @Test
    void lifecycleAndRetentionGoByFirstTouchAndAddUp() {
        ok(app.post("events", """
                {"user": 1, "time": "2026-02-01", "tags": {"source": "mail"}}
                {"user": 1, "time": "2026-03-02", "tags": {"source": "ads"}}
                {"user": 2, "time": "2026-03-02", "tags": {"source": "ads"}}
                {"user": 2, "time": "2026-03-03"}
                {"user": 3, "time": "2026-03-02"}
                """));

        var split = ok(app.get("lifecycle?by=source&" + RANGE));
        assertEquals(List.of(1, 0), split.path("by.ads.points.new"));
        assertEquals(List.of(1, 0), split.path("by.mail.points.resurrected"));
        assertEquals(List.of(1, 0), split.path("by.'(none)'.points.new"));
        assertEquals(
                split.<Object>path("by.ads.points"),
                ok(app.get("lifecycle?cohortTag=source:ads&" + RANGE)).path("points"));
        assertEquals(
                List.of(1, 0), ok(app.get("retention?by=source&" + RANGE)).path("by.'(none)'.cohorts[0].retained"));
        var often = ok(app.get("stickiness?by=source&" + RANGE));
        assertEquals(
                List.of(List.of(1, 1), List.of(1, 0)),
                List.of(often.path("by.ads.histogram"), often.path("by.'(none)'.histogram")));
    }

    @Test
    void fieldsAreSetsWhereverTheirUsersLie() {
        assertEquals(
                201, app.put("fields/score", "{\"bits\": 61, \"signed\": true}").statusCode());
        Map.of("1", 5L, "90000001", -7L, "ada", 1L << 59)
                .forEach((user, score) -> ok(app.patch("users/" + user + "/fields", Map.of("score", score))));
        app.record("bob", DAY);

        assertEquals(List.of("1", "ada"), members("{\"field\": {\"name\": \"score\", \"min\": 1}}"));
        assertEquals(
                List.of("90000001", "bob"), members("{\"field\": {\"name\": \"score\", \"min\": -7, \"max\": 4}}"));
        assertProblem(app.post("query", "{\"field\": {\"name\": \"scroe\"}}"), 404, "scroe");
    }

    @Test
    void audienceNamesWhatTheAppHasNeverSeen() {
        app.record("ada", DAY, "order");
        patch("ada", "{\"users\": \"many\"}");

        var saved = app.put("audiences/idle", """
                {"minus": [{"trait": {"users": "many"}}, {"or": [{"active": {"event": ["ordr", "order"], "tag": "os:ios"}},
                  {"flag": "vip"}, {"trait": {"plan": "pro"}}]}]}""");

        List<String> warnings = saved.path("warnings");
        assertEquals(4, warnings.size());
        List.of("ordr", "os:ios", "vip", "plan").forEach(name -> assertThat(warnings, hasItem(containsString(name))));
        assertEquals(warnings, ok(app.get("audiences/idle")).path("warnings"));
        assertEquals(warnings, ok(app.post("query", "{\"audience\": \"idle\"}")).path("warnings"));
    }

    @Test
    void traitInTheUrlNarrowsASetQuery() {
        List.of("ada", "bob").forEach(user -> app.record(user, DAY));
        patch("ada", "{\"plan\": \"pro\"}");

        assertEquals(
                List.of("ada"),
                ok(app.post("query/members?trait=plan:pro", "{\"active\": {}}")).path("users"));
    }

    private List<String> members(String expression) {
        return ok(app.post("query/members", expression)).path("users");
    }

    private Map<String, String> patch(String user, Object body) {
        return ok(app.patch("users/" + user + "/traits", body)).path("");
    }

    private Map<String, String> traits(String user) {
        return ok(app.get("users/" + user + "/traits")).path("");
    }

    private Response upload(String path, String file) {
        return app.request().contentType("text/csv").body(file.getBytes(UTF_8)).post(path);
    }

    private static String csv(String header, int rows, IntFunction<String> row) {
        return IntStream.range(0, rows).mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n"));
    }
}
