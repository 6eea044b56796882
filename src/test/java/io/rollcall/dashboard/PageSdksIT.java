package io.rollcall.dashboard;

import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.hasItem;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.net.httpserver.HttpServer;
import io.restassured.specification.RequestSpecification;
import io.rollcall.testing.Machine;
import io.rollcall.testing.Service;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's examples for web pages, with the vendors' published SDKs, on another origin than the service's. */
@Tag("browser")
@Tag("clients")
class PageSdksIT {
    private static final String CLIENTS = "src/test/clients";
    private static final String MANUALS_APP = "http://localhost:8080/v1/apps/shop";

    /** What a bundler would do for the manual's imports. posthog-js sends nothing from a headless browser unless told to. */
    private static final String IMPORTS = """
            <script type="importmap">{"imports": {
              "posthog-js": "data:text/javascript,const init = posthog.init.bind(posthog); posthog.init = (key, options) => init(key, {...options, opt_out_useragent_filter: true}); export default posthog",
              "@segment/analytics-next": "data:text/javascript,export const {AnalyticsBrowser} = AnalyticsNext"
            }}</script>""";

    private static final Map<String, String> LIBRARIES = Map.of(
            "posthog", "posthog-js/dist/array.no-external.js",
            "segment", "@segment/analytics-next/dist/umd/index.js",
            "rudder", "@rudderstack/analytics-js/dist/npm/modern/bundled/umd/index.js");

    private static Service service;
    private static Browser browser;

    @BeforeAll
    static void start() {
        service = new Service()
                .env("ROLLCALL_AUTH_ADMIN_KEYS", "secret-admin")
                .env("ROLLCALL_AUTH_INGEST_KEYS", "KEY")
                .launch();
        Machine.run("npm", "ci", "--silent", "--ignore-scripts", "--prefix", CLIENTS);
        browser = new Browser();
        service.awaitReady();
    }

    @AfterAll
    static void stop() {
        browser.close();
        service.close();
    }

    @ParameterizedTest
    @CsvSource({"plain,page", "posthog,view", "segment,view", "rudder,view"})
    void visitorWhoLogsInAndBuysIsOneUserWithAWholeFunnel(String sdk, String firstStep) throws IOException {
        try (var site = new Site(sdk, sdk)) {
            admin(sdk)
                    .body(Map.of("origins", List.of(site.origin())))
                    .put()
                    .then()
                    .statusCode(201);

            browser.open(URI.create(site.origin()));

            browser.eventually(() -> {
                var totals = ok(admin(sdk).get("totals?from=yesterday&event=purchase&tag=currency:EUR"));
                assertEquals(19.99, totals.jsonPath().getDouble("amount"));
                assertEquals(1, ok(admin(sdk).get("wau")).<Integer>path("count"));
                var funnel = Map.of(
                        "from", "yesterday", "steps", List.of(Map.of("event", firstStep), Map.of("event", "purchase")));
                assertEquals(
                        List.of(1, 1),
                        ok(admin(sdk).body(funnel).post("funnel")).path("steps.users"));
            });
            assertEquals(
                    "refused",
                    browser.run("""
                    return fetch(arguments[0], {headers: {Authorization: 'Bearer secret-admin'}}).then(() => 'read', () => 'refused')""", service.uri("/v1/apps/" + sdk + "/wau").toString()));
            browser.open(URI.create("about:blank"));
            assertThat(browser.complaints(), everyItem(containsString("/wau")));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "posthog", "segment"})
    void originThatIsNotListedIsRefused(String sdk) throws IOException {
        String app = "closed-" + sdk;
        try (var site = new Site(sdk, app)) {
            admin(app)
                    .body(Map.of("origins", List.of("https://shop.example")))
                    .put()
                    .then()
                    .statusCode(201);

            browser.open(URI.create(site.origin()));
            // A browser sends this one without asking first.
            browser.run(
                    "return fetch(arguments[0], {method: 'POST', mode: 'no-cors', body: arguments[1]}).then(() => null)",
                    service.uri("/v1/apps/" + app + "/segment/v1/p").toString(),
                    "{\"writeKey\": \"KEY\", \"userId\": 1}");

            browser.eventually(() -> assertThat(browser.complaints(), hasItem(containsString("CORS"))));
            assertEquals(0, ok(admin(app).get("wau")).<Integer>path("count"));
            browser.open(URI.create("about:blank"));
            browser.complaints();
        }
    }

    private static RequestSpecification admin(String app) {
        return service.request()
                .basePath("/v1/apps/" + app)
                .contentType("application/json")
                .header("Authorization", "Bearer secret-admin");
    }

    private static String page(String sdk) throws IOException {
        String library = IMPORTS + "<script src=\"/sdk.js\"></script><script type=\"module\">";
        return switch (sdk) {
            case "plain" ->
                example("<script>")
                        .replace(
                                "rollcall('page');",
                                "rollcall('page').then(() => {" + example("rollcall('purchase'") + "});");
            case "posthog" -> library + example("import posthog from") + "</script>";
            case "segment" -> library + example("import {AnalyticsBrowser}") + "</script>";
            default -> library + """
                    const rudder = new rudderanalytics.RudderAnalytics();
                    rudder.load('KEY', '%1$s/segment', {configUrl: '%1$s/segment'});
                    rudder.track('view');
                    rudder.identify('42');
                    rudder.track('purchase', {revenue: 19.99, currency: 'EUR'});
                    </script>""".formatted(MANUALS_APP);
        };
    }

    private static String example(String start) throws IOException {
        String manual = Files.readString(Path.of("docs/using/sdks.md"));
        int from = manual.indexOf("\n" + start);
        return manual.substring(from, manual.indexOf("```", from));
    }

    /** One page and its SDK, on a port of their own. So it also has a storage of its own. */
    private static final class Site implements AutoCloseable {
        private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

        Site(String sdk, String app) throws IOException {
            String page = page(sdk)
                    .replace(MANUALS_APP, service.uri("/v1/apps/" + app).toString());
            serve("/", "text/html", ("<!doctype html><link rel=\"icon\" href=\"data:,\">" + page).getBytes(UTF_8));
            if (LIBRARIES.containsKey(sdk)) {
                serve(
                        "/sdk.js",
                        "text/javascript",
                        Files.readAllBytes(Path.of(CLIENTS, "node_modules", LIBRARIES.get(sdk))));
            }
            server.start();
        }

        String origin() {
            return "http://127.0.0.1:" + server.getAddress().getPort();
        }

        private void serve(String path, String type, byte[] content) {
            server.createContext(path, exchange -> {
                try (exchange) {
                    exchange.getResponseHeaders().add("Content-Type", type + "; charset=UTF-8");
                    exchange.sendResponseHeaders(200, content.length);
                    exchange.getResponseBody().write(content);
                }
            });
        }

        @Override
        public void close() {
            server.stop(0);
        }
    }
}
