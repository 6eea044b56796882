package io.rollcall.dashboard;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.lessThan;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class AudiencesIT extends InBrowser {
    private static final String SECOND = ".conditions li:nth-child(2)";
    private static final String SAVED = "#audiences td:is(:first-child, :nth-child(3))";

    private final TestApp app = TestApp.create(service);

    @Test
    void audienceIsCountedWhileItIsBuiltThenSavedDownloadedAndDeleted() throws IOException {
        record(app, 1, 4, today().minusDays(20), "pay");
        record(app, 3, 9, today(), "open");
        open(app, "&view=audiences");
        browser.expect("#size .figure", "9");

        browser.type("#builder [name=event]", "p");
        browser.expect("#size .figure", "4");
        browser.pressButton("#builder", "Add a condition");
        browser.press(Keys.END);
        browser.retype(SECOND + " [name=lastDays]", "7");
        browser.expect("#size .figure", "2");
        browser.type("#builder [name=name]", "lapsed", Keys.ENTER);

        browser.expect(
                "#audiences td:not(:last-child)",
                "lapsed",
                "Users who did pay in the last 30 days, and did not do any event in the last 7 days",
                "2");
        browser.pressButton("#audiences", "Download");
        assertEquals(
                List.of("user", "1", "2"),
                Files.readAllLines(browser.downloaded(app.name() + "-members-of=lapsed.csv")));

        browser.pressButton("#audiences", "Delete");
        browser.pressButton("dialog", "Delete");
        browser.expect("#audiences .body", "None yet.");
    }

    @Test
    void pastedIdsAreSplitAndSavingAsksBeforeItReplacesAndRenames() {
        record(app, 1, 9, today(), "open");
        open(app, "&view=audiences");
        browser.choose("kind", "Have one of these ids");
        browser.type("#builder textarea", " 1, 2 ,\"3\";4", Keys.ENTER, " 5 ");
        browser.expect("#size .figure", "5");
        browser.type("#builder [name=name]", "staff", Keys.ENTER);
        browser.expect(SAVED, "staff", "5");

        browser.retype("#builder textarea", "7");
        browser.pressButton("#builder", "Save");
        browser.expect("dialog h2", "Replace staff?");
        browser.pressButton("dialog", "Cancel");

        browser.pressButton("#audiences", "Edit");
        browser.retype("#builder [name=name]", "team", Keys.ENTER);
        browser.expect(SAVED, "team", "5");

        browser.pressButton("#audiences", "Edit");
        browser.pressButton("#builder", "Make it a new one");
        browser.retype("#builder [name=name]", "twin", Keys.ENTER);
        browser.expect(SAVED, "team", "5", "twin", "5");
    }

    @Test
    void eventThatTheAppHasNeverSeenIsNamed() {
        record(app, 1, 9, today(), "order");
        open(app, "&view=audiences");

        browser.choose("kind", "Match an expression");
        browser.retype("#builder textarea", "{\"not\": {\"active\": {\"event\": \"ordr\"}}}");

        browser.type("#builder [name=name]", "no-order", Keys.ENTER);

        browser.expectPart("#size .notice", "ordr");
        browser.expectPart("#audiences .notice", "ordr");
        allowRefusals(404);
    }

    @Test
    void conditionTakesATotalOfEventsOrMoney() {
        String time = today() + "T00:00";
        record(app, "ada", time, "order", "amount", 5, "id", "1");
        record(app, "ada", time, "order", "amount", 5, "id", "2");
        record(app, "bob", time, "order", "amount", 80);
        record(app, "cy", time, "order", "amount", 60);
        open(app, "&view=audiences");

        browser.type("[name=minTimes]", "2");
        browser.expect("#size :is(.figure, .words)", "1", "Users who did any event 2 times in the last 30 days");
        browser.retype("[name=minTimes]", Keys.TAB, "10.5");
        browser.expect("#size .figure", "2");
    }

    @Test
    void editingKeepsAPartThatTheControlsCannotShow() {
        record(app, 1, 6, MONDAY, "pay");
        var dated = Map.of("active", Map.of("from", "2024-03-01", "to", "2024-03-31"));
        assertThat(
                app.put("audiences/march", Map.of("minus", List.of(dated, Map.of("users", List.of("1")))))
                        .statusCode(),
                lessThan(300));
        open(app, "&view=audiences");

        browser.pressButton("#audiences", "Edit");
        browser.expectValues("[name=kind]", "custom", "users");
        browser.type(SECOND + " textarea", Keys.END, Keys.ENTER, "2");
        browser.pressButton("#builder", "Save");

        browser.expect("#audiences td:nth-child(3)", "4");
        assertEquals(dated, app.get("audiences/march").path("expression.and[0]"));
    }

    @Test
    void overviewTakesSeveralTagsAndLeavesOutAnAudience() {
        record(app, 1, 4, MONDAY, "open", "os", "ios", "country", "DE");
        record(app, 5, 6, MONDAY, "open", "os", "ios", "country", "FR");
        record(app, 7, 14, MONDAY, "open", "os", "web", "country", "DE");
        assertThat(
                app.put("audiences/staff", Map.of("users", List.of("1", "7"))).statusCode(), lessThan(300));
        open(app, "");

        browser.tick("tag", "os:ios");
        browser.tick("tag", "country:DE");
        browser.expect("#dau .figure", "4");
        browser.tick("tag", "country:FR");
        browser.type("[name=exclude]", Keys.END);

        browser.expect("#dau .figure", "5");
        browser.open(URI.create(browser.url()));
        browser.expect(".filters summary, #dau .figure", "os: ios, country: DE or FR", "5");
        browser.expectPart("#retention .all", "All cohorts 5");
    }
}
