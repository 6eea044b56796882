package io.rollcall.feature.admin;

import static io.rollcall.testing.TestApp.ok;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.arc.All;
import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.UserId;
import io.rollcall.testing.Showcase;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class UserDataTest {
    @Inject
    @All
    List<Erasable> holders;

    @Inject
    Apps apps;

    @Inject
    Dictionary dictionary;

    /** It fails for a kind of data that is erased and not shown, shown and not erased, or missing from the showcase. */
    @Test
    void everyKindOfDataIsShownAndThenErased() {
        var shop = Showcase.of(TestApp.unused()).fill();
        shop.arrive("42");
        shop.app().put("reports/page", Map.of("view", "user", "query", "user=42"));
        var app = apps.get(shop.app().name());
        var user = UserId.parse("42");
        var position = dictionary.find(app, user).await().indefinitely().orElseThrow();

        var silent = holders.stream()
                .filter(holder ->
                        holder.describe(app, user, position).values().stream().allMatch(Erasure::isNothing))
                .map(holder -> holder.getClass().getSimpleName())
                .toList();
        assertEquals(List.of("SampleListener"), silent, "only a copy of other data may show nothing");

        shop.app().delete("users/42");

        assertEquals(Map.of("user", "42"), ok(shop.app().get("users/42")).as(Map.class));
    }

    @Test
    void documentHasTheUsersOwnData() {
        var shop = Showcase.of(TestApp.unused()).fill();

        var held = ok(shop.app().get("users/42")).as(JsonNode.class);

        assertThat(
                held.get("activity").toString(),
                containsString("{\"day\":\"2025-03-30\",\"event\":\"buy\",\"tags\":{\"os\":\"ios\"}}"));
        assertEquals(
                "{\"a:b\":true,\"member\":true,\"trial\":false}",
                held.get("flags").toString());
        assertEquals(21, held.at("/fields/level").asInt());
        assertEquals("spam", held.at("/rules/0/reason").asText());
        assertEquals("2024-12-31", held.at("/signIns/0").asText());
        assertEquals(
                "2025-03-30T12:00:00+02:00", held.at("/timelines/up/0/from").asText());
        assertEquals("[\"stock\"][\"staff\"]", held.get("counters").toString() + held.get("audiences"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"17", "mallory"})
    void banOutlivesAnErasureOnlyIfAsked(String user) {
        var app = TestApp.create();
        app.record(user, TestClock.today());
        ok(app.post("blacklist", Map.of("user", user)));

        assertEquals(
                Map.of("banLifted", false, "banKept", true),
                ok(app.delete("users/{user}?keepBan=true", user)).as(Map.class));
        assertEquals(0, app.count("wau"));
        assertEquals(false, ok(app.get("access?user=" + user)).path("allowed"));
        assertEquals(
                List.of(user),
                ok(app.post("query/members", "{\"list\": \"blacklist\"}")).path("users"));

        assertEquals(true, ok(app.delete("users/{user}", user)).path("banLifted"));
        assertEquals(true, ok(app.get("access?user=" + user)).path("allowed"));
        assertEquals(204, app.delete("users/{user}", user).statusCode());
    }
}
