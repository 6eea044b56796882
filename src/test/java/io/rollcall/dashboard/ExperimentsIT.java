package io.rollcall.dashboard;

import static io.rollcall.testing.TestApp.ok;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.hasItem;

import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class ExperimentsIT extends InBrowser {
    private final TestApp app = TestApp.create(service);

    @Test
    void armsAreComparedWithTheControlOnTheChosenGoal() throws IOException {
        open(app, "&view=experiments");
        browser.expectPart("#results", "This app has no experiments");

        app.put("experiments/checkout", Map.of("arms", Map.of("control", 1, "new", 1)));
        ok(app.post(
                "experiments/checkout/users",
                IntStream.rangeClosed(1, 40)
                        .mapToObj(user ->
                                Map.of("user", user, "arm", user <= 20 ? "control" : "new", "time", "2024-03-01"))
                        .toList()));
        record(app, "21", "2024-03-04T09:00", "purchase", "amount", 50);
        record(app, "1", "2024-02-28T09:00", "purchase", "amount", 999);
        record(app, 17, 36, MONDAY, "purchase");
        record(app, 11, 30, MONDAY, "open");
        browser.type("#refresh", Keys.ENTER);

        browser.expect(
                "#results tbody tr",
                "control Control 20.0% 20 4 8.1% to 41.6% 0.00 0.00",
                "new 80.0% 20 16 58.4% to 91.9% +300.0% Higher p < 0.001 2.50 50.00");
        assertThat(browser.download("#results", "CSV"), hasItem("control,20.0%,20,4,8.1% to 41.6%,,,0,0"));
        browser.type("[name=control]", Keys.END);
        browser.expect("#results td .badge", "Control", "Lower");
        browser.type("[name=goal]", "o");
        browser.expect("#results td .badge", "Control", "No clear difference");
    }
}
