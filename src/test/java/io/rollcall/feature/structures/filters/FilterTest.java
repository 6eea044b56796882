package io.rollcall.feature.structures.filters;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.lessThan;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.TestApp;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class FilterTest {
    private static final int BATCH = 100_000;

    private final TestApp app = TestApp.unused();

    @BeforeEach
    void createApp() {
        app.put("", "{}");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.01, 0.001})
    void millionItemsAreAllFoundAndFewOthersAre(double rate) {
        int items = 1_000_000;
        int others = 500_000;
        define(items, rate);
        for (int from = 0; from < items; from += BATCH) {
            send("add", from, from + BATCH).json();
        }

        assertEquals(items, present(0, items));
        assertThat(present(items, items + others) / (double) others, lessThan(1.1 * rate));
        double optimalBits = -items * Math.log(rate) / Math.pow(Math.log(2), 2);
        assertThat(AppKeys.of(app).bytes("filter:*") * 8.0, lessThan(1.1 * optimalBits));
        var described = ok(app.get("filters/seen")).jsonPath();
        assertEquals(items, described.getDouble("estimatedItems"), items * 0.01);
        assertEquals(rate * 0.85, described.getDouble("presentErrorRate"), rate * 0.2);
        assertEquals(List.of(), described.getList("warnings"));
    }

    @Test
    void filterWorksPastFourBillionBitsAndTakesMemoryAsItFills() {
        assertThat(define(800_000_000, 0.01).jsonPath().getLong("bits"), greaterThan(1L << 32));

        send("add", 0, 1).json();
        assertEquals(1, present(0, 1));
        assertEquals(0, present(1, 2000));
        assertThat(AppKeys.of(app).bytes("filter:*"), lessThan(1024L));

        send("add", 1, 2000).json();
        assertEquals(2000, present(0, 4000));
    }

    /** Few items travel as offsets and many as whole shards, into shards that are sets at first and strings later. */
    @Test
    void batchesOfEverySizeAgree() {
        define(200_000, 1e-6);
        int added = 0;
        for (int batch : List.of(1, 2, 30, 3, 150, 1, 20_000, 5, 300)) {
            send("add", added, added + batch).json();
            added += batch;

            assertEquals(1, present(added - 1, added + 1));
            assertEquals(added, present(0, added + 3000));
        }
    }

    @Test
    void answersKeepTheOrderOfTheItemsAndNumbersAreTheirText() {
        define(1000, 1e-6);
        ok(app.post("filters/seen/add", "{\"items\": [\"b\", 42]}"));

        var checked = ok(app.post("filters/seen/check", "{\"items\": [\"a\", \"b\", \"42\", \"c\", \"b\"]}"));

        assertEquals(List.of(false, true, true, false, true), checked.jsonPath().getList("present"));
        assertEquals(
                "{\"present\":[]}",
                ok(app.post("filters/seen/check", "{\"items\": []}")).asString());
    }

    @Test
    void overfullFilterWarns() {
        define(1000, 0.01);
        send("add", 0, 2000).json();

        var described = ok(app.get("filters/seen")).jsonPath();

        assertThat(described.getString("warnings[0]"), containsString("over the capacity of 1000"));
        assertThat(described.getDouble("presentErrorRate"), greaterThan(0.1));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1, 2, -1})
    void impossibleErrorRateIsRefused(double rate) {
        assertProblem(app.put("filters/seen", Map.of("capacity", 10, "errorRate", rate)), 400, "errorRate");
        assertProblem(app.get("filters/seen"), 404, "no filter 'seen'");
    }

    @Test
    void otherMistakesAreNamed() {
        assertProblem(app.put("filters/seen", Map.of("capacity", 0, "errorRate", 0.1)), 400, "capacity is 0");
        assertProblem(app.put("filters/seen", Map.of("errorRate", 0.1)), 400, "capacity");
        assertProblem(
                app.put("filters/seen", Map.of("capacity", Long.MAX_VALUE, "errorRate", 0.1)), 413, "limits.filter");
        define(1000, 0.01);

        ok(app.put("filters/seen", Map.of("capacity", 1000, "errorRate", 0.01)));
        assertProblem(app.put("filters/seen", Map.of("capacity", 2000, "errorRate", 0.01)), 409, "capacity 1000");
        assertProblem(app.post("filters/seen/add", "{\"items\": [\"item-0\", \"\"]}"), 400, "items[1]");
        assertProblem(app.post("filters/seen/add", "{\"items\": [\"item-0\", null]}"), 400, "items[1]");
        assertEquals(413, send("add", 0, BATCH + 1).status());
        assertEquals(0, present(0, 1));
    }

    private Response define(long capacity, double errorRate) {
        var defined = app.put("filters/seen", Map.of("capacity", capacity, "errorRate", errorRate));
        assertEquals(201, defined.statusCode(), defined::asString);
        return defined;
    }

    private int present(int from, int to) {
        int present = 0;
        for (int first = from; first < to; first += BATCH) {
            for (var answer :
                    send("check", first, Math.min(to, first + BATCH)).json().get("present")) {
                present += answer.asInt();
            }
        }
        return present;
    }

    private QuickClient.Answer send(String verb, int from, int to) {
        var items = IntStream.range(from, to).mapToObj(n -> "\"item-" + n + "\"");
        return QuickClient.of(app).send("POST filters/seen/" + verb, items.collect(joining(",", "{\"items\":[", "]}")));
    }

    @Test
    void overfullFilterSaysSoUntilALargerOneReplacesIt() {
        define(1000, 0.01);
        assertEquals("{\"accepted\":900}", send("add", 0, 900).json().toString());

        var added = send("add", 900, 4000).json();
        double erring = present(10_000, 30_000) / 20_000.0;

        assertEquals(erring, added.required("presentErrorRate").asDouble(), 0.02);
        assertThat(send("check", 0, 1).json().required("warnings").toString(), containsString("capacity of 1000"));
        double overfull = metric("overfull");
        assertTrue(overfull >= 1 && metric("overfull_error_rate") > 0.5);

        app.put("filters/larger", "{\"capacity\": 500000, \"errorRate\": 0.001}");
        ok(app.post("filters/larger/add", Map.of("items", List.of("kept", "too"))));
        assertEquals(
                500_000,
                ok(app.post("filters/seen/replace", "{\"with\": \"larger\"}")).<Integer>path("capacity"));

        assertEquals(
                "{\"present\":[true,true,false]}",
                ok(app.post("filters/seen/check", Map.of("items", List.of("kept", "too", "other"))))
                        .asString());
        assertEquals(0, present(0, 4000));
        assertEquals(List.of("seen"), ok(app.get("filters")).path("filters.name"));
        assertEquals(overfull - 1, metric("overfull"));
        assertProblem(app.post("filters/seen/replace", "{\"with\": \"larger\"}"), 404, "'larger'");
        assertProblem(app.post("filters/seen/replace", "{\"with\": \"seen\"}"), 400, "itself");
    }

    @Test
    void checksAreAnsweredAllThroughReplacements() {
        define(100_000, 0.01);
        ok(app.post("filters/seen/add", "{\"items\": [\"a\"]}"));
        var swaps = CompletableFuture.runAsync(() -> IntStream.range(0, 5).forEach(n -> {
            app.put("filters/next" + n, "{\"capacity\": 100000, \"errorRate\": 0.01}");
            ok(app.post("filters/next" + n + "/add", "{\"items\": [\"a\"]}"));
            ok(app.post("filters/seen/replace", Map.of("with", "next" + n)));
        }));

        var client = QuickClient.of(app);
        while (!swaps.isDone()) {
            assertEquals(
                    "[true]",
                    client.send("POST filters/seen/check", "{\"items\": [\"a\"]}")
                            .json()
                            .get("present")
                            .toString());
        }
        swaps.join();
    }

    private static double metric(String name) {
        return RestAssured.get("/q/metrics")
                .asString()
                .lines()
                .filter(line -> line.startsWith("rollcall_filters_" + name + " "))
                .mapToDouble(line -> Double.parseDouble(line.split(" ")[1]))
                .sum();
    }
}
