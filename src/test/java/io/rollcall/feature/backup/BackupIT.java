package io.rollcall.feature.backup;

import static io.rollcall.feature.backup.BackupFile.restore;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.restassured.path.json.JsonPath;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.testing.Machine;
import io.rollcall.testing.RedisDeployment;
import io.rollcall.testing.RedisProxy;
import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import io.rollcall.testing.Showcase;
import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("processes")
class BackupIT {
    private static final List<String> QUESTIONS = Stream.concat(
                    Showcase.questions(Showcase.USERS).stream(),
                    Stream.of("GET dau?date=2025-03-31&by=os,plan", "GET dau?date=2025-03-31&tag=os:ios&tag=plan:pro"))
            .toList();

    @Test
    void appWithArchivedDaysMovesFromStandaloneToClusterAndBack(@TempDir Path archives) throws IOException {
        try (var redis = RedisServer.start();
                var cluster = RedisDeployment.cluster();
                var old = archiving(archives.resolve("old")).redis(redis).launch();
                var next = archiving(archives.resolve("next")).redis(cluster).launch()) {
            var original = Showcase.of(TestApp.unused(), old.awaitReady()).fill();
            importRowsWithTwoTags(original.app());
            original.app().record("veteran", LocalDate.parse("1920-01-01"));
            original.app().record("veteran", LocalDate.parse("2025-03-29"));
            ok(original.app().put("", "{\"keepDays\": 36600}"));
            Machine.await(
                    "the first day to expire",
                    () -> !redis.keys("*:day:1899*").isEmpty()
                            && redis.keys("*:day:1920*").isEmpty()
                            && redis.keys("*:archived:*").isEmpty());
            var entry = (String) redis.call(
                    "HGET",
                    Partitions.prefix(Partitions.HOME) + "apps",
                    original.app().name());
            var incarnation = JsonPath.from(entry).getString("incarnation");
            var keys = Golden.keyLines(redis, incarnation);
            var hot = BackupFile.of(original.app());
            ok(original.app().put("", "{\"hotDays\": 62}"));
            Machine.await(
                    "the days to be archived",
                    () -> redis.keys("*:day:2*").isEmpty()
                            && redis.keys("*:kept:index:*").stream()
                                    .noneMatch(key ->
                                            redis.call("HVALS", key).toString().matches(".*\\b\\w{9}r\\d+.*")));
            var answers = original.answers(QUESTIONS);
            var file = BackupFile.of(original.app());
            var golden = System.getProperty("test.golden");
            if (golden != null) {
                Golden.write(
                        Path.of(golden),
                        Map.of(
                                Golden.KEYS, Golden.gzip(keys),
                                Golden.BACKUP, hot,
                                Golden.ANSWERS, Golden.gzip(answers.toPrettyString()),
                                Golden.ARCHIVED_BACKUP, file,
                                Golden.ARCHIVED_KEYS, Golden.gzip(Golden.keyLines(redis, incarnation)),
                                Golden.ARCHIVE,
                                        Golden.zip(archives.resolve("old").resolve(incarnation))));
            }
            var moved = Showcase.of(TestApp.unused(), next.awaitReady());
            ok(restore(moved.app(), file));

            Showcase.assertSameAnswers(answers, moved.answers(QUESTIONS));
            cluster.masters().forEach(master -> assertEquals(List.of(), master.keys("*:day:2*")));

            // These reach the archive while the next backup is being taken.
            for (var app : List.of(original, moved)) {
                app.involve("latecomer");
                ok(app.app().delete("users/42"));
            }
            var back = Showcase.of(TestApp.unused(), old);
            ok(restore(back.app(), BackupFile.of(moved.app())));
            Showcase.assertSameAnswers(original.answers(), back.answers());
            assertEquals(
                    List.of(),
                    ok(back.app().get("users/42/activity?from=2025-03-01&to=2025-04-30"))
                            .path("days"));
        }
    }

    @Test
    void restoreThatIsCutOffByAFailureLeavesNothing() throws IOException {
        var file = BackupFile.unpacked(Golden.V1.read(Golden.BACKUP));
        try (var redis = RedisServer.start();
                var service = new Service().redis(redis).start()) {
            var app = TestApp.named("shop").on(service);

            try (var upload = nearlyAll(file, service, redis)) {
                redis.restart();
                Machine.await(
                        "Redis to be back",
                        () -> service.request().get("/v1/apps/default/flags").statusCode() == 200);
                upload.getOutputStream().write(file[file.length - 1]);
                assertEquals("HTTP/1.1 503", new String(upload.getInputStream().readNBytes(12), UTF_8));
            }
            assertProblem(app.get(""), 404);

            try (var upload = nearlyAll(file, service, redis)) {
                assertTrue(upload.isConnected());
                service.restart();
            }
            assertProblem(app.get(""), 404);
            var purges = Partitions.prefix(Partitions.HOME) + "purges";
            var draft = (String) ((List<?>) redis.call("ZRANGE", purges, "-1", "-1")).get(0);
            var draftKeys = "*:" + draft.split(" ", 2)[1] + ":*";
            assertFalse(redis.keys(draftKeys).isEmpty());
            redis.call("ZADD", purges, "1", draft);
            Machine.await("the draft to be purged", () -> redis.keys(draftKeys).isEmpty());

            ok(restore(app, file));
        }
    }

    @Test
    void restoreIsFinishedThoughRedisFailsOnceTheAppIsThere() {
        var apps = Partitions.prefix(Partitions.HOME) + "apps";
        var lane = Partitions.prefix(Partitions.HOME) + "lane";
        var failing = new AtomicBoolean(true);
        try (var redis = RedisServer.start();
                var endpoint = new RedisProxy(command -> failing.get() && redis.number("HEXISTS", apps, "shop") == 1
                        ? new RedisProxy.Refusal("LOADING Redis is loading the dataset in memory")
                        : redis.call(command.toArray(String[]::new)));
                var service = new Service()
                        .env("QUARKUS_REDIS_HOSTS", endpoint.uri())
                        .env("ROLLCALL_REDIS_DEADLINE", "30s")
                        .start()) {
            var original = TestApp.create(service);
            original.record("ada", LocalDate.parse("2026-03-02"));
            var app = TestApp.named("shop").on(service);

            ok(restore(app, BackupFile.of(original)));

            assertProblem(app.get("dau?date=2026-03-02"), 503);
            var revision = redis.call("HGET", lane, "revision");
            failing.set(false);
            Machine.await(
                    "the other instances to be told", () -> !revision.equals(redis.call("HGET", lane, "revision")));
            Machine.await("Redis to be back", () -> app.get("dau").statusCode() == 200);
            assertEquals(1, app.count("dau?date=2026-03-02"));
        }
    }

    private static void importRowsWithTwoTags(TestApp app) {
        var log =
                "user,time,event,os,plan\n42,2025-03-31,buy,ios,pro\nann,2025-03-31,view,ios,free\nbob,2025-03-31,view,web,pro\n";
        ok(app.request().contentType("text/csv").body(log).post("imports?tag=os&tag=plan"));
    }

    private static Socket nearlyAll(byte[] file, Service service, RedisServer redis) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), service.port());
        socket.setSoTimeout(60_000);
        var head =
                "PUT /v1/apps/shop/backup HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + file.length + "\r\n\r\n";
        socket.getOutputStream().write(head.getBytes(UTF_8));
        socket.getOutputStream().write(file, 0, file.length - 1);
        Machine.await("the restore to be under way", () -> redis.keys("*:flags").size() == 1);
        return socket;
    }

    private static Service archiving(Path directory) {
        return new Service().env("ROLLCALL_ARCHIVE_URI", "file:" + directory).env("ROLLCALL_ARCHIVE_INTERVAL", "1s");
    }
}
