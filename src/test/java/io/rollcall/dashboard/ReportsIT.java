package io.rollcall.dashboard;

import io.rollcall.testing.TestApp;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class ReportsIT extends InBrowser {
    @Test
    void savedViewMovesWithTheCalendarAndIsReplacedOnlyOnRequest() {
        var app = TestApp.create(service);
        record(app, 1, 9, MONDAY.minusDays(30), "open");
        record(app, 1, 3, MONDAY, "pay");
        open(app, "");
        browser.choose("event", "pay");
        browser.pressButton(".filters", "14 days");
        saveAs("Buyers");
        browser.expect("dialog");

        browser.choose("event", "open");
        saveAs("Buyers");
        browser.pressButton("dialog[aria-label='Replace Buyers?']", "Cancel");
        browser.expect("dialog .bad", "Choose another name.");
        browser.pressButton("dialog", "Cancel");

        record(app, 1, 5, MONDAY.plusDays(1), "pay");
        browser.pressButton("nav", "Reports");
        browser.pressButton("#reports", "Buyers");
        browser.expectValues("[name=event], [type=date]", "pay", "2024-02-21", "2024-03-05");
        browser.expect("#dau .figure", "5");

        browser.pressButton("nav", "Reports");
        browser.pressButton("#reports", "Delete");
        browser.pressButton("dialog", "Delete");
        browser.expectPart("#reports .body", "None yet.");
    }

    private static void saveAs(String name) {
        browser.click("#save-report");
        browser.type("dialog [name=name]", name, Keys.ENTER);
    }
}
