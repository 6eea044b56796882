package io.rollcall.feature.imports;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.restassured.path.json.JsonPath;
import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("processes")
class LargeImportIT {
    private static final int ROWS = 320_000;
    private static final String NOTE = "x".repeat(1_000);

    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final int MILLION = 1_000_000;

    private static RedisServer redis;
    private static Service service;

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        service = new Service().redis(redis).flags("-Xmx256m").start();
    }

    @AfterAll
    static void stop() {
        service.close();
        redis.close();
    }

    @Test
    void fileLargerThanTheHeapStreamsThrough() throws IOException {
        var app = TestApp.create(service);
        var upload = upload(app);

        try (var file = new GZIPOutputStream(upload.getOutputStream())) {
            file.write("user,time,note\n".getBytes(UTF_8));
            for (int row = 0; row < ROWS; row++) {
                file.write((row * 400 + ",2024-03-0" + (1 + row % 4) + "," + NOTE + "\n").getBytes(UTF_8));
            }
        }

        assertEquals(ROWS, JsonPath.from(upload.getInputStream()).getInt("accepted"));
        assertEquals(ROWS / 4, app.count("dau?date=2024-03-04"));
        assertEquals(ROWS, app.count("wau?date=2024-03-04"));
    }

    @Test
    void largeListsLeaveRoomForOnlyOneImport() throws IOException {
        try (var small = new Service().flags("-Xmx128m").start()) {
            var app = TestApp.create(small);
            var feed = IntStream.range(0, 600_000).mapToObj(n -> "2001:db8:%x:%x::1\n".formatted(n >> 16, n & 0xffff));
            ok(app.request().body(feed.collect(Collectors.joining())).put("blacklist/feeds/large"));

            try (var first = new OpenUpload(small.uri("/"), app).sendUsers(30_000)) {
                ImportHistoryTest.awaitProgress(app);

                assertProblem(app.request().body("user,time\n1,2026-03-04\n").post("imports"), 429, "room for 1");
                first.finish();
                assertEquals(200, first.status());
            }
        }
    }

    /** Every note is a shared string of its own, and together they would fill the heap. */
    @Test
    void workbookOfAMillionRowsFitsTheHeap() throws IOException {
        var app = TestApp.create(service);
        var upload = upload(app);

        try (var zip = new ZipOutputStream(upload.getOutputStream())) {
            zip.setLevel(Deflater.BEST_SPEED);
            Zips.add(zip, Zips.frame("", 1).toArray());
            write(zip, "xl/sharedStrings.xml", "<sst>", row -> "<si><t>" + id(row).repeat(6) + "</t></si>", "</sst>");
            write(
                    zip,
                    "xl/worksheets/sheet0.xml",
                    "<sheetData>" + Zips.row("user", "time", "note"),
                    row -> "<row><c><v>" + row + "</v></c><c s='1'><v>" + (46_082 + row % 4) + "</v></c><c t='s'><v>"
                            + row + "</v></c></row>",
                    "</sheetData>");
        }

        assertEquals(MILLION, JsonPath.from(upload.getInputStream()).getInt("accepted"));
        assertEquals(MILLION / 4, app.count("dau?date=2026-03-04"));
    }

    @Test
    void zipOfAMillionRowsFitsTheHeap() throws IOException {
        var app = TestApp.create(service);
        var upload = upload(app);

        try (var zip = new ZipOutputStream(upload.getOutputStream())) {
            zip.setLevel(Deflater.BEST_SPEED);
            write(zip, "log.csv", "user,time\n", row -> id(row / 4) + ",2026-03-0" + (1 + row % 4) + "\n", "");
        }

        assertEquals(MILLION, JsonPath.from(upload.getInputStream()).getInt("accepted"));
        assertEquals(MILLION / 4, app.count("dau?date=2026-03-04"));
    }

    @Test
    void importOfAnotherInstanceIsSeenCancelledAndFailsWithIt() throws IOException {
        var app = TestApp.create(service);
        try (var other = new Service().redis(redis).flags("-Xmx256m").start()) {
            await().atMost(MINUTE).until(() -> ImportHistoryTest.exact(app));
            try (var upload = new OpenUpload(other.uri("/"), app).sendUsers(30_000)) {
                var id = ImportHistoryTest.awaitProgress(app);
                assertFalse(ImportHistoryTest.exact(app));

                ok(app.delete("imports/{id}", id));

                assertEquals(409, upload.status());
            }
            try (var upload = new OpenUpload(other.uri("/"), app).sendUntilStored(app)) {
                other.kill();

                assertFalse(ImportHistoryTest.exact(app));
                await().atMost(MINUTE).until(() -> ImportHistoryTest.states(app).equals(List.of("failed", "undone")));
                assertEquals(0, app.count("dau?date=2026-03-04"));
            }
        }
    }

    @Test
    void importWhoseSenderLeavesTakesOutWhatItHasStored() throws IOException {
        var app = TestApp.create(service);

        new OpenUpload(service.uri("/"), app).sendUntilStored(app).close();

        await().atMost(MINUTE).until(() -> ImportHistoryTest.states(app).equals(List.of("failed")));
        assertEquals(0, app.count("dau?date=2026-03-04"));
    }

    private static String id(int number) {
        return new UUID(1, number).toString();
    }

    private static void write(ZipOutputStream zip, String name, String start, IntFunction<String> rows, String end)
            throws IOException {
        Zips.add(zip, name, start);
        var file = new BufferedOutputStream(zip);
        for (int row = 0; row < MILLION; row++) {
            file.write(rows.apply(row).getBytes(UTF_8));
        }
        file.write(end.getBytes(UTF_8));
        file.flush();
    }

    private static HttpURLConnection upload(TestApp app) throws IOException {
        var upload = (HttpURLConnection)
                service.uri("/v1/apps/" + app.name() + "/imports").toURL().openConnection();
        upload.setDoOutput(true);
        upload.setChunkedStreamingMode(0);
        return upload;
    }
}
