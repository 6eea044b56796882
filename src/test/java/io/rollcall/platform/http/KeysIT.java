package io.rollcall.platform.http;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.matchesPattern;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.testing.Service;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.RandomStringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("processes")
class KeysIT {
    /** The roles of the routes that each kind of key may call. */
    private static final Map<String, Set<String>> ALLOWED = Map.of(
            "ingest", Set.of("ingest"),
            "read", Set.of("read"),
            "write", Set.of("ingest", "read", "write"),
            "analyst", Set.of("read", "analyst"),
            "moderate", Set.of("read", "moderate"),
            "backup", Set.of("read", "backup"),
            "admin", Set.of("ingest", "read", "write", "analyst", "moderate", "backup", "admin"));

    private static Service service;

    @BeforeAll
    static void start() {
        service = new Service()
                .env(
                        "ROLLCALL_AUTH_INGEST_KEYS",
                        "secret-ingest,shop:secret-shop-ingest,default:secret-default-ingest,secret-both")
                .env(
                        "ROLLCALL_AUTH_READ_KEYS",
                        "secret-both,secret-read, shop:secret-shop-read,default:secret-default-read")
                .env("ROLLCALL_AUTH_WRITE_KEYS", "secret-write,shop:secret-shop-write,default:secret-default-write")
                .env(
                        "ROLLCALL_AUTH_ADMIN_KEYS",
                        "secret-admin,shop:secret-shop-admin,default:secret-default-admin,sho:secret-other")
                .env(
                        "ROLLCALL_AUTH_ANALYST_KEYS",
                        "secret-analyst,shop:secret-shop-analyst,default:secret-default-analyst")
                .env(
                        "ROLLCALL_AUTH_MODERATE_KEYS",
                        "secret-moderate,shop:secret-shop-moderate,default:secret-default-moderate")
                .env("ROLLCALL_AUTH_BACKUP_KEYS", "secret-backup,shop:secret-shop-backup,default:secret-default-backup")
                .env("ROLLCALL_AUTH_PEER_KEY", "secret-peer")
                .start();
    }

    @AfterAll
    static void noKeyWasLogged() {
        try (var ending = service) {
            assertThat(ending.log(), not(containsString("secret-")));
        }
    }

    /** Each route that is served, with the role that the manual gives it. */
    static Stream<Route> routes() throws IOException {
        var rows = Route.documented().stream().collect(Collectors.toMap(Route::toString, Route::role));
        var published = Route.all(service.request()).stream()
                .map(route -> new Route(route.method(), route.path(), rows.getOrDefault(route.toString(), "")));
        return Stream.concat(
                published,
                Stream.of(
                        new Route("GET", "/v1/peer/sample-2", Role.PEER),
                        new Route("POST", "/v1/peer/started", Role.PEER)));
    }

    @ParameterizedTest
    @MethodSource("routes")
    void routeAdmitsItsRoleAndNoOtherKey(Route route) {
        if (route.role().equals("none")) {
            // Only settings that are the same for every app may be open.
            ok(call(route, service.request()));
            assertThat(route.path(), matchesPattern(".*/(segment|posthog)/.*"));
            return;
        }
        assertTrue(
                ALLOWED.containsKey(route.role()) || route.role().equals(Role.PEER),
                "it has no row in docs/using/api.md");
        String app = route.path().startsWith("/api/active/") ? "default" : "shop";
        boolean listsApps = route.path().equals("/v1/apps");
        boolean inApp = app.equals("default") || route.path().startsWith("/v1/apps/{app}");

        assertProblem(call(route, service.request()), 401, "needs a key");
        assertProblem(call(route, with("secret-admi")), 401, "no known key");
        assertAdmitted(listsApps, route, "secret-other");
        assertAdmitted(route.role().equals(Role.PEER), route, "secret-peer");
        assertAdmitted(List.of(Role.INGEST, Role.READ).contains(route.role()), route, "secret-both");
        for (String role : ALLOWED.keySet()) {
            boolean enough = ALLOWED.get(role).contains(route.role());
            assertAdmitted(enough, route, "secret-" + role);
            assertAdmitted(enough && (inApp || listsApps), route, "secret-" + app + "-" + role);
        }
    }

    @Test
    void sdkMayShowItsKeyAsBasicOrInTheBody() {
        with("secret-admin").body("{}").put("/v1/apps/shop");
        String segment = "/v1/apps/shop/segment/v1/batch";

        ok(service.request()
                .auth()
                .preemptive()
                .basic("secret-shop-ingest", "")
                .body("{\"batch\": []}")
                .post(segment));
        ok(service.request()
                .body("{\"batch\": [], \"writeKey\": \"secret-write\"}")
                .post(segment));
        ok(service.request()
                .body("{\"batch\": [], \"api_key\": \"secret-ingest\"}")
                .post("/v1/apps/shop/posthog/batch/"));
        assertProblem(
                service.request()
                        .body("{\"batch\": [], \"writeKey\": \"secret-read\"}")
                        .post(segment),
                403);
        assertProblem(
                service.request().header("Authorization", "Basic %").body("{}").post(segment), 401);
        assertProblem(service.request().body("{\"batch\": []}").post("/v1/apps/nowhere/segment/v1/batch"), 401);
        assertProblem(
                service.request().auth().preemptive().basic("secret-admin", "").get("/v1/apps"), 401);
    }

    @Test
    void atTheRootTheKeyChoosesTheApp() {
        with("secret-admin").body("{}").put("/v1/apps/shop");
        String event = "{\"event\": \"rooted\", \"distinct_id\": 1, \"properties\": {\"token\": \"%s\"}}";

        ok(service.request().body(event.formatted("secret-shop-ingest")).post("/capture/"));
        assertProblem(with("secret-admin").get("/v1/apps/default/wau?event=rooted"), 404);
        ok(service.request().body(event.formatted("secret-ingest")).post("/e/"));

        for (String app : List.of("shop", "default")) {
            assertEquals(
                    1,
                    ok(with("secret-admin").get("/v1/apps/" + app + "/wau?event=rooted"))
                            .<Integer>path("count"));
        }
        assertProblem(service.request().body(event.formatted("shop")).post("/batch/"), 401);
        assertProblem(
                service.request().body(event.formatted("secret-shop-read")).post("/batch/"), 403);
    }

    @Test
    void ingestKeyMergesNoKnownUserThoughAWriteKeyDoes() {
        with("secret-admin").body("{}").put("/v1/apps/people");
        ok(with("secret-ingest")
                .body("[{\"user\": \"ada\"}, {\"user\": \"bob\"}, {\"user\": \"cy\"}]")
                .post("/v1/apps/people/events"));
        String alias = "{\"previousId\": \"%s\", \"userId\": \"cy\"}";

        ok(with("secret-ingest").body(alias.formatted("ada")).post("/v1/apps/people/segment/v1/alias"));
        ok(with("secret-write").body(alias.formatted("bob")).post("/v1/apps/people/segment/v1/alias"));

        await().untilAsserted(() -> assertThat(
                ok(with("secret-read")
                                .body("{\"active\": {\"from\": \"yesterday\"}}")
                                .post("/v1/apps/people/query/members"))
                        .path("users"),
                containsInAnyOrder("ada", "cy")));
        assertNull(ok(with("secret-read").get("/v1/apps/people/users/ada?anonymous=true"))
                .path("user"));
        var refusals = ok(with("secret-ingest")
                .body("[{\"user\": 1, \"anonymousId\": \"ada\"}, {\"user\": 1, \"anonymousId\": \"bob\"}]")
                .post("/v1/apps/people/identify"));
        assertEquals(2, refusals.<Integer>path("refused"));
        assertEquals(refusals.<String>path("errors[0].detail"), refusals.path("errors[1].detail"));
    }

    /** Whoever has no key gets a budget of their own, which these fill many times over. */
    @Test
    void bodiesWithNoKeyLeaveTheMemoryOfThoseWithOne() throws IOException {
        var strangers = new ArrayList<OpenRequest>();
        try {
            for (int i = 0; i < 40; i++) {
                strangers.add(new OpenRequest(
                        service.port(), "POST /v1/apps/default/segment/v1/batch", "Content-Length: 1000000"));
                strangers.get(i).send(" ".repeat(999_999));
            }

            ok(with("secret-ingest")
                    .body("{\"user\": 1}" + " ".repeat(12_000_000))
                    .post("/v1/apps/default/events"));
        } finally {
            for (var stranger : strangers) {
                stranger.close();
            }
        }
    }

    @Test
    void statusSaysAllThatAKeyMayDo() {
        var status = ok(with("secret-default-moderate").get("/v1/apps/default/status"));

        assertEquals("moderate", status.path("role"));
        assertEquals(List.of("moderate", "read"), status.path("may"));
    }

    @Test
    void auditLogNamesRoleKeyAppRouteAndOutcomeButNoUser() {
        with("secret-admin").body("{}").put("/v1/apps/audited");
        with("secret-moderate").body("{\"user\": \"mallory\"}").post("/v1/apps/audited/blacklist");
        with("secret-write").body("{\"user\": \"mallory\"}").post("/v1/apps/audited/events");
        with("secret-analyst").delete("/v1/apps/audited/users/mallory");
        with("secret-admin").delete("/v1/apps/audited/days?from=today&dryRun=true");
        with("secret-admin").delete("/v1/apps/audited/users/mallory");
        with("secret-admin").delete("/v1/apps/{app}", "audited\nrole=forged status=200");

        await().untilAsserted(() -> assertEquals(
                List.of(
                        line("admin", "audited", "PUT /v1/apps/{app}", "201"),
                        line("moderate", "audited", "POST /v1/apps/{app}/blacklist", "200"),
                        line("analyst", "audited", "DELETE /v1/apps/{app}/users/{user}", "403"),
                        line("admin", "audited", "DELETE /v1/apps/{app}/days", "200 dryRun=true"),
                        line("admin", "audited", "DELETE /v1/apps/{app}/users/{user}", "200"),
                        line("admin", "audited%0Arole%3Dforged+status%3D200", "DELETE /v1/apps/{app}", "404")),
                service.log()
                        .lines()
                        .filter(line -> line.contains("[rollcall.audit]") && line.contains("app=audited"))
                        .map(line -> line.substring(line.indexOf("role=")))
                        .toList()));
        assertThat(service.log(), not(containsString("mallory")));
    }

    @Test
    void auditLogTellsOfABackupThatWasCutOff() throws IOException {
        with("secret-admin").body("{}").put("/v1/apps/cut");
        // More than the sockets' buffers take.
        ok(with("secret-write")
                .body(Stream.generate(() -> "{\"user\": \"%s\"}\n"
                                .formatted(RandomStringUtils.insecure().nextAlphanumeric(250)))
                        .limit(30_000)
                        .collect(Collectors.joining()))
                .post("/v1/apps/cut/events"));

        try (var unread =
                new OpenRequest(service.port(), "GET /v1/apps/cut/backup", "Authorization: Bearer secret-backup")) {
            assertEquals(200, unread.status());
        }

        await().untilAsserted(() -> assertThat(
                service.log(), containsString(line("backup", "cut", "GET /v1/apps/{app}/backup", "cut-off"))));
    }

    private static String line(String role, String app, String route, String status) {
        String key = DigestUtils.sha256Hex("secret-" + role).substring(0, 8);
        return "role=%s key=%s app=%s route=\"%s\" status=%s".formatted(role, key, app, route, status);
    }

    @Test
    void appKeyListsItsOwnAppAlone() {
        with("secret-admin").body("{}").put("/v1/apps/shop");

        assertThat(ok(with("secret-read").get("/v1/apps")).asString(), containsString("\"default\""));
        String own = ok(with("secret-shop-read").get("/v1/apps")).asString();
        assertThat(own, containsString("\"shop\""));
        assertThat(own, not(containsString("\"default\"")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop/../default/dau", "shop/%2e%2e/default/dau", "default;shop/dau", "/default/dau"})
    void appKeyReachesNoOtherAppByAnotherSpelling(String path) {
        assertProblem(with("secret-shop-admin").urlEncodingEnabled(false).get("/v1/apps/" + path), 403);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/q/health/live", "/q/health/ready", "/q/metrics", "/q/openapi", "/q/swagger-ui/"})
    void probesAndDocumentsNeedNoKey(String path) {
        ok(service.request().get(path));
    }

    @Test
    void withNoKeysItRefusesToListenBeyondLoopback() {
        try (var open = new Service().env("QUARKUS_HTTP_HOST", "0.0.0.0").launch()) {
            assertNotEquals(0, open.awaitExit());
            assertThat(open.log(), containsString("ROLLCALL_AUTH_OPEN=true"));
        }
    }

    @Test
    void malformedKeyStopsTheStartAndIsNotShown() {
        try (var typo =
                new Service().env("ROLLCALL_AUTH_ADMIN_KEYS", "one,secret two").launch()) {
            assertNotEquals(0, typo.awaitExit());
            assertThat(typo.log(), containsString("Entry 2 of ROLLCALL_AUTH_ADMIN_KEYS"));
            assertThat(typo.log(), not(containsString("secret")));
        }
    }

    /** An admitted request still lacks its body or parameters, so this also shows that none of those is a 500. */
    private static void assertAdmitted(boolean expected, Route route, String key) {
        Response response = call(route, with(key));
        assertEquals(expected, !List.of(401, 403).contains(response.statusCode()), key + ": " + response.asString());
        assertNotEquals(500, response.statusCode(), service::log);
    }

    private static Response call(Route route, RequestSpecification request) {
        String path = route.path().replace("{app}", "shop").replace("{list}", "blacklist");
        return request.noContentType().request(route.method(), path.replaceAll("\\{[^}]+}", "1"));
    }

    private static RequestSpecification with(String key) {
        return service.request().header("Authorization", "Bearer " + key);
    }
}
