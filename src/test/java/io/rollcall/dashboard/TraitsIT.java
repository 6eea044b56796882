package io.rollcall.dashboard;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class TraitsIT extends InBrowser {
    private static final String PLAN = "plan (trait)";

    private final TestApp app = TestApp.create(service);

    @Test
    void uploadedTraitsFilterAndSplitEveryView() throws IOException {
        record(app, 1, 6, MONDAY, "sign-up");
        record(app, 2, 4, MONDAY.plusDays(1), "order");
        open(app, "&view=import");
        browser.type("[name=target]", Keys.END);
        browser.type(
                "[type=file]", file("users.csv", "user,plan,tier\n1,pro,a\n2,pro,a\n3,free,a\n4,free,a\n5,free,a\n"));
        browser.expectValues(".preview th select", "user", "trait", "trait");
        browser.choose("column-3", "Ignore");
        browser.expectValues(".preview[aria-busy=false] th select", "user", "trait", "");
        browser.pressButton(".preview", "Import traits into " + app.name());
        browser.pressButton(".report", "See the figures");

        browser.choose("by", PLAN);
        browser.expect("#trend .legend", "Mar 5, 2024 free 2 pro 1 (none) 0");
        browser.choose("cohortBy", "By " + PLAN);
        browser.expect(
                "#retention tbody tr:not(.all)", "free 3 100.0% 66.7%", "pro 2 100.0% 50.0%", "(none) 1 100.0% 0.0%");
        browser.choose("lifecycleBy", PLAN);
        browser.expect("#lifecycle tbody tr", "free 0 2 0 1", "pro 0 1 0 1", "(none) 0 0 0 1");
        browser.choose("stickinessBy", PLAN);
        browser.expect("#stickiness td:last-child", "83.3%", "75.0%", "50.0%");
        assertEquals("pro,2,1.5,75.0%", browser.download("#stickiness", "CSV").get(2));
        browser.tick("trait", "plan:pro");
        browser.expect(COUNTS, "1", "2", "2");
        assertEquals(
                List.of("plan"),
                List.copyOf(app.get("traits").<Map<String, ?>>path("traits").keySet()));

        browser.pressButton("nav", "Funnels");
        browser.expect("#funnel dd", "50.0%", "2", "1");
        assertEquals(List.of("user", "1"), browser.download("#funnel", "Download them"));
        browser.tick("trait", "plan:free");
        browser.choose("by", PLAN);
        browser.expect("#split tbody tr", "free 66.7% 3 2", "pro 50.0% 2 1");

        browser.pressButton("nav", "Events");
        browser.choose("rows", PLAN);
        browser.expect("#breakdown tbody tr", "free 5 3", "pro 3 2");

        ok(app.post("sign-ins/1"));
        ok(app.post("sign-ins/6"));
        browser.pressButton("nav", "Leaderboard");
        browser.expect("#leaders tbody tr", "1 1 1 day");

        browser.pressButton("nav", "Audiences");
        browser.choose("kind", "Have traits");
        browser.tick("trait", "plan:free");
        browser.type("#builder [name=name]", "unpaid", Keys.ENTER);
        browser.expect("#audiences td:not(:last-child)", "unpaid", "Users who have plan: free", "3");

        open(app, "&view=user&user=1");
        browser.expect("[data-member=traits]", "plan: pro");
        allowRefusals(409);
    }

    @Test
    void fileWithNoLikelyTraitStillOffersItsColumns() throws IOException {
        open(app, "&view=import");
        browser.type("[name=target]", Keys.END);
        browser.type("[type=file]", file("users.csv", "user,email\n1,a@example.com\n2,b@example.com\n"));
        browser.expectPart(".preview [role=alert]", "Choose “Trait” above each column to keep");

        browser.choose("column-2", "Trait");

        browser.expect(".import", "Import traits into " + app.name());
        allowRefusals(400);
    }

    @Test
    void experimentIsSplitByATrait() {
        app.put("experiments/checkout", Map.of("arms", Map.of("control", 1, "new", 1)));
        for (int user = 1; user <= 6; user++) {
            ok(app.post(
                    "experiments/checkout/users/" + user,
                    Map.of("arm", user % 2 == 0 ? "control" : "new", "time", "2024-03-01")));
            ok(app.patch("users/" + user + "/traits", Map.of("plan", user <= 4 ? "free" : "pro")));
        }
        record(app, 4, 5, MONDAY, "purchase");
        open(app, "&view=experiments");

        browser.choose("by", PLAN);

        browser.expect(
                "#results .group :is(h3, b)", PLAN + ": free", "50.0%", "0.0%", PLAN + ": pro", "0.0%", "100.0%");
    }
}
