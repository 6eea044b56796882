package io.rollcall.upgrade;

import static io.rollcall.testing.TestApp.ok;
import static java.util.Objects.requireNonNull;

import io.restassured.path.json.JsonPath;
import io.rollcall.platform.time.Days;
import io.rollcall.testing.Machine;
import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** One Redis and one archive, for instances of earlier releases and of this build. */
final class Deployment implements AutoCloseable {
    private static final Pattern DAY = Pattern.compile(":day:(?:[^:]+:)?(\\d{8}):\\d+~?$");

    final RedisServer redis = RedisServer.start();

    private final Path archive = Machine.temporaryDirectory();
    private final List<Service> services = new ArrayList<>();

    /** An instance of the release whose keys have a version, not yet started. */
    Service ofVersion(int version) {
        var property = "test.version" + version;
        var jar = requireNonNull(System.getProperty(property), "name its jar with -D" + property + ", as .ci/run does");
        return current().program(Path.of(jar).toAbsolutePath());
    }

    /** An instance of this build, not yet started. */
    Service current() {
        var service = new Service()
                .redis(redis)
                .env("ROLLCALL_ARCHIVE_URI", archive.toUri().toString())
                .env("ROLLCALL_ARCHIVE_INTERVAL", "1s");
        services.add(service);
        return service;
    }

    static Service awaitExact(Service service) {
        Machine.await("exact counts", () -> service.metric("rollcall_exact") == 1);
        return service;
    }

    /** Asks while Redis is silent, so that counts come from the sample. */
    <T> T withoutRedis(Service service, Supplier<T> questions) {
        redis.freeze();
        try {
            Machine.await("the outage to be noticed", () -> service.metric("rollcall_exact") == 0);
            return questions.get();
        } finally {
            redis.thaw();
            awaitExact(service);
        }
    }

    /** Waits until an app's days before a date have been archived or have expired. */
    void awaitGoneBefore(TestApp app, LocalDate date) {
        Machine.await(
                "old days to leave Redis",
                () -> days(app).stream().filter(Days.ALL::contains).noneMatch(date::isAfter));
    }

    /** Waits until all apps can be asked about. */
    static void awaitConverted(Service service) {
        for (String name : ok(service.request().get("/v1/apps")).jsonPath().getList("apps.name", String.class)) {
            Machine.await(
                    "the days of " + name,
                    () -> TestApp.named(name).on(service).get("dau").statusCode() != 503);
        }
    }

    /** The day of each bitmap that Redis holds of an app. */
    private List<LocalDate> days(TestApp app) {
        return redis.keys("rc1:*:" + incarnation(app) + ":day:*").stream()
                .flatMap(key -> DAY.matcher(key).results())
                .map(day -> LocalDate.parse(day.group(1), DateTimeFormatter.BASIC_ISO_DATE))
                .toList();
    }

    private String incarnation(TestApp app) {
        var entry = (String) redis.call("HGET", redis.keys("rc1:*}:apps").get(0), app.name());
        return JsonPath.from(entry).getString("incarnation");
    }

    @Override
    public void close() {
        services.forEach(Service::close);
        redis.close();
        Machine.delete(archive);
    }
}
