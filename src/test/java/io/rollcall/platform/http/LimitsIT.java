package io.rollcall.platform.http;

import static io.rollcall.testing.TestApp.assertProblem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.oneOf;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.Machine;
import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Input past a limit is refused in a 256 MiB heap, while another client records events and sees no failure. */
@Tag("processes")
class LimitsIT {
    private static final String MEBIBYTE = " ".repeat(1 << 20);
    private static Service service;

    private final TestApp app = TestApp.create(service);
    private final SteadyClients others = new SteadyClients(service, TestApp.create(service), 1);

    @BeforeAll
    static void start() {
        service = new Service()
                .flags("-Xmx256m")
                .env("ROLLCALL_HTTP_UPLOAD_TIMEOUT", "3s")
                .start();
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @AfterEach
    void othersWentOn() {
        others.awaitMore(10);
        assertEquals(List.of(), others.stop());
        assertThat(service.log(), not(containsString("OutOfMemoryError")));
    }

    @Test
    void gzipFileOfOneHugeLine() throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            byte[] megabyte = "a".repeat(1_000_000).getBytes(UTF_8);
            for (int i = 0; i < 200; i++) {
                gzip.write(megabyte);
            }
        }

        var response = app.request().body(packed.toByteArray()).post("imports");

        assertThat(response.asString(), response.statusCode(), is(oneOf(400, 413)));
        assertProblem(response, response.statusCode(), "line");
    }

    @Test
    void fiveThousandLevels() {
        assertProblem(app.post("query", "{\"not\":".repeat(5000) + "{}" + "}".repeat(5000)), 400, "levels");
        assertProblem(app.post("events", "[".repeat(5000) + "]".repeat(5000)), 400);
    }

    @ParameterizedTest
    @ValueSource(strings = {"active", "series", "retention", "lifecycle", "stickiness", "users/ada/activity"})
    void eightThousandYears(String route) {
        assertProblem(app.get(route + "?from=1970-01-01&to=9970-01-01"), 400);
    }

    @ParameterizedTest
    @ValueSource(strings = {"events", "imports"})
    void uploadThatStops(String route) throws IOException {
        try (var upload = upload(route, 100_000)) {
            upload.send("{");

            assertThat(upload.status(), is(oneOf(408, OpenRequest.HUNG_UP)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"events", "imports"})
    void uploadThatTrickles(String route) throws IOException {
        try (var upload = upload(route, 100_000)) {
            Machine.await("an answer", () -> {
                upload.send(" ");
                return upload.isAnswered();
            });

            assertEquals(408, upload.status());
        }
    }

    /** posthog-js would drop its batch after a 408 or a 429. */
    @Test
    void stalledBodyOfAnSdkIsToBeSentAgain() throws IOException {
        try (var upload = upload("posthog/e/", 100)) {
            assertEquals(503, upload.status());
        }
    }

    @Test
    void tableThatTricklesPastItsHeadIsNotBlamedOnAQuote() throws IOException {
        try (var upload = upload("imports", 1_000_000)) {
            upload.send("user,time\n" + "17,2024-03-04\n".repeat(30_000));
            Machine.await("an answer", () -> {
                upload.send(" ");
                return upload.isAnswered();
            });

            assertEquals(408, upload.status());
        }
    }

    @Test
    void moreLargeBodiesAtOnceThanTheHeapHolds() throws IOException {
        var uploads = new ArrayList<OpenRequest>();
        var statuses = new ArrayList<Integer>();
        while (uploads.size() < 24) {
            uploads.add(upload("events", 16 << 20));
        }
        for (int sent = 0; sent < 15; sent++) {
            for (var upload : uploads) {
                upload.send(MEBIBYTE);
            }
        }
        for (var upload : uploads) {
            try (upload) {
                statuses.add(upload.status());
            }
        }

        assertThat(statuses, everyItem(is(oneOf(408, 429))));
        assertThat(statuses, hasItem(429));
        // All the memory has come back, or a body of this size would not fit.
        TestApp.ok(app.post("events", "{\"user\": \"ada\"}" + MEBIBYTE.repeat(15)));
    }

    @Test
    void restOfARefusedFileIsDroppedAsItArrives() throws IOException {
        try (var upload = upload("imports", 400 << 20)) {
            String endlessLine = "a".repeat(1 << 20);
            for (int sent = 0; sent < 300; sent++) {
                upload.send(endlessLine);
            }

            assertThat(upload.status(), is(oneOf(400, 413)));
        }
    }

    @Test
    void backupThatIsNotReadHoldsUpNoDeletionAndIsHungUpOn() throws IOException {
        byte[] noise = new byte[12 << 20];
        new Random(1).nextBytes(noise);
        TestApp.ok(app.request().body(noise).post("flags/member/bitmap"));

        try (var download = new OpenRequest(service.port(), "GET /v1/apps/" + app.name() + "/backup")) {
            assertEquals(200, download.status());

            TestApp.ok(app.delete("days?from=2024-03-04&to=2024-03-04"));
            Machine.await(
                    "the service to hang up", () -> service.log().contains("backup of app " + app.name() + " failed"));
        }
    }

    private OpenRequest upload(String route, int length) throws IOException {
        return new OpenRequest(
                service.port(), "POST /v1/apps/" + app.name() + "/" + route, "Content-Length: " + length);
    }
}
