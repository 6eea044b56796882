package io.rollcall.feature.access;

import static io.rollcall.feature.access.Checks.allowsIp;
import static io.rollcall.feature.access.Checks.allowsUser;
import static io.rollcall.feature.access.Checks.postBitmap;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.DisabledOnIntegrationTest;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.path.json.JsonPath;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RulesTest {
    private TestApp app;

    @BeforeEach
    void createApp() {
        app = TestApp.create();
    }

    @Test
    void checkThatNamesNobodyIsRefused() {
        var app = TestApp.create();

        assertProblem(app.get("access"), 400, "names nobody");
        assertProblem(app.get("access?user=&ip="), 400, "names nobody");
    }

    @Test
    void whoeverIsNotListedIsAllowed() {
        assertEquals(
                "{\"allowed\":true,\"rule\":null}",
                ok(app.get("access?ip=192.0.2.1&user=")).asString());
    }

    @Test
    void aWhitelistedBlockOpensAHoleInABlacklistedOne() {
        ok(app.post("blacklist", Map.of("ip", "10.0.0.0/8", "reason", "née \"x\"")));
        ok(app.post("whitelist", Map.of("ip", "10.1.0.0/16")));

        assertTrue(allowsIp(app, "10.1.2.3"));
        assertFalse(allowsIp(app, "::ffff:10.2.0.1"));
        assertEquals(
                Map.of("list", "blacklist", "ip", "10.0.0.0/8", "reason", "née \"x\""),
                app.get("access?ip=10.2.0.1").path("rule"));
    }

    @Test
    void aUsersRuleComesBeforeAnAddresses() {
        ok(app.post("whitelist", Map.of("ip", "192.0.2.1")));
        ok(app.post("blacklist", "{\"user\": 33383002443812481}"));

        assertEquals(
                "33383002443812481",
                app.get("access?ip=192.0.2.1&user=33383002443812481").path("rule.user"));
        assertTrue(allowsUser(app, "33383002443812480"));
    }

    @Test
    void aRuleIsRemovedByAnySpellingOfIt() {
        ok(app.post("blacklist", Map.of("ip", "2001:DB8::0-2001:db8::ff")));
        ok(app.post("blacklist", Map.of("user", " 123E4567-E89B-12D3-A456-426614174000 ")));

        assertEquals(true, ok(app.delete("blacklist?ip=2001:db8::/120")).path("removed"));
        assertEquals(
                true,
                ok(app.delete("blacklist?user=123e4567-e89b-12d3-a456-426614174000"))
                        .path("removed"));
        assertEquals(false, ok(app.delete("blacklist?ip=2001:db8::/120")).path("removed"));
        assertTrue(allowsIp(app, "2001:db8::1"));
        assertEquals(List.of(), listed("blacklist", 10));
    }

    @Test
    @DisabledOnIntegrationTest("moves the clock")
    void aNarrowRuleOutlastsTheWideOneThatExpires() {
        assertNotNull(ok(app.post("blacklist", Map.of("ip", "192.0.2.0/24", "ttlSeconds", 60)))
                .path("expiresAt"));
        ok(app.post("blacklist", Map.of("ip", "192.0.2.7")));
        assertFalse(allowsIp(app, "192.0.2.8"));

        TestClock.advance(Duration.ofSeconds(61));

        assertTrue(allowsIp(app, "192.0.2.8"));
        assertFalse(allowsIp(app, "192.0.2.7"));
        assertEquals(List.of("192.0.2.7"), listed("blacklist", 10));
    }

    @Test
    void pagesOfAnySizeHoldEachRuleOnce() {
        ok(app.post("whitelist", Map.of("user", "other list")));
        ok(app.post("blacklist", Map.of("ip", "192.0.2.1")));
        ok(app.post("blacklist", Map.of("user", "a:b c")));
        ok(app.post("blacklist", Map.of("user", "65535", "reason", "also in the bitmap")));
        ok(postBitmap(app, "blacklist/users/bitmap?base=65530", (byte) 0x35));

        for (int limit : List.of(1, 2, 6, 7)) {
            assertEquals(List.of("192.0.2.1", "65535", "a:b c", "65532", "65533", "65537"), listed("blacklist", limit));
        }
    }

    @Test
    void aBitmapListsItsUsersAndCanBeSentAgain() {
        assertEquals(
                4, ok(postBitmap(app, "blacklist/users/bitmap", (byte) 0x35)).<Integer>path("accepted"));
        ok(postBitmap(app, "blacklist/users/bitmap", (byte) 0x35));
        ok(postBitmap(app, "blacklist/users/bitmap?base=9000000000", (byte) 0x80));

        assertEquals(true, ok(app.delete("blacklist?user=3")).path("removed"));

        assertEquals(List.of("2", "5", "7", "9000000000"), listed("blacklist", 10));
        assertFalse(allowsUser(app, "9000000000"));
        assertTrue(allowsUser(app, "3"));
    }

    @Test
    @DisabledOnIntegrationTest("moves the clock")
    void aRuleWithAnExpiryReplacesTheListingByABitmap() {
        ok(postBitmap(app, "blacklist/users/bitmap", (byte) 0x40));
        ok(app.post("blacklist", Map.of("user", "1", "ttlSeconds", 60)));

        TestClock.advance(Duration.ofSeconds(61));

        assertTrue(allowsUser(app, "1"));
    }

    @Test
    void badInputIsExplainedAndChangesNothing() {
        assertProblem(app.post("blacklist", Map.of("ip", "010.0.0.1")), 400, "010.0.0.1", "leading zero");
        assertProblem(app.post("blacklist", Map.of("ip", "localhost")), 400, "localhost");
        assertProblem(app.post("blacklist", "{}"), 400, "ip", "user");
        assertProblem(app.post("blacklist", Map.of("ip", "192.0.2.1", "user", "ada")), 400, "both");
        assertProblem(app.post("blacklist", Map.of("user", "ada", "ttlSeconds", 0)), 400, "ttlSeconds");
        assertProblem(app.post("blacklist", Map.of("user", "ada", "ttlSeconds", Long.MAX_VALUE)), 400, "ttlSeconds");
        assertProblem(app.post("blacklist", Map.of("user", "ada", "reason", "x".repeat(501))), 400, "reason");
        assertProblem(app.post("blacklist", Map.of("user", "ada", "ttl", 5)), 400, "ttl");
        assertProblem(app.delete("blacklist"), 400, "ip", "user");
        assertProblem(app.get("blacklist?cursor=!"), 400, "cursor");
        assertProblem(app.get("access?ip=192.0.2.0/24"), 400, "192.0.2.0/24");
        assertProblem(postBitmap(app, "blacklist/users/bitmap?base=-1", (byte) 1), 400, "base");
        assertProblem(TestApp.unused().get("access?ip=192.0.2.1"), 404);

        assertEquals(List.of(), listed("blacklist", 10));
    }

    private List<String> listed(String list, int limit) {
        List<String> subjects = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonPath page = ok(app.get(list + "?limit={limit}&cursor={cursor}", limit, cursor))
                    .jsonPath();
            page.<Map<String, String>>getList("rules").forEach(r -> subjects.add(r.getOrDefault("ip", r.get("user"))));
            cursor = page.getString("next");
        }
        return subjects;
    }

    @Test
    void arrayOfRulesIsCheckedWholeAndThenStored() {
        var other = TestApp.create();
        assertProblem(other.post("blacklist", "[{\"user\": 7}, {\"ip\": \"10.1\"}]"), 400, "rule 2", "10.1");
        assertProblem(other.post("blacklist", "[{\"user\": 7}, {\"usr\": 8}]"), 400, "usr");
        assertProblem(other.post("blacklist", "[{\"user\": 7}, null]"), 400, "null");
        assertProblem(other.post("blacklist", "7"), 400, "object");
        assertProblem(other.post("blacklist", Collections.nCopies(10_001, Map.of("user", 7))), 413, "10000");
        assertEquals(List.of(), ok(other.get("blacklist")).path("rules"));

        var rules = List.of(
                Map.of("user", "ada", "reason", "first"),
                Map.of("ip", "192.0.2.0/24", "reason", "scans"),
                Map.of("user", "ada", "reason", "second"));
        assertEquals(3, ok(other.post("blacklist", rules)).jsonPath().getInt("accepted"));

        assertEquals(List.of("scans", "second"), ok(other.get("blacklist")).path("rules.reason"));
        assertEquals(
                1,
                ok(other.post("query", Map.of("list", "blacklist"))).jsonPath().getInt("count"));
    }
}
