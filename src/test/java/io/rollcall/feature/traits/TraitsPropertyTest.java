package io.rollcall.feature.traits;

import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.testing.Settled;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Filters and splits beside plain sets, on pages that are lists, planes, and on their way from one to the other. */
@QuarkusTest
class TraitsPropertyTest {
    private static final String NONE = "(none)";

    private final Random random = new Random(25);
    private TestApp app;
    private final List<String> users = IntStream.range(0, 6000)
            .mapToObj(n -> n < 3000 ? "" + 60 * n : n < 3200 ? "" + 40_000 * n : "u" + n)
            .toList();
    private final Map<String, String> plans = new HashMap<>();
    private final Set<String> active = new HashSet<>();

    @BeforeEach
    void create() {
        app = TestApp.create("{\"traitsFrom\": [\"plan\"]}");
    }

    @Test
    void filtersAndSplitsEqualPlainSetsThroughChangesRemovalsAndMerges() {
        users.stream().filter(user -> random.nextInt(3) > 0).forEach(active::add);
        ok(app.post(
                "events",
                active.stream()
                        .map(user -> Map.of(
                                "user",
                                user,
                                "time",
                                TestClock.today().minusDays(random.nextInt(20)).toString()))
                        .toList()));
        for (int round = 0; round < 4; round++) {
            int values = List.of(2, 5, 300, 3).get(round);
            upload(List.of(1500, 9000, 4000, 9000).get(round), values);
            identify(round, values);
            for (int n = 0; n < 10; n++) {
                String user = anyUser();
                set(user, random.nextBoolean() ? null : "p" + random.nextInt(values));
                ok(app.patch("users/" + user + "/traits", Collections.singletonMap("plan", plans.get(user))));
            }
            String erased = anyUser();
            assertEquals(204, app.delete("users/" + erased).statusCode());
            plans.remove(erased);
            active.remove(erased);
            check();
        }
    }

    private void upload(int rows, int values) {
        var file = new StringBuilder("user,plan\n");
        for (int row = 0; row < rows; row++) {
            String user = anyUser();
            set(user, "p" + random.nextInt(values));
            file.append(user).append(',').append(plans.get(user)).append('\n');
        }
        ok(app.request()
                .contentType("text/csv")
                .body(file.toString().getBytes(UTF_8))
                .post("traits"));
    }

    /** Takes some users' plans away, and then links visitors who have one to users. */
    private void identify(int round, int values) {
        List<Map<String, Object>> messages = new ArrayList<>();
        List<Map<String, String>> links = new ArrayList<>();
        for (int n = 0; n < 700; n++) {
            String user = anyUser();
            set(user, null);
            messages.add(Map.of("type", "identify", "userId", user, "traits", Collections.singletonMap("plan", null)));
        }
        for (int n = 0; n < 100; n++) {
            String user = anyUser();
            String visitor = "v" + round + "-" + n;
            String plan = "p" + random.nextInt(values);
            messages.add(Map.of("type", "identify", "anonymousId", visitor, "traits", Map.of("plan", plan)));
            links.add(Map.of("user", user, "anonymousId", visitor));
            plans.putIfAbsent(user, plan);
        }
        ok(app.post("segment/v1/batch", Map.of("batch", messages)));
        ok(app.post("identify", links));
        Settled.count(app, "mau");
    }

    private void check() {
        Map<String, Long> split = active.stream()
                .collect(Collectors.groupingBy(user -> plans.getOrDefault(user, NONE), Collectors.counting()));
        assertEquals(
                split, counts(Settled.answer(() -> app.get("mau?by=trait:plan")).path("by")));
        assertEquals(
                plans.values().stream().collect(Collectors.groupingBy(plan -> plan, Collectors.counting())),
                counts(ok(app.get("traits")).as(JsonNode.class).path("traits").path("plan")));
        Set<String> chosen = plans.keySet().stream()
                .filter(user -> Set.of("p0", "p1").contains(plans.get(user)))
                .collect(Collectors.toSet());
        assertEquals(chosen.stream().filter(active::contains).count(), app.count("mau?trait=plan:p0&trait=plan:p1"));
        assertEquals(
                chosen,
                Set.copyOf(ok(app.post("query/members?limit=10000", "{\"trait\": {\"plan\": [\"p0\", \"p1\"]}}"))
                        .<List<String>>path("users")));
        JsonNode tables = Settled.answer(() -> app.get("retention?from=-20d&periods=0&by=trait:plan"))
                .path("by");
        split.forEach((plan, count) -> assertEquals(
                count,
                tables.path(plan)
                        .path("cohorts")
                        .valueStream()
                        .mapToLong(cohort -> cohort.path("size").asLong())
                        .sum(),
                plan));
    }

    private static Map<String, Long> counts(JsonNode byValue) {
        return byValue.propertyStream()
                .filter(value -> value.getValue().asLong() > 0)
                .collect(Collectors.toMap(
                        Map.Entry::getKey, value -> value.getValue().asLong()));
    }

    private void set(String user, String plan) {
        plans.compute(user, (same, old) -> plan);
    }

    private String anyUser() {
        return users.get(random.nextInt(users.size()));
    }
}
