package io.rollcall.dashboard;

import static io.rollcall.testing.TestApp.ok;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.everyItem;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class ImportIT extends InBrowser {
    private static final String CHOOSER = "[type=file]";
    private static final String ROLES = ".preview th select";

    private final TestApp app = TestApp.create(service);

    @BeforeEach
    void openView() {
        open(app, "&view=import");
    }

    @Test
    void everyChosenFileGetsACardAndNoneStopsARunningImport() throws IOException {
        browser.type(CHOOSER, file("big.csv", rows(1, 20_000)));
        browser.expect(".import", "Import into " + app.name());
        String others = file("a.csv", rows(20_001, 20_001)) + "\n" + file("b.csv", rows(20_002, 20_003));

        browser.throttled(2_000, -1, () -> {
            browser.type(".import", Keys.ENTER);
            browser.expectPart(".progress", " sent");
            browser.type(CHOOSER, others);
            browser.expect(":is(.preview, .running) h2", "a.csv", "b.csv", "big.csv");
        });

        browser.expect(".report .good", "Imported 20,000 rows into %s.".formatted(app.name()));
        browser.type(".import", Keys.ENTER);
        browser.type(".import", Keys.ENTER);
        browser.expectPart("footer", "20,003 known users");
    }

    @Test
    void barKeepsMovingWhileTheServiceWorks() throws IOException {
        browser.type(CHOOSER, file("log.csv", rows(1, 5)));
        browser.expect(".import", "Import into " + app.name());

        browser.throttled(-1, 1, () -> {
            browser.type(".import", Keys.ENTER);
            browser.expectPart(".progress", "The service is still reading and storing the rows");
            browser.expect("progress:indeterminate", "");
        });

        browser.expectPart(".report .good", "Imported 5 rows");
    }

    @Test
    void fileThatWasEditedAfterItsPreviewIsAskedForAgain() throws IOException {
        String path = file("log.csv", rows(1, 5));
        browser.type(CHOOSER, path);
        browser.expect(".import", "Import into " + app.name());

        file("log.csv", rows(1, 8));
        Files.setLastModifiedTime(Path.of(path), FileTime.fromMillis(1_000_000));
        browser.type(".import", Keys.ENTER);

        browser.expect(".report .bad", "The file has changed or moved since it was chosen. Choose it again.");
        assertThat(browser.complaints(), everyItem(containsString("ERR_UPLOAD_FILE_CHANGED")));
        browser.type(CHOOSER, path);
        browser.expect(".card h2:not(#imports *), .preview .tiles div:first-child dd", "log.csv", "8");
    }

    @Test
    void fileWithNoUsersIsNoSuccess() throws IOException {
        browser.type(CHOOSER, file("log.csv", "user,date\n,2024-03-04\nNULL,2024-03-04\n"));

        browser.expectPart(".preview .warning", "2 rows were skipped, since they have no user");
        browser.expect(".import");
    }

    @Test
    void questionPointsAtThePagesOwnControl() throws IOException {
        browser.type(CHOOSER, file("log.csv", "user,date\n1,03/04/2024\n"));
        browser.expectPart(".preview [role=alert]", "Choose under “Dates like 03/04”");

        browser.type("[aria-invalid=true]", Keys.ARROW_DOWN);

        browser.expectPart(".preview .tiles", "Apr 3, 2024");
        allowRefusals(400);
    }

    @Test
    void pickerStaysOnTheSecondOfTwoColumnsOfOneName() throws IOException {
        browser.type(CHOOSER, file("log.csv", "user,user,date\n1,7,2024-03-04\n2,7,2024-03-04\n"));

        browser.choose("column-2", "User");
        browser.expect(".preview[aria-busy=false] th:nth-child(2) .chosen span", "user");
        browser.expectValues(ROLES, "", "user", "time");
        browser.type(".import", Keys.ENTER);

        browser.expectPart("footer", "1 known user");
        allowRefusals(400);
    }

    @Test
    void importUsesTheChoicesOnThePageThoughTheirPreviewHasNotCome() throws IOException {
        browser.type(CHOOSER, file("log.csv", "user,time,os,plan\n1,2024-03-04 02:00,ios,pro\n"));
        browser.expectValues(ROLES, "user", "time", "", "");

        browser.choose("column-1", "Ignore");
        browser.expectValues(ROLES, "user", "time", "", "");

        browser.throttled(-1, 1, () -> {
            browser.choose("column-3", "Tag");
            browser.choose("column-4", "Tag");
            browser.type("[name=timeZone]", "Asia/Tokyo");
            browser.click(".import");
        });

        browser.expectPart(".report .tiles", "Mar 3, 2024");
        assertEquals(
                Map.of("os", List.of("ios"), "plan", List.of("pro")),
                app.get("").path("tags"));
    }

    @Test
    void warningPointsAtThePagesOwnControl() throws IOException {
        browser.type(
                CHOOSER, file("log.csv", "user,email,date\n1,a@example.com,2024-03-04\n2,a@example.com,2024-03-04\n"));

        browser.expectPart(".preview .warning", "gives other counts. Choose “User” above the column of user ids");
    }

    @Test
    void goodRowsCanBeImportedWithoutTheBadOne() throws IOException {
        browser.type(CHOOSER, file("log.csv", rows(1, 49) + "50,soon\n"));
        browser.expect(".preview .rejected td:first-child", "51");

        browser.pressButton(".preview", "Import the rest");

        browser.expectPart(".report .good", "Imported 49 rows");
        allowRefusals(400);
    }

    @Test
    void pickersShowEveryColumnThatIsReadAndCanIgnoreTheEventAndTags() throws IOException {
        browser.type(CHOOSER, file("log.jsonl", """
                {"user": 1, "date": "2024-03-04", "time": "09:30", "event": "pay", "tags": {"platform": "ios"}}
                """));
        browser.expectValues(ROLES, "user", "time", "timePart", "event", "tag");

        browser.type("[name=column-4]", Keys.HOME);
        browser.expect(".chosen span", "user", "date", "time", "tags.platform");
        browser.type("[name=column-5]", Keys.HOME);
        browser.expect(".chosen span", "user", "date", "time");
        browser.type(".import", Keys.ENTER);

        browser.expectPart(".report .good", "Imported 1 row");
        var stored = app.get("");
        assertEquals(List.of(List.of(), Map.of()), List.of(stored.path("events"), stored.path("tags")));
    }

    @Test
    void amountsIdsAndVisitorsArePreviewedAndTheDecimalMarkIsAskedFor() throws IOException {
        browser.type(CHOOSER, file("orders.csv", """
                user_id;anonymous_id;date;event_id;amount;pieces
                ;v1;2024-03-04;e1;1,250;2
                7;v1;2024-03-04;e2;2,500;4
                """));
        browser.expectPart(".preview [role=alert]", "Choose under “Decimal mark”");
        browser.choose("decimal", "Comma: 1.234,50");
        browser.expect(".preview [role=alert]");
        browser.expectValues(ROLES, "user", "anonymous", "time", "id", "amount", "");

        browser.choose("column-6", "× Amount");
        browser.type("[name=currencyCode]", "eur", Keys.TAB);
        browser.expectValues(
                ".preview[aria-busy=false] th select", "user", "anonymous", "time", "id", "amount", "factor");
        browser.type(".import", Keys.ENTER);

        browser.pressButton(".report", "See the figures");
        browser.pressButton("nav", "Events");
        browser.expect("#totals dd", "2", "1", "12.50 EUR");
        allowRefusals(400, 409);
    }

    @Test
    void undoSaysHowManyUsersKeepWhatItsLinksMoved() throws IOException {
        ok(app.post("events", "{\"anonymousId\": \"v\", \"time\": \"2024-03-04\"}"));
        browser.type(CHOOSER, file("log.csv", "user,anonymous_id,time\nada,v,2024-03-05\n"));
        browser.type(".import", Keys.ENTER);
        browser.expect("#imports .badge", "Done");

        browser.pressButton("#imports", "Undo");

        browser.expectPart("dialog", "moved to 1 user");
    }

    @Test
    void undoTakesOutOnlyWhatTheImportAdded() throws IOException {
        record(app, 1, 3, MONDAY, "open");
        browser.type(CHOOSER, file("log.csv", rows(3, 12)));
        browser.type(".import", Keys.ENTER);
        browser.expect("#imports td:not(:nth-child(2))", "log.csv", "Done", "10 rows", "Mar 4, 2024", "Undo");
        browser.expectPart("footer", "12 known users");

        browser.pressButton("#imports", "Undo");
        browser.expectPart("dialog", "10 rows of Mar 4, 2024");
        browser.press(Keys.ENTER);

        browser.expect("#imports .badge", "Undone");
        browser.expect(".report, .import", "Import into " + app.name());
        assertEquals(3, app.count("dau?date=2024-03-04"));
    }

    private static String rows(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(user -> user + ",2024-03-04\n")
                .collect(joining("", "user,date\n", ""));
    }
}
