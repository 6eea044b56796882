package io.rollcall.dashboard;

import io.rollcall.testing.TestApp;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class FunnelsIT extends InBrowser {
    private static final String STEPS = ".funnel li > :first-child";

    @Test
    void funnelIsBuiltStepByStepAndLivesInItsLink() {
        var app = TestApp.create(service);
        record(app, 1, 6, MONDAY, "sign-up", "source", "ads");
        record(app, 7, 10, MONDAY, "sign-up", "source", "friend");
        record(app, 5, 9, MONDAY.plusDays(2), "purchase");
        record(app, 9, 9, MONDAY.plusDays(2), "review");
        open(app, "&view=funnels");
        browser.expect(STEPS, "sign-up 10 users 100.0%", "purchase 5 users 50.0%");

        browser.type("#add-step", Keys.ENTER);
        browser.press("r");
        browser.expect(STEPS, "sign-up 10 users 100.0%", "purchase 5 users 50.0%", "review 1 user 10.0%");
        browser.type("[name=by]", Keys.END);
        browser.expect("#split tbody tr", "ads 0.0% 6 2 0", "friend 25.0% 4 3 1");

        browser.type("[name=order]", Keys.END);
        browser.open(URI.create(browser.url()));
        browser.expect("#funnel dd", "0.0%", "10", "0");

        browser.type("[aria-label='Remove step 3']", Keys.ENTER);
        browser.tick("tag1", "source:ads");
        browser.expect(STEPS, "sign-up (source: ads) 6 users 100.0%", "purchase 2 users 33.3%");
        browser.type("[name=within]", Keys.HOME, Keys.ARROW_DOWN);
        browser.expect("#funnel dd", "0.0%", "6", "0");
    }

    @Test
    void sameDayOverrulesALaterDayAndTheConversionFitsAPhone() {
        var app = TestApp.create(service);
        record(app, 1, 4, MONDAY, "sign-up", "source", "x".repeat(100));
        record(app, 1, 1, MONDAY, "purchase");
        record(app, 2, 3, MONDAY.plusDays(1), "purchase");

        browser.onPhone(() -> {
            open(app, "&view=funnels&by=source");
            browser.choose("order", "On a later day");
            browser.expect("#split td b", "50.0%");
            browser.expectInSight("#split td b");

            browser.choose("within", "The same day");
            browser.expectPart("#split td b", "25.0%");
            browser.expectValues("[name=order]:disabled", "");
        });
    }
}
