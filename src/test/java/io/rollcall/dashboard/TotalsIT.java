package io.rollcall.dashboard;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.startsWith;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class TotalsIT extends InBrowser {
    @Test
    void eventsAndRevenueAreShownOverTimeByTagByHourAndByCohort() throws IOException {
        var app = TestApp.create(service, "{\"timeZone\": \"Asia/Tokyo\"}");
        record(app, "ada", "2024-03-04T09:10", "order", "amount", 1200.5, "tags", Map.of("os", "ios"));
        record(app, "ada", "2024-03-04T09:50", "order", "amount", 30, "tags", Map.of("os", "ios"));
        record(app, "bob", "2024-03-04T22:00", "view");
        record(app, "bob", "2024-03-05T07:00", "order", "amount", 9.5);
        open(app, "&view=events");

        browser.expect("#totals dd", "4", "2", "1,240.00");
        browser.expect("#breakdown tbody tr", "order 3 2 1,240.00", "view 1 1 0.00");
        browser.choose("show", "Revenue");
        browser.choose("by", "os");
        browser.expect("#totals .legend", "Mar 5, 2024 ios 0.00 (none) 9.50");
        assertThat(browser.download("#totals", "CSV"), hasItem(startsWith("2024-03-04,2,1,1230.5,")));
        browser.choose("rows", "os");
        browser.expect("#breakdown tbody tr", "ios 2 1 1,230.50", "(none) 2 1 9.50");
        assertEquals(
                List.of("Os,Events,Users,Revenue", "ios,2,1,1230.5", "(none),2,1,9.5"),
                browser.download("#breakdown", "CSV"));

        browser.expect("#hours .legend", "07:00 Events 1");
        browser.click("[aria-label='The day before']");
        browser.expect("#hours :is(.caption, .legend)", "Mar 4, 2024, in Asia/Tokyo", "09:00 Events 2");
        browser.type("#hours .plot", Keys.END, Keys.ARROW_LEFT);
        browser.expect("#hours .legend", "22:00 Events 1");

        browser.expect("#cohort-revenue .all", "All cohorts 2 615.25 620.00");
        browser.choose("spent", "Total in that period");
        browser.expect("#cohort-revenue .all", "All cohorts 2 1,230.50 of 2 9.50 of 2");
        assertThat(browser.download("#cohort-revenue", "CSV"), hasItem("\"Mar 4, 2024\",2,1230.50,9.50"));
    }

    @Test
    void currenciesAreNeverAddedUp() {
        var app = TestApp.create(service);
        record(app, "ada", "2024-03-04T09:10", "order", "amount", 10, "currency", "EUR");
        record(app, "bob", "2024-03-04T09:50", "order", "amount", 700, "currency", "JPY");

        open(app, "&view=events&show=revenue");

        browser.expect("#totals dd", "2", "2", "10.00 EUR + 700.00 JPY");
        browser.expect("#totals .legend", "Mar 4, 2024 Revenue in JPY 700.00 Revenue in EUR 10.00");
        browser.expect("#breakdown tr", "Event Events Users Revenue in EUR Revenue in JPY", "order 2 2 10.00 700.00");
        browser.expect("#cohort-revenue .all", "All cohorts 2 5.00");
        browser.choose("currency", "JPY");
        browser.expect("#cohort-revenue .all", "All cohorts 2 350.00");
    }

    @Test
    void appThatKeepsNoEventsIsToldWhichSettingToChange() {
        var app = TestApp.create(service, "{\"keepEvents\": false}");
        record(app, 1, 3, MONDAY, "order");

        open(app, "&view=events");

        browser.expectPart("#totals .notice", "“Keep events”");
        allowRefusals(409);
    }

    @Test
    void messagesNameNoRouteOrParameter() {
        var app = TestApp.create(service);
        record(app, 1, 3, MONDAY, "order");

        open(app, "&view=events");
        browser.expect("#hours .notice", "These events have only a date, and so lie in no hour");

        open(app, "&view=events&event=keepDays%3B+GET+it");
        browser.expect("#totals .notice", "app '%s' has no event 'keepDays; GET it'".formatted(app.name()));
        allowRefusals(404, 409);
    }
}
