package io.rollcall.engine.archive;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.restassured.http.ContentType;
import io.rollcall.engine.archive.files.ArchiveFile;
import io.rollcall.engine.version1.Version1File;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.ids.Position;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import io.rollcall.testing.TestRedis;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ArchiveFilesTest {
    private static final LocalDate OLD = LocalDate.of(2024, 2, 29);
    private static final String FAR = "" + Position.SEGMENT_BITS;

    @Inject
    Ageing ageing;

    @Inject
    DayUpgrade upgrade;

    @Inject
    Apps apps;

    private TestApp app;

    @BeforeEach
    void createApp() {
        TestClock.set("2026-03-10T12:00:00Z");
        app = TestApp.create("{\"hotDays\": 2}");
    }

    @Test
    void thousandScatteredUsersTakeUnderTenKilobytes() {
        ok(app.put("", "{\"keepEvents\": false}"));
        var events = new Random(1)
                .ints(1000, 0, 1 << 27)
                .mapToObj(user -> Map.of("user", user, "time", "" + OLD, "event", "pay"))
                .toList();
        ok(app.post("events", events));

        ageing.settle(app);

        long bytes = Ageing.files(app).stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
        assertTrue(bytes < 10_000, bytes + " bytes");
        assertEquals(bytes, ok(app.get("")).jsonPath().getDouble("bytes.archive"), 100);
        assertEquals(1000, app.count("dau?event=pay&date=" + OLD));
    }

    @Test
    void damagedFileFailsTheQuestionAndIsNamed() throws IOException {
        Ageing.crowd(app, OLD, 0, 700);
        ageing.settle(app);
        Path file = Ageing.files(app).get(0);
        String name = file.getFileName().toString();
        byte[] content = Files.readAllBytes(file);

        content[10] ^= 1;
        Files.write(file, content);
        assertProblem(app.get("dau?date=" + OLD), 503, name, "checksum");
        Files.write(file, Arrays.copyOf(content, 20));
        assertProblem(app.get("active?from=" + OLD), 503, name, "cut short");
        Files.delete(file);
        assertProblem(app.get("users/5/activity?from=" + OLD), 503, name, "missing");

        app.record("1", OLD);
        app.record("1", OLD.plusDays(1));
        ageing.pass(app, () -> {});
        assertEquals(1, Ageing.files(app).size(), "the next day is archived all the same");
        assertNull(ok(app.delete("days?from={day}&to={day}", OLD, OLD)).path("users"));
        assertEquals(1, app.count("active?from=" + OLD));
    }

    @Test
    void archiveOutOfReachFailsOnlyWhatNeedsIt() throws IOException {
        app.record("1", OLD);
        ageing.settle(app);
        app.record("2", OLD.plusDays(1));
        Path away = Files.move(TestRedis.archive(), TestRedis.archive().resolveSibling("away"));
        try {
            assertProblem(app.get("active?from=" + OLD), 503, "out of reach", "no directory");
            assertThrows(Unavailable.class, () -> ageing.settle(app));
            assertEquals(1, app.count("dau?date=" + OLD.plusDays(1)));
        } finally {
            Files.move(away, TestRedis.archive());
        }
        ageing.settle(app);
        assertEquals(2, app.count("active?from=" + OLD));
    }

    @Test
    void restoredDaysGoBackToTheArchiveAndADeletedAppLeavesNoFile() {
        app.record("1", OLD);
        app.record(FAR, OLD, "pay");
        ageing.settle(app);
        TestApp original = app;
        app = TestApp.unused();
        ok(app.request()
                .contentType(ContentType.BINARY)
                .body(ok(original.get("backup")).asByteArray())
                .put("backup"));

        Path files = TestRedis.archive().resolve(AppKeys.of(original).incarnation());
        assertEquals(204, original.delete("").statusCode());

        assertFalse(Files.exists(files));
        assertEquals(List.of("1", FAR), Ageing.members(app, OLD));
        assertEquals(List.of(), AppKeys.of(app).matching("day:*"));
        ok(app.delete("days?from={day}&to={day}&event=pay", OLD, OLD));
        assertEquals(List.of("1"), Ageing.members(app, OLD));
    }

    @Test
    void damagedDayOfVersion1CanBeDeleted() throws IOException {
        Files.write(loadGoldenArchive(), new byte[10]);
        assertProblem(app.get("backup"), 503, "k3j2h1g0f.rc1");

        ok(app.delete("days?from={day}&to={day}", OLD, OLD));

        assertEquals(0, app.count("dau?date=" + OLD));
        ok(app.get("backup"));
    }

    @Test
    void goldenArchiveAnswers() throws IOException {
        Path file = loadGoldenArchive();

        upgrade.finish(apps.get(app.name()));

        assertEquals(6001, app.count("dau?date=" + OLD));
        assertEquals(
                6000, ok(app.get("lifecycle?from={day}&to={day}", OLD, OLD)).<Integer>path("points[0].new"));
        assertProblem(app.get("dau?date=2023-12-31"), 410, "2024-01-01");
        assertFalse(Files.exists(file));
    }

    private Path loadGoldenArchive() throws IOException {
        AppKeys keys = AppKeys.of(app);
        keys.load("/golden/archive-v1.redis");
        Path file = TestRedis.archive()
                .resolve(ArchiveFile.of(keys.incarnation(), Version1File.folder("all"), OLD, "00-01.k3j2h1g0f.rc1")
                        .path());
        Files.createDirectories(file.getParent());
        return Files.write(file, IOUtils.resourceToByteArray("/golden/archive-v1.rc1"));
    }
}
