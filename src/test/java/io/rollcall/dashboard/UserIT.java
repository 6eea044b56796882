package io.rollcall.dashboard;

import static io.rollcall.testing.TestApp.ok;
import static java.util.Collections.nCopies;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class UserIT extends InBrowser {
    private final TestApp app = TestApp.create(service);

    @Test
    void unknownIdIsToldFromADormantUserAndASecondLookUpAsksAgain() {
        app.record("ada", MONDAY.minusYears(1));
        app.record("bob", MONDAY);
        open(app, "&view=user");

        browser.type("[name=user]", "ada", Keys.ENTER);
        browser.expectPart("#user .notice", "Last active on Mar 4, 2023");

        browser.retype("[name=user]", "42", Keys.ENTER);
        browser.expectPart("#user .notice", "holds no activity, sign-in or flag for this id");
        browser.expect(".calendar");

        app.record("42", MONDAY);
        browser.press(Keys.ENTER);
        browser.expect(".calendar .active", "4 , active");
        browser.expect("#user-events .body", "None is kept.");
        allowRefusals(409);
    }

    @Test
    void anonymousIdLeadsToThePersonWithTheirEventsAndAllElse() throws IOException {
        ok(app.post("events", Map.of("anonymousId", "v1", "event", "view", "time", "2024-03-04T08:00")));
        ok(app.post("events", nCopies(49, Map.of("user", "ada", "event", "open", "time", "2024-03-04T09:00"))));
        record(
                app,
                "ada",
                "2024-03-04T10:30:05",
                "order",
                "anonymousId",
                "v1",
                "amount",
                19.9,
                "currency",
                "eur",
                "tags",
                Map.of("os", "ios"));
        ok(app.put("flags/member/users/ada"));
        browser.eventually(() -> assertEquals(1, app.count("dau?date=2024-03-04")));
        open(app, "&view=user");

        browser.type("[name=user]", "v1", Keys.ENTER);

        browser.expect(".who > *", "ada", "Offline", "member");
        browser.expect("[data-member=anonymousIds]", "v1");
        browser.expect("[data-member=events]", "51 events");
        browser.expect(
                "#user-events tbody tr:first-child td", "Mar 4, 2024, 10:30:05", "order", "os: ios", "19.90 EUR");
        browser.pressButton("#user-events", "Older →");
        browser.expect("#user-events tbody tr", "Mar 4, 2024, 08:00:00 view");
        List<String> events = browser.download("#user-events", "CSV");
        assertEquals(List.of(52, "2024-03-04T10:30:05Z,order,os: ios,19.9,EUR"), List.of(events.size(), events.get(1)));
        assertThat(browser.download("#user-record", "Download as JSON"), hasItem(containsString("\"member\": true")));
    }

    @Test
    void banShowsItsReasonAndItsEnd() {
        ok(app.post("blacklist", Map.of("user", "ada", "reason", "spam", "ttlSeconds", 3600)));

        open(app, "&view=user&user=ada");

        browser.expectPart(".who .bad", "Blacklisted: spam, until ");
    }
}
