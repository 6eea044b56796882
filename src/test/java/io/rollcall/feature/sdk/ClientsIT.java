package io.rollcall.feature.sdk;

import static io.rollcall.testing.TestApp.ok;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.restassured.specification.RequestSpecification;
import io.rollcall.testing.Machine;
import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The vendors' own SDKs, and a client generated from the OpenAPI document. Their programs are in src/test/clients. */
@Tag("clients")
class ClientsIT {
    private static final String PROGRAMS = "src/test/clients";
    private static final String USERS = "120";

    @TempDir
    static Path build;

    private static RedisServer redis;
    private static Service service;

    @BeforeAll
    static void start() throws IOException {
        redis = RedisServer.start();
        service = new Service()
                .redis(redis)
                .env("ROLLCALL_AUTH_ADMIN_KEYS", "secret-admin")
                .env("ROLLCALL_AUTH_INGEST_KEYS", "shop:secret-ingest")
                .start();
        Files.write(
                build.resolve("openapi.json"),
                ok(service.request().get("/q/openapi?format=json")).asByteArray());
        Machine.run("./mvnw", "-q", "-f", PROGRAMS, "-Dclients.directory=" + build, "compile");
        Machine.run("npm", "ci", "--silent", "--ignore-scripts", "--prefix", PROGRAMS);
        admin().body("{\"tagsFrom\": {\"sdk\": \"properties.sdk\"}}")
                .put("/v1/apps/shop")
                .then()
                .statusCode(201);
    }

    @AfterAll
    static void stop() {
        service.close();
        redis.close();
    }

    @Test
    void sdksReportNoErrorAndAreCountedThoughRedisGoesDown() {
        sendWithEverySdk("up");
        redis.kill();
        sendWithEverySdk("down");
        redis.restart();

        Machine.await(
                "the journal to reach Redis",
                () -> admin().get("/v1/apps/shop/wau?by=sdk").path("exact"));
        var counted = ok(admin().get("/v1/apps/shop/wau?by=sdk")).jsonPath();
        assertEquals(Map.of("segment-node", 240, "segment-java", 240, "posthog-node", 240), counted.getMap("by"));
        // With the one anonymous visitor.
        assertEquals(721, counted.getInt("count"));
    }

    @Test
    void wrongKeyIsReportedByTheSdkAndToTheOperator() {
        for (String vendor : new String[] {"segment", "posthog"}) {
            var failure = assertThrows(AssertionError.class, () -> node(vendor, "secret-wrong", "lost-"));

            assertThat(failure.getMessage(), containsString("401"));
            assertThat(service.log(), containsString(vendor + " SDK: A request to '/v1/apps/shop/" + vendor));
        }
        assertThat(service.log(), not(containsString("secret-")));
    }

    @Test
    void generatedClientRecordsCountsQueriesImportsAndRestores() {
        assertEquals("""
                created 201 Asia/Tokyo
                kept defaults true
                first day null
                recorded 2
                imported 1
                counted 3
                queried 3
                restored tour
                counted again 3
                import undone
                counted without it 2
                refused 400
                """, java("GeneratedClientTour", service.uri("").toString(), "secret-admin", build.toString()));
    }

    @Test
    void walkthroughOfTheManualPrintsWhatItShows() throws IOException {
        var printed = Machine.run(
                "env",
                "ROLLCALL_KEY=secret-admin",
                "./mvnw",
                "-q",
                "-f",
                "examples/java",
                "-Drollcall=" + service.uri(""),
                "compile",
                "exec:exec");

        assertThat(printed, containsString("users: 2\nallowed: true\n"));
        var source = Files.readString(Path.of("examples/java/src/main/java/example/Walkthrough.java"));
        var shown = Files.readString(Path.of("docs/using/java.md"))
                .split("```java\n")[1]
                .split("```")[0];
        assertThat(source.replaceAll("\\s", ""), containsString(shown.replaceAll("\\s", "")));
    }

    private static void sendWithEverySdk(String round) {
        assertEquals("", node("segment", "secret-ingest", round + "-a"));
        assertEquals("", node("posthog", "secret-ingest", round + "-b"));
        assertEquals("", java("SegmentSender", shop(), "secret-ingest", round + "-c", USERS));
    }

    private static String node(String vendor, String key, String prefix) {
        return Machine.run("node", PROGRAMS + "/send.js", vendor, shop(), key, prefix, USERS);
    }

    private static String java(String program, String... arguments) {
        var command = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                build + "/classes:" + build + "/dependency/*",
                "io.rollcall.clients." + program);
        return Machine.run(Stream.concat(command, Stream.of(arguments)).toArray(String[]::new));
    }

    private static String shop() {
        return service.uri("/v1/apps/shop").toString();
    }

    private static RequestSpecification admin() {
        return service.request().header("Authorization", "Bearer secret-admin");
    }
}
