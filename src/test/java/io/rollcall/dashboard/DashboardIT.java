package io.rollcall.dashboard;

import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.Machine;
import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** From a first visit to the figures, and what holds in every view. */
class DashboardIT extends InBrowser {
    private static final String MARKUP = "<img src=x onerror=alert(1)>/&amp;#?";

    @Test
    void importedLogShowsItsFigures() throws IOException {
        var log = new StringBuilder("user,time,action,platform\n");
        rows(log, 1, 100, MONDAY, "open");
        rows(log, 61, 140, MONDAY.plusDays(1), "open");
        rows(log, 1, 10, MONDAY.plusDays(2), "pay");
        rows(log, 91, 120, MONDAY.plusDays(2), "open");
        rows(log, 141, 145, MONDAY.plusDays(2), "open");
        log.append("7,soon,open,ios\n,2024-03-04,open,ios\n");
        var app = TestApp.create(service);

        open(app, "");
        browser.choose("snippet", "A server, with curl");
        browser.expectPart("#first-steps pre", "curl " + service.uri("/v1/apps/" + app.name() + "/events"));
        browser.click("#first-steps a");
        browser.type(
                "[type=file]",
                Files.writeString(directory.resolve("log.csv"), log).toString());
        browser.expect(".preview .chosen span", "user", "time");
        browser.choose("column-3", "Event");
        browser.expect(".preview .chosen span", "user", "time", "action");
        browser.choose("column-4", "Tag");
        browser.expect(".preview .chosen span", "user", "time", "action", "platform");
        assertEquals(0, app.count("dau?date=2024-03-04"));

        browser.click(".import");
        browser.expect(".report dd", "227", "225", "1", "1", "Mar 4 – 6, 2024");
        browser.expect(".report .rejected td:first-child", "227");

        browser.click(".report a");
        browser.expect(COUNTS, "45", "145", "145");
        browser.expect("#trend .legend", "Mar 6, 2024 DAU 45 WAU 145 MAU 145");
        browser.expect(
                "#retention tbody tr",
                "All cohorts 145 100.0% 42.9% 20.0%",
                "Mar 4, 2024 100 100.0% 40.0% 20.0%",
                "Mar 5, 2024 40 100.0% 50.0%",
                "Mar 6, 2024 5 100.0%");
        browser.expect("#lifecycle .legend", "Mar 6, 2024 Returning 30 Resurrected 10 New 5 Dormant 50");
        browser.expect("#stickiness .legend", "Active on exactly 1 day Users 75");
        browser.type("#stickiness .plot", Keys.END);
        browser.expect("#stickiness .legend", "Active on exactly 3 days Users 10");
        browser.expect(".badge");

        assertEquals(
                List.of(
                        "Cohort,Users,Day 0,Day 1,Day 2",
                        "All cohorts,145,100.0%,42.9%,20.0%",
                        "\"Mar 4, 2024\",100,100.0%,40.0%,20.0%",
                        "\"Mar 5, 2024\",40,100.0%,50.0%,",
                        "\"Mar 6, 2024\",5,100.0%,,"),
                browser.download("#retention", "CSV"));

        browser.choose("event", "pay");
        browser.tick("tag", "platform:ios");
        browser.expect(COUNTS, "5", "5", "5");
        browser.open(URI.create(browser.url()));
        browser.expect(COUNTS, "5", "5", "5");
        browser.back();
        browser.expect(COUNTS, "10", "10", "10");
    }

    @Test
    void largeGzipFileIsPreviewedByItsStartAndImportedWhole() throws IOException {
        Path file = directory.resolve("log.csv.gz");
        var random = new Random(1);
        try (var log = new OutputStreamWriter(new GZIPOutputStream(Files.newOutputStream(file)), UTF_8)) {
            log.write("user,date,noise\n");
            for (int user = 0; user < 200_000; user++) {
                log.write(user + ",2024-03-04,n" + random.nextLong() + random.nextLong() + "\n");
            }
        }
        var app = TestApp.create(service);

        open(app, "&view=import");
        browser.type("[type=file]", file.toString());
        browser.expect(".preview .chosen span", "user", "date");
        assertThat(browser.texts(".preview dd").toString(), not(containsString("200,000")));
        browser.expect(".rejected");
        browser.click(".import");

        browser.expect(".report dd", "200,000", "200,000", "0", "0", "Mar 4, 2024");
    }

    @Test
    void previewDoesNotBlameTheFileForBeingCutInsideAQuotedCell() throws IOException {
        String row = ",2024-03-04,\"" + "a line\n".repeat(1000) + "\"\n";
        open(TestApp.create(service), "&view=import");

        browser.type("[type=file]", file("log.csv", "user,date,note\n" + (1 + row).repeat(400)));

        browser.expectPart(".preview .caption", "A preview of its start");
        browser.expect(".preview .chosen span, .preview :is(.notice, .rejected)", "user", "date");
    }

    @Test
    void droppedFileWhoseColumnsAreUnclearAsksForThem() {
        open(TestApp.create(service), "&view=import");
        browser.expect(".drop strong", "Drop files here, or choose them");

        browser.run("""
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([arguments[0]], 'log.csv'));
                document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}));""", "left,right,date\n" + MARKUP + ",x,2024-03-04\n");

        browser.expect(".preview td", MARKUP, "x", "2024-03-04");
        assertThat(browser.texts("[role=alert]").toString(), containsString("Which column holds the user?"));
        browser.expect(".import");
        assertThat(browser.complaints(), everyItem(containsString("status of 400")));
        browser.choose("column-1", "User");
        browser.expect(".preview dd", "1", "1", "0", "0", "Mar 4, 2024");
    }

    @Test
    void markupInAnIdOrANameStaysText() {
        var app = TestApp.create(service);
        ok(app.post(
                "events", Map.of("user", MARKUP, "event", MARKUP, "time", "2024-03-04", "tags", Map.of("os", MARKUP))));
        app.record("ada", MONDAY);

        open(app, "&by=os");
        browser.expect("#trend .legend", "Mar 4, 2024 " + MARKUP + " 1 (none) 1");
        browser.choose("event", MARKUP);
        browser.expect(COUNTS, "1", "1", "1");
        browser.expect("main img");

        browser.click("nav a[href*=lists]");
        browser.choose("kind", "User");
        browser.type("#blacklist [name=reason]", MARKUP);
        browser.type("#blacklist [name=subject]", MARKUP, Keys.ENTER);
        browser.expect("#blacklist td", MARKUP, "User", MARKUP, "Never", "Remove");
        browser.expect("main img");

        browser.click("nav a[href*=user]");
        browser.type("[name=user]", MARKUP, Keys.ENTER);
        browser.expect(".who > *", MARKUP, "Offline", "Blacklisted: " + MARKUP + ", no expiry");
        browser.expect(".calendar .active", "4 , active");
        browser.expect("main img");
    }

    @Test
    void calendarShowsActivityAndSignInsUnderTheirWeekdays() {
        var app = TestApp.create(service, "{\"weekStart\": \"SUNDAY\"}");
        app.record("ada", MONDAY);
        ok(app.post("sign-in-imports", "[{\"user\": \"ada\", \"days\": [\"2024-02-29\", \"2024-03-01\"]}]"));

        open(app, "&view=user&user=ada");

        browser.expect("#user dd", "3 days", "0 days", "2 days", "2");
        browser.expect(".calendar .signed-in", "29 , signed in", "1 , signed in");
        browser.expect(".calendar:last-child th:nth-child(2), .calendar .active:nth-child(2)", "Mo", "4 , active");
    }

    @Test
    void listEditsDecideTheCheck() {
        open(TestApp.create(service), "&view=lists");

        browser.type("#blacklist [name=subject]", "192.0.2.0/24", Keys.ENTER);
        browser.expect("#blacklist code", "192.0.2.0/24");
        browser.type("#check [name=ip]", "192.0.2.7", Keys.ENTER);
        browser.expect("#verdict", "Blocked. 192.0.2.0/24 is on the blacklist.");

        browser.type("#blacklist td button", Keys.ENTER);
        browser.pressButton("dialog", "Remove");
        browser.expect("#blacklist code");
        browser.type("#check [name=ip]", Keys.ENTER);
        browser.expect("#verdict", "Allowed. No rule matches.");
    }

    @Test
    void demoIsLabelledAndItsLastDayIsPartial() {
        String launcher =
                Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Machine.run(launcher, "scripts/Demo.java", service.uri("").toString());

        open(TestApp.named("generated-demo"), "&to=" + today());

        browser.expect(".notice strong", "Generated data.");
        browser.expect(":is(#dau, #trend, #retention, #lifecycle) .badge", "Partial", "Partial", "Partial", "Partial");
        assertThat(browser.texts("#retention .partial").toString(), containsString("%*"));

        browser.pressButton("nav", "Reports");
        browser.pressButton("#reports", "Revenue by country");
        browser.expectPart("#totals dd", " USD");
        browser.expect("#breakdown tbody tr:first-child td:first-child", "US");
        browser.pressButton("nav", "Funnels");
        browser.expect(".funnel strong", "visit", "sign-up", "search", "add-to-cart", "purchase");
        browser.expectPart(".funnel li:nth-child(2) .passage", "median 2 min");
        browser.pressButton("nav", "Experiments");
        browser.expect("#results td .badge", "Control", "Higher");
    }

    private static void rows(StringBuilder log, int first, int last, LocalDate day, String event) {
        for (int user = first; user <= last; user++) {
            log.append("%d,%s,%s,%s\n".formatted(user, day, event, user % 2 == 0 ? "ios" : "web"));
        }
    }
}
