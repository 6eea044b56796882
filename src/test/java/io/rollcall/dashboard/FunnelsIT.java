package io.rollcall.dashboard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class FunnelsIT extends InBrowser {
    private static final String STEPS = ".funnel li > :first-child";

    private final TestApp app = TestApp.create(service);

    @Test
    void funnelIsBuiltStepByStepAndLivesInItsLink() {
        record(app, 1, 6, MONDAY, "sign-up", "source", "ads");
        record(app, 7, 10, MONDAY, "sign-up", "source", "friend");
        record(app, 5, 9, MONDAY.plusDays(2), "purchase");
        record(app, 9, 9, MONDAY.plusDays(2), "review");
        open(app, "&view=funnels");
        browser.expect(STEPS, "sign-up 10 users 100.0%", "purchase 5 users 50.0%");

        browser.type("#add-step", Keys.ENTER);
        browser.press("r");
        // These events have only dates, so the review may have come before the purchase.
        browser.expect(STEPS, "sign-up 10 users 100.0%", "purchase 5 users 50.0%", "review 0 to 1 user 0.0% to 10.0%");
        browser.expect("#funnel .badge.warning", "Not exact");
        browser.type("[name=by]", Keys.END);
        browser.expect("#split tbody tr", "ads 0.0% 6 2 0", "friend 0.0% to 25.0% 4 3 0 to 1");

        browser.type("[name=order]", Keys.END);
        browser.open(URI.create(browser.url()));
        browser.expect("#funnel dd", "0.0%", "10", "0");

        browser.type("[aria-label='Remove step 3']", Keys.ENTER);
        browser.tick("tag1", "source:ads");
        browser.expect(STEPS, "sign-up (source: ads) 6 users 100.0%", "purchase 2 users 33.3%");
        browser.choose("within", "The next day");
        browser.expect("#funnel dd", "0.0%", "6", "0");
    }

    @Test
    void timeLimitDecidesWhoConvertsAndWhoIsDownloadedAsDroppedOut() throws IOException {
        record(app, "ada", "2024-03-04T09:00", "cart");
        record(app, "ada", "2024-03-04T09:02:30", "order");
        record(app, "bob", "2024-03-04T10:00", "cart");
        record(app, "bob", "2024-03-04T11:05", "order");
        record(app, "cy", "2024-03-05T08:00", "order");
        record(app, "cy", "2024-03-05T09:00", "cart");
        record(app, "di", "2024-03-05T10:00", "cart");
        record(app, "di", "2024-03-06T10:00", "order");
        open(app, "&view=funnels&to=2024-03-05");
        browser.expect(".passage span", "75.0% of the step before · median 1 h 5 min · 1 dropped out");

        browser.choose("within", "30 minutes");

        browser.expect(".passage span", "25.0% of the step before · median 2 min 30 s · 3 dropped out");
        assertEquals(List.of("user", "bob", "cy", "di"), browser.download("#funnel", "Download them"));
        assertEquals(
                List.of("Step,Users,At least,Conversion,Median seconds", "cart,4,4,100.0%,", "order,1,1,25.0%,150"),
                browser.download("#funnel", "CSV"));
        browser.type("#funnel-trend .plot", Keys.HOME);
        browser.expect("#funnel-trend .legend", "Mar 4, 2024: 1 of 2 Conversion 50.0%");
        browser.choose("period", "Week");
        browser.expectPart("#funnel-trend .legend", ": 1 of 4");
    }

    @Test
    void sameDayOverrulesALaterDayAndTheConversionFitsAPhone() {
        record(app, 1, 4, MONDAY, "sign-up", "source", "x".repeat(100));
        record(app, 2, 3, MONDAY.plusDays(1), "purchase");
        record(app, "ada", "2024-03-04T09:00", "sign-up");
        record(app, "ada", "2024-03-04T09:30", "purchase");

        browser.onPhone(() -> {
            open(app, "&view=funnels&by=source");
            browser.choose("order", "On a later day");
            browser.expect("#split td b", "50.0%", "0.0%");
            browser.expectInSight("#split td b");

            browser.choose("within", "The same day");
            browser.expect("#split td b", "0.0%", "100.0%");
            browser.expectValues("[name=order]:disabled", "");
        });
    }
}
