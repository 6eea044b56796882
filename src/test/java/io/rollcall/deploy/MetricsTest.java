package io.rollcall.deploy;

import static io.rollcall.testing.TestApp.ok;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.restassured.RestAssured;
import io.rollcall.testing.Machine;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class MetricsTest {
    private static final Pattern SELECTOR = Pattern.compile("\\b((?:rollcall|jvm|process)_\\w+)(?:\\{([^}]*)})?");
    private static final Pattern EXACT_LABEL = Pattern.compile("\\w+=\"[^\"]*\"");
    private static final Pattern FAMILY = Pattern.compile("(?m)^# TYPE (rollcall_\\w+?)(?:_total|_max)? ");

    @Test
    void everySeriesThatAnAlertOrPanelSelectsExists() throws IOException {
        Machine.await("the first measure of Redis's memory", () -> scrape().contains("rollcall_stored_bytes{"));
        List<String> series = scrape().lines().toList();

        List<String> missing = Stream.concat(Monitoring.alertQueries().stream(), Monitoring.dashboardQueries().stream())
                .flatMap(query -> SELECTOR.matcher(query).results())
                .filter(selector ->
                        series.stream().noneMatch(line -> isSelected(line, selector.group(1), selector.group())))
                .map(selector -> selector.group())
                .toList();

        assertEquals(List.of(), missing);
    }

    @Test
    void everyMetricIsDocumented() throws IOException {
        String page = Files.readString(Path.of("docs/running/monitoring.md"));

        List<String> families =
                FAMILY.matcher(scrape()).results().map(type -> type.group(1)).toList();

        assertTrue(families.contains("rollcall_events_accepted"));
        assertEquals(
                List.of(),
                families.stream().filter(name -> !page.contains("`" + name)).toList());
    }

    /** A quantile is never above the highest finite bucket. */
    @Test
    void redisPanelCanShowRoundTripsOfTenSeconds() {
        assertTrue(scrape().lines().anyMatch(line -> isSelected(line, "rollcall_redis_seconds_bucket", "le=\"10.0\"")));
    }

    @Test
    void eventsAddUp() {
        var app = TestApp.create();
        String before = scrape();

        ok(app.post("events", "[{\"user\": \"ada\"}, {\"user\": \"\"}, {\"user\": \"bob\"}]"));

        String after = scrape();
        assertEquals(2, value(after, "accepted_total") - value(before, "accepted_total"));
        assertEquals(1, value(after, "rejected_total") - value(before, "rejected_total"));
        assertEquals(value(after, "accepted_total"), value(after, "stored_total") + value(after, "pending"));
    }

    @Test
    void activeUsersOfAListedAppArePublishedWhileItExists() {
        var app = TestApp.named("watched");
        assertEquals(201, app.put("", "{}").statusCode());
        Map.of(0, 1, 1, 2, 6, 4, 7, 8, 29, 16, 30, 32)
                .forEach((ago, users) -> ok(app.post(
                        "events",
                        IntStream.range(users, 2 * users)
                                .mapToObj(user -> Map.of(
                                        "user",
                                        user,
                                        "time",
                                        TestClock.today().minusDays(ago).toString()))
                                .toList())));

        awaitActiveUsers(Map.of("dau", "1.0", "yesterday", "2.0", "wau", "7.0", "mau", "31.0"));
        assertEquals(204, app.delete("").statusCode());
        awaitActiveUsers(Map.of("dau", "NaN"));
    }

    @Test
    void noLabelHoldsACallersText() {
        var app = TestApp.create();

        ok(app.post("events", "{\"user\": \"zebra\", \"event\": \"zebra\", \"tags\": {\"zebra\": \"zebra\"}}"));
        app.get("zebra");

        assertThat(scrape(), not(containsString("zebra")));
        assertThat(scrape(), not(containsString(app.name())));
    }

    private static void awaitActiveUsers(Map<String, String> byWindow) {
        List<String> lines = byWindow.entrySet().stream()
                .map(figure -> "rollcall_active_users{app=\"watched\",window=\"%s\"} %s"
                        .formatted(figure.getKey(), figure.getValue()))
                .toList();
        Machine.await(lines.toString(), () -> scrape().lines().toList().containsAll(lines));
    }

    private static boolean isSelected(String line, String name, String selector) {
        return (line.startsWith(name + " ") || line.startsWith(name + "{"))
                && EXACT_LABEL.matcher(selector).results().allMatch(label -> line.contains(label.group()));
    }

    private static long value(String metrics, String ofEvents) {
        String start = "rollcall_events_" + ofEvents + " ";
        String line = metrics.lines()
                .filter(each -> each.startsWith(start))
                .findFirst()
                .orElseThrow();
        return (long) Double.parseDouble(line.substring(start.length()));
    }

    private static String scrape() {
        return ok(RestAssured.get("/q/metrics")).asString();
    }
}
