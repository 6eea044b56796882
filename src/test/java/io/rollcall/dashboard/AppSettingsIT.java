package io.rollcall.dashboard;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.TestApp;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class AppSettingsIT extends InBrowser {
    private final TestApp app = TestApp.create(service);

    @Test
    void newAppSuggestsZonesAndLeavesOneMadeMeanwhileAlone() {
        open(app, "");
        browser.pressButton("#tools", "New app");
        var other = TestApp.create(service, "{\"timeZone\": \"Asia/Tokyo\"}");

        browser.type("dialog [name=name]", other.name(), Keys.ENTER);

        browser.expect("dialog .bad", "There is already an app named %s.".formatted(other.name()));
        assertEquals("Asia/Tokyo", other.get("").path("timeZone"));
        assertEquals(
                "America/Los_Angeles",
                browser.run("return document.querySelector('[name=timeZone]').list.options[0].value"));
    }

    @Test
    void onlyTheEditedSettingsAreSaved() {
        open(app, "&view=settings");
        browser.retype("[name=timeZone]", "Europe/Berlin");
        ok(app.put("", Map.of("makeUpDays", 3)));

        browser.type("[name=tagsFrom]", "os = context.os.name");
        browser.type("[name=origins]", "https://shop.example.com");
        browser.choose("keepEvents", "No");
        browser.type("[name=keepDays]", "90", Keys.ENTER);

        browser.expect("#saved", "Saved.");
        browser.expectPart("footer", "days in Europe/Berlin");
        var saved = app.get("");
        assertEquals(
                List.of(90, 3, "context.os.name", List.of("https://shop.example.com"), false),
                Stream.of("keepDays", "makeUpDays", "tagsFrom.os", "origins", "keepEvents")
                        .map(saved::path)
                        .toList());
    }

    @Test
    void loweringKeepDaysSaysWhatGoesAndWaitsForAYes() {
        record(app, 1, 7, MONDAY, "open");
        record(app, 1, 2, today(), "open");
        open(app, "&view=settings");

        browser.type("[name=keepDays]", "9", Keys.ENTER);
        browser.expectPart("#settings .bad", "“Days kept in all”");
        browser.type("[name=keepDays]", "0", Keys.ENTER);
        browser.expectPart("dialog", "This deletes 1 day (Mar 4, 2024), with the activity of 7 users.");
        browser.pressButton("dialog", "Cancel");
        browser.expect("dialog");
        assertEquals(7, app.count("dau?date=2024-03-04"));

        browser.type("[name=keepDays]", Keys.ENTER);
        browser.pressButton("dialog", "Save and delete");
        browser.expect("#saved", "Saved.");
        assertEquals(410, app.get("dau?date=2024-03-04").statusCode());
        allowRefusals(400);
    }

    @Test
    void savingDoesNotBringBackADeletedApp() {
        open(app, "&view=settings");
        browser.retype("[name=makeUpDays]", "3");
        assertEquals(204, app.delete("").statusCode());

        browser.press(Keys.ENTER);

        browser.expect("#settings .bad", "The app %s has been deleted, so nothing was saved.".formatted(app.name()));
        assertEquals(404, app.get("").statusCode());
        allowRefusals(404, 412);
    }

    @Test
    void appIsDeletedOnceItsNameIsTyped() {
        open(app, "&view=settings");
        browser.pressButton("#deletion", "Delete…");

        browser.type("dialog [name=name]", "yes", Keys.ENTER);
        browser.expectPart("dialog .bad", app.name());
        ok(app.get(""));

        browser.retype("dialog [name=name]", app.name(), Keys.ENTER);
        browser.expect("h1", "Overview");
        assertEquals(404, app.get("").statusCode());
        allowRefusals(404);
    }
}
