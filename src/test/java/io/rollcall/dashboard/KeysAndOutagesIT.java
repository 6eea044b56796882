package io.rollcall.dashboard;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.restassured.specification.RequestSpecification;
import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** With a service of its own, which has keys and a Redis to stop. */
class KeysAndOutagesIT extends InBrowser {
    private static RedisServer redis;
    private static Service guarded;

    @BeforeAll
    static void start() {
        redis = RedisServer.start("appendonly yes", "appendfsync always");
        guarded = new Service()
                .redis(redis)
                .env(Map.of("ROLLCALL_AUTH_READ_KEYS", "reader,shop:clerk", "ROLLCALL_AUTH_ADMIN_KEYS", "boss"))
                .env(Map.of("ROLLCALL_AUTH_ANALYST_KEYS", "analyst", "ROLLCALL_AUTH_MODERATE_KEYS", "moderator"))
                .start();
    }

    @AfterAll
    static void stop() {
        guarded.close();
        redis.close();
    }

    @AfterEach
    void forgetKey() {
        browser.run("sessionStorage.clear(); localStorage.clear()");
        allowRefusals(401, 403, 503);
    }

    @Test
    void keyIsAskedForUntilItIsRightAndStaysOutOfTheUrl() {
        browser.open(guarded.uri("/?app=default"));

        browser.type("dialog [name=key]", "wrong", Keys.ENTER);
        browser.expectPart("dialog", "not known");
        browser.type("dialog [name=key]", "reader", Keys.ENTER);

        browser.expect("#key", "Key: read");
        assertEquals(guarded.uri("/?app=default").toString(), browser.url());
    }

    @Test
    void keyOfAnotherAppOffersBothWaysOn() {
        assertEquals(201, asAdmin("{}").put("shop").statusCode());
        browser.open(guarded.uri("/?app=default"));
        browser.type("dialog [name=key]", "clerk", Keys.ENTER);

        browser.pressButton("#wrong-key", "open an app that it can read");
        browser.expectValues("[name=app]", "shop");
        browser.expectPart("#first-steps pre", "'Bearer INGEST_KEY'");

        browser.open(guarded.uri("/?app=default"));
        browser.pressButton("#wrong-key", "Enter another key");
        browser.type("dialog [name=key]", "reader", Keys.ENTER);
        browser.expect("h1, #wrong-key", "Overview");
    }

    @Test
    void eachKeyIsShownOnlyTheControlsThatItMayUse() {
        String controls = ":is(#tools, main) button:not(#key, #refresh, #needs-key *), .drop strong";
        assertEquals(201, asAdmin("{}").put("roles").statusCode());
        ok(asAdmin("{\"user\": \"ada\"}").post("roles/events"));
        ok(asAdmin("{\"user\": \"bob\"}").post("roles/blacklist"));
        assertEquals(
                201,
                asAdmin("{\"users\": [\"ada\"]}").put("roles/audiences/staff").statusCode());

        openWithReadKey("/?app=roles&view=lists");
        browser.expect("#blacklist code", "bob");
        browser.expectShown(controls, "Check");
        browser.expectPart("#needs-key", "Changes need a moderator’s or admin key.");
        browser.type("#check [name=ip]", "192.0.2.7");
        useKey("moderator");
        browser.expectShown(controls, "Check", "Add", "Remove", "Load", "Add", "Load");
        browser.expectValues("#check [name=ip]", "192.0.2.7");
        browser.type("#whitelist [name=subject]", "192.0.2.7", Keys.ENTER);
        browser.expect("#whitelist code, #needs-key", "192.0.2.7");

        browser.pressButton("nav", "Audiences");
        browser.expectShown(controls, "Download", "×", "Add a condition");
        useKey("analyst");
        browser.expectShown(controls, "Download", "Edit", "Delete", "×", "Add a condition", "Save");
        browser.pressButton("nav", "Overview");
        browser.expectShown("#save-report", "Save as report");
        browser.pressButton("nav", "Import");
        browser.expect("#imports .body", "None.");
        browser.expectShown(controls);

        browser.pressButton("nav", "Settings");
        browser.expectValues("[name=timeZone]:disabled", "UTC");
        browser.expectShown(controls);
        useKey("boss");
        browser.expectShown(controls, "New app", "Save", "Delete…");
        browser.expectValues("[name=timeZone]:enabled", "UTC");
    }

    @Test
    void chosenFileOutlivesAChangeOfKey() throws IOException {
        openWithReadKey("/?app=default&view=import");
        browser.type("[type=file]", file("log.csv", "user,date\n1,2024-03-04\n"));
        browser.expectPart("dialog", "This key may not do that.");
        browser.press(Keys.ESCAPE);
        browser.expect(".preview .bad", "This key may not do that.");

        useKey("boss");

        browser.expect(".import", "Import into default");
    }

    @Test
    void pageFollowsRedisDownAndUpWithoutAReload() {
        assertEquals(201, asAdmin("{}").put("another").statusCode());
        ok(asAdmin("[{\"user\": \"ada\", \"event\": \"pay\"}, {\"user\": \"bob\"}]")
                .post("default/events"));
        ok(asAdmin("{\"user\": \"ada\", \"reason\": \"spam\"}").post("default/blacklist"));
        openWithReadKey("/");
        browser.expect("#mau .figure", "2");
        Object firstRead = browser.texts("#read-at");

        redis.kill();
        browser.expect("#outage strong", "Only estimates are available.");
        browser.expect("#mau :is(.figure, .warning)", "Sampled", "≈ 2");
        browser.expect("#retention .body > *", "This needs Redis, which cannot be reached.", "Try again");
        assertNotEquals(firstRead, browser.texts("#read-at"));

        browser.open(guarded.uri("/?view=user&user=ada"));
        browser.expect(".who > *", "ada", "Blacklisted: spam, no expiry");
        browser.open(guarded.uri("/"));
        browser.expectValues("[name=app]", "default");
        browser.choose("event", "pay");
        browser.expect("#mau .figure", "≈ 1");
        browser.run("window.notReloaded = true");

        redis.restart();
        browser.expect("#outage, .badge.warning, .bad");
        browser.expect("#mau .figure", "1");
        browser.expectPart("#retention .all", "All cohorts 1");
        assertEquals(true, browser.run("return window.notReloaded"));

        redis.kill();
        browser.run("localStorage.clear()");
        browser.pressButton("nav", "Audiences");
        browser.expect("#builder [name=event] option", "Any event");
        redis.restart();
        browser.expect("#builder [name=event] option", "Any event", "pay");
    }

    private static void openWithReadKey(String page) {
        browser.open(guarded.uri(page));
        browser.type("dialog [name=key]", "reader", Keys.ENTER);
        browser.expect("#key", "Key: read");
    }

    private static void useKey(String key) {
        browser.type("#key", Keys.ENTER);
        browser.type("dialog [name=key]", key, Keys.ENTER);
    }

    private static RequestSpecification asAdmin(String body) {
        return guarded.request()
                .basePath("/v1/apps")
                .header("Authorization", "Bearer boss")
                .contentType("application/json")
                .body(body);
    }
}
