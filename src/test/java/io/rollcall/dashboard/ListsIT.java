package io.rollcall.dashboard;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class ListsIT extends InBrowser {
    private static final String SUBJECT = "#blacklist [name=subject]";

    private final TestApp app = TestApp.create(service);

    @Test
    void feedIsLoadedReplacedAndRemoved() throws IOException {
        open(app, "&view=lists");

        browser.type("#blacklist-feeds [type=file]", file("drop.txt", "192.0.2.1\n198.51.100.7\nnonsense\n"));
        browser.type("#blacklist-feeds [name=feed]", Keys.ENTER);
        browser.expect("#blacklist-feeds .body td:nth-child(-n+2)", "drop", "2");
        browser.expect("#blacklist-feeds .rejected td:first-child", "3");

        browser.type("#blacklist-feeds [type=file]", file("drop.csv", "203.0.113.9\n"));
        browser.type("#blacklist-feeds [name=feed]", Keys.ENTER);
        browser.pressButton("dialog", "Replace");
        browser.expect("#blacklist-feeds .body td:nth-child(-n+2)", "drop", "1");
        assertEquals(false, app.get("access?ip=203.0.113.9").path("allowed"));

        browser.pressButton("#blacklist-feeds", "Remove");
        browser.pressButton("dialog", "Remove");
        browser.expect("#blacklist-feeds .body", "No feeds.");
    }

    @Test
    void ruleIsReplacedOnlyOnRequestAndItsTermsAreNotKeptForTheNext() {
        ok(app.post("blacklist", Map.of("ip", "192.0.2.7", "reason", "fraud")));
        open(app, "&view=lists");

        browser.type(SUBJECT, "192.0.2.7/32", Keys.TAB, "test", Keys.TAB, Keys.ARROW_DOWN, Keys.TAB, Keys.ENTER);
        browser.expectPart("dialog", "is on the blacklist already (fraud, no expiry)");
        browser.press(Keys.ESCAPE);
        browser.expect("dialog");
        assertEquals("fraud", app.get("blacklist/rule?ip=192.0.2.7").path("rule.reason"));

        browser.type(SUBJECT, Keys.ENTER);
        browser.pressButton("dialog", "Replace");
        browser.expect("#blacklist td:nth-child(3)", "test");
        browser.expectValues("#blacklist :is(input, [name=ttl])", "", "", "");
    }

    @Test
    void removingTheLastRuleOfAPageTurnsBack() {
        IntStream.rangeClosed(100, 200).forEach(user -> ok(app.post("blacklist", Map.of("user", user))));
        open(app, "&view=lists");
        browser.pressButton("#blacklist .body > .tools", "Next →");
        browser.expect("#blacklist code", "200");

        browser.pressButton("#blacklist", "Remove");
        browser.pressButton("dialog", "Remove");

        browser.eventually(
                () -> assertEquals(100, browser.texts("#blacklist code").size()));
    }

    @Test
    void removeAsksFirstAndADoubleClickTakesOneRule() {
        List.of("ada", "bob").forEach(user -> ok(app.post("blacklist", Map.of("user", user))));
        open(app, "&view=lists");

        browser.doubleClick("[aria-label='Remove ada']");
        browser.expect("dialog h2", "Remove ada?");
        browser.doubleClick("dialog .primary");

        browser.expect("#blacklist code, dialog", "bob");
        browser.type("#check [name=user]", " bob ", Keys.ENTER);
        browser.expect("#verdict", "Blocked. User bob is on the blacklist.");
    }

    @Test
    void feedWithTwoColumnsOfAddressesAsksForOne() throws IOException {
        open(app, "&view=lists");
        browser.type("#blacklist-feeds [type=file]", file("flows.csv", "src_ip,dst_ip\n192.0.2.1,198.51.100.7\n"));
        browser.type("#blacklist-feeds [name=feed]", Keys.ENTER);
        browser.expectPart("#blacklist-feeds .bad", "Choose under “Column”");

        browser.choose("first", "dst_ip");
        browser.pressButton("#blacklist-feeds", "Load");

        browser.expect("#blacklist-feeds .body td:nth-child(-n+2)", "flows", "1");
        assertEquals(false, app.get("access?ip=198.51.100.7").path("allowed"));
        allowRefusals(400);
    }

    @Test
    void likelyMistakesAreCaught() {
        open(app, "&view=lists");

        browser.type("#check [name=ip]", Keys.ENTER);
        browser.expect("#check .notice", "Give an address, a user id, or both.");

        browser.type(SUBJECT, "0.0.0.0/0", Keys.ENTER);
        browser.expectPart("dialog", "0.0.0.0/0 blocks every IPv4 address.");
        browser.press(Keys.ESCAPE);
        browser.expect("dialog");

        browser.type("#blacklist [name=kind]", Keys.ARROW_DOWN);
        browser.retype(SUBJECT, "192.0.2.0/24", Keys.ENTER);
        browser.expectPart("#blacklist .notice", "is a range of addresses, not a user id");
        assertEquals(List.of(), app.get("blacklist").path("rules"));
    }

    @Test
    void longAddressIsWhollyInSightOnAPhone() {
        String range = "2001:db8:aaaa:bbbb:cccc:dddd:eeee:1-2001:db8:aaaa:bbbb:cccc:dddd:eeee:fff0";
        ok(app.post("blacklist", Map.of("ip", range, "reason", "scraping")));

        browser.onPhone(() -> {
            open(app, "&view=lists");
            browser.expect("#blacklist code", range);

            assertEquals(true, browser.run("""
                    const [rule, remove] = [...document.querySelectorAll('#blacklist td > *')]
                        .map(element => element.getBoundingClientRect());
                    return rule.right <= innerWidth && rule.bottom <= remove.top
                        && document.documentElement.scrollWidth <= innerWidth;"""));
        });
    }
}
