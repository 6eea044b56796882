package io.rollcall.feature.structures.fields;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.lessThan;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.platform.ids.Position;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.TestApp;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class FieldTest {
    private TestApp app;

    @BeforeEach
    void createApp() {
        app = TestApp.create();
    }

    @ParameterizedTest
    @CsvSource({"saturate, 200, 31", "wrap, 200, 0", "fail, 409, 31"})
    void overflowFollowsItsModeAndLeavesTheNeighboursAlone(String overflow, int status, long value) {
        app.put("fields/level", Map.of("bits", 5, "overflow", overflow));
        set("6", 21);
        set("7", 31);
        set("8", 10);

        assertEquals(status, app.post("fields/level/users/7/add", "{\"by\": 1}").statusCode());

        assertEquals(List.of(21L, value, 10L), List.of(get("6"), get("7"), get("8")));
    }

    @Test
    void fiveBitsCostLittleMoreThanFiveBitsAtTenMillionUsers() {
        int users = 10_000_000;
        app.put("fields/level", "{\"bits\": 5, \"overflow\": \"saturate\"}");
        // A page is as long as its last user needs, so these few writes take the memory that all would.
        var packing = new Packing(5, false, Overflow.SATURATE);
        int[] lastInPage = IntStream.range(0, users)
                .filter(user -> user == users - 1
                        || packing.bitInPage(new Position(0, (user + 1) % Position.SEGMENT_BITS)) == 0)
                .toArray();
        var client = QuickClient.of(app);
        QuickClient.inParallel(
                lastInPage.length,
                8,
                n -> client.send("PUT fields/level/users/" + lastInPage[n], "{\"value\": 31}")
                        .json());

        double bitsEach = AppKeys.of(app).bytes("*") * 8.0 / users;

        assertThat(bitsEach, greaterThan(5.0));
        assertThat(bitsEach, lessThan(1.05 * 5));
    }

    @Test
    void oneBitIsALock() {
        app.put("fields/lock", "{\"bits\": 1}");
        var client = QuickClient.of(app);
        var statuses = new ConcurrentLinkedQueue<Integer>();

        QuickClient.inParallel(
                32,
                32,
                n -> statuses.add(client.send("PUT fields/lock/users/ada", "{\"value\": 1, \"ifValue\": 0}")
                        .status()));

        assertEquals(Map.of(200, 1L, 409, 31L), statuses.stream().collect(groupingBy(status -> status, counting())));
    }

    @Test
    void severalFieldsAreSetTogetherOrNotAtAll() {
        app.put("fields/age", "{\"bits\": 7}");
        app.put("fields/level", "{\"bits\": 5, \"signed\": true}");
        assertEquals("{\"age\":0,\"level\":0}", ok(app.get("users/ada/fields")).asString());

        assertEquals(
                "{\"age\":25,\"level\":-3}",
                ok(app.patch("users/ada/fields", "{\"level\": -3, \"age\": 25}"))
                        .asString());
        assertProblem(app.patch("users/ada/fields", "{\"age\": 26, \"level\": 16}"), 400, "16", "-16 to 15");
        assertProblem(app.patch("users/ada/fields", "{\"age\": 26, \"lvl\": 1}"), 404, "'lvl'");
        assertProblem(app.patch("users/ada/fields", "{\"age\": 26, \"level\": null}"), 400, "level");

        assertEquals(
                "{\"age\":25,\"level\":-3}", ok(app.get("users/ada/fields")).asString());
    }

    @Test
    void repeatedAdditionGetsTheFirstAnswer() {
        app.put("fields/level", "{\"bits\": 8}");
        var client = QuickClient.of(app);
        var add = "POST fields/level/users/ada/add";

        var first = client.send(add, "{\"by\": 5}", "Idempotency-Key", "k");
        client.send(add, "{\"by\": 1}").json();

        assertEquals(first, client.send(add, "{\"by\": 5}", "Idempotency-Key", "k"));
        assertEquals(
                409, client.send(add, "{\"by\": 6}", "Idempotency-Key", "k").status());
        assertEquals(6, get("ada"));
    }

    @Test
    void readingStoresNothing() {
        app.put("fields/level", "{\"bits\": 5}");
        var before = AppKeys.of(app).matching("*");

        assertEquals(List.of(0L, 0L), List.of(get("ada"), get("100000000")));

        assertEquals(before, AppKeys.of(app).matching("*"));
    }

    @Test
    void mistakesAreNamed() {
        assertProblem(app.put("fields/level", "{\"bits\": 0}"), 400, "bits is 0");
        assertProblem(app.put("fields/level", "{\"bits\": 64}"), 400, "64 for a signed field");
        assertProblem(app.put("fields/level", "{\"bits\": 5, \"overflow\": \"clamp\"}"), 400, "'clamp'", "saturate");
        app.put("fields/level", "{\"bits\": 5}");

        assertProblem(app.put("fields/level", "{\"bits\": 6}"), 409, "bits 5");
        assertProblem(app.put("fields/level/users/7", "{\"value\": 32}"), 400, "0 to 31");
        assertProblem(app.put("fields/level/users/7", "{\"value\": 1, \"ifValue\": 2}"), 409, "holds 0");
        assertProblem(app.post("fields/level/users/7/add", "{}"), 400, "by");
    }

    private void set(String user, long value) {
        ok(app.put("fields/level/users/" + user, Map.of("value", value)));
    }

    private long get(String user) {
        return ok(app.get("fields/level/users/" + user)).jsonPath().getLong("value");
    }

    @Test
    void spendingFromAnEmptyFieldIsRefusedByDefault() {
        app.put("fields/coins", "{\"bits\": 20}");

        assertProblem(app.post("fields/coins/users/ada/add", "{\"by\": -1}"), 409, "holds 0");
    }

    @Test
    void definitionThatNamesNoOverflowKeepsTheStoredOne() {
        app.put("fields/coins", "{\"bits\": 20, \"overflow\": \"saturate\"}");

        assertEquals("saturate", ok(app.put("fields/coins", "{\"bits\": 20}")).path("overflow"));
        assertProblem(app.put("fields/coins", "{\"bits\": 20, \"overflow\": \"fail\"}"), 409, "saturate");
    }
}
