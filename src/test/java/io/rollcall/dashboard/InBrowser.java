package io.rollcall.dashboard;

import static io.rollcall.testing.TestApp.ok;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.matchesRegex;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.io.TempDir;

/** A test of the dashboard. All of them share one service and one browser, and none may leave a warning on its console. */
@Tag("browser")
@ExtendWith(InBrowser.Start.class)
abstract class InBrowser {
    static final LocalDate MONDAY = LocalDate.of(2024, 3, 4);
    static final String COUNTS = ":is(#dau, #wau, #mau) .figure";

    static Service service;
    static Browser browser;

    @TempDir
    Path directory;

    /** JUnit closes what is in its root store after the last test. */
    static final class Start implements BeforeAllCallback {
        @Override
        public void beforeAll(ExtensionContext context) {
            var store = context.getRoot().getStore(Namespace.create(Start.class));
            service = store.computeIfAbsent("service", any -> new Service().launch(), Service.class);
            browser = store.computeIfAbsent("browser", any -> new Browser(), Browser.class);
            service.awaitReady();
        }
    }

    @AfterEach
    void consoleIsClean() {
        browser.open(URI.create("about:blank"));
        assertEquals(List.of(), browser.complaints());
    }

    static void open(TestApp app, String parameters) {
        browser.open(service.uri("/?app=" + app.name() + parameters));
    }

    /** The console may tell of requests that got these statuses, and of nothing else. */
    static void allowRefusals(int... statuses) {
        String any = IntStream.of(statuses).mapToObj(String::valueOf).collect(joining("|"));
        browser.open(URI.create("about:blank"));
        assertThat(browser.complaints(), everyItem(matchesRegex(".*status of (" + any + ").*")));
    }

    static LocalDate today() {
        return LocalDate.now(ZoneOffset.UTC);
    }

    /** Records an event for each of the users from {@code first} to {@code last}. Tags are names and values in turn. */
    static void record(TestApp app, int first, int last, LocalDate day, String event, String... tags) {
        Map<String, String> named = new HashMap<>();
        for (int i = 0; i < tags.length; i += 2) {
            named.put(tags[i], tags[i + 1]);
        }
        ok(app.post(
                "events",
                IntStream.rangeClosed(first, last)
                        .mapToObj(user -> Map.of("user", user, "time", day.toString(), "event", event, "tags", named))
                        .toList()));
    }

    /** Records one event at a time such as {@code 2024-03-04T09:30}. Further fields are names and values in turn. */
    static void record(TestApp app, String user, String time, String event, Object... fields) {
        Map<Object, Object> body = new HashMap<>(Map.of("user", user, "time", time, "event", event));
        for (int i = 0; i < fields.length; i += 2) {
            body.put(fields[i], fields[i + 1]);
        }
        ok(app.post("events", body));
    }

    /** Writes a file, and returns its path as a file chooser takes it. */
    String file(String name, CharSequence content) throws IOException {
        return Files.writeString(directory.resolve(name), content).toString();
    }
}
