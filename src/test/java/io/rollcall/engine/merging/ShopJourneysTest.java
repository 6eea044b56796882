package io.rollcall.engine.merging;

import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.archive.Ageing;
import io.rollcall.testing.Machine;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.Settled;
import io.rollcall.testing.TestApp;
import jakarta.inject.Inject;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A generated shop whose visitors sign up, use several browsers and borrow others', against plain maps and sets. */
@QuarkusTest
@Tag("shared")
class ShopJourneysTest {
    private static final String HEADER = "event_id,user,anonymous_id,time,event,platform,country,source,amount";
    private static final int DAYS = 90;

    /** A row of the log, whose columns are in the order of the header. */
    private record Row(String line) {
        String get(int column) {
            return line.split(",", -1)[column];
        }

        Row withOneId() {
            return get(1).isEmpty() ? this : new Row(line.replace(get(2), ""));
        }

        String json() {
            var cells = line.split(",", -1);
            var names = List.of("id", "user", "anonymousId", "time", "event", "", "", "", "amount");
            return IntStream.range(0, cells.length)
                    .filter(i -> !cells[i].isEmpty() && !names.get(i).isEmpty())
                    .mapToObj(i -> "\"" + names.get(i) + "\": \"" + cells[i] + "\"")
                    .collect(Collectors.joining(", ", "{", "}"));
        }
    }

    private final Map<String, String> links = new LinkedHashMap<>();
    private final TreeMap<LocalDate, Set<String>> active = new TreeMap<>();
    private List<Row> rows;
    private TestApp app;

    @Inject
    Ageing ageing;

    @BeforeEach
    void workOutTheTruth() {
        rows = Machine.run(Machine.publicData("../tools/shop-journeys").toString(), "20000", "" + DAYS)
                .lines()
                .skip(1)
                .map(Row::new)
                .toList();
        rows.stream().filter(row -> !row.get(1).isEmpty()).forEach(row -> links.putIfAbsent(row.get(2), row.get(1)));
        for (Row row : rows) {
            String person = row.get(1).isEmpty() ? links.getOrDefault(row.get(2), "?" + row.get(2)) : row.get(1);
            active.computeIfAbsent(LocalDate.parse(row.get(3).substring(0, 10)), day -> new HashSet<>())
                    .add(person);
        }
        app = TestApp.create("{\"hotDays\": 2}");
    }

    @Test
    void importedInAnyOrder() {
        var shuffled = new ArrayList<>(rows);
        Collections.shuffle(shuffled, new Random(1));

        upload(shuffled.stream());

        assertTruth();
    }

    @Test
    void sentLive() {
        var client = QuickClient.of(app);

        ListUtils.partition(rows, 1000)
                .forEach(some -> client.send(
                                "POST events",
                                some.stream().map(Row::json).toList().toString())
                        .json());

        assertTruth();
    }

    @Test
    void linkedAfterTheDaysWereArchived() {
        upload(rows.stream().map(Row::withOneId));
        ageing.settle(app);
        assertFalse(Ageing.files(app).isEmpty());
        assertEquals(15_340, Settled.count(app, "mau?date=-1d"));

        var all = links.entrySet().stream().map(link -> Map.of("anonymousId", link.getKey(), "user", link.getValue()));
        assertEquals(links.size(), ok(app.post("identify", all.toList())).<Integer>path("linked"));

        assertTruth();
    }

    private void upload(Stream<Row> some) {
        var file = Stream.concat(Stream.of(HEADER), some.map(Row::line)).collect(Collectors.joining("\n"));
        ok(app.request().body(file.getBytes(UTF_8)).post("imports"));
    }

    private void assertTruth() {
        assertEquals(10_175, Settled.count(app, "mau?date=-1d"));
        assertEquals(
                active.values().stream().map(Set::size).toList(),
                ok(app.get("series?metric=dau&from=-90d&to=-1d")).path("points.count"));
        assertEquals(
                6704,
                ok(app.post("query", "{\"firstSeen\": {\"from\": \"-30d\", \"to\": \"-1d\"}}"))
                        .<Integer>path("count"));
        assertRetention();
        assertEquals(4469, funnel("open", "signup"));
        assertEquals(908, funnel("search", "like", "order"));
        assertEquals(880, funnel("order", "order"));
        assertEquals(
                rows.stream().map(row -> row.get(0)).distinct().count(),
                Settled.answer(() -> app.get("totals?from=-90d")).get("events").asLong());
    }

    private void assertRetention() {
        var cohorts = Settled.answer(() -> app.get("retention?from=-90d&to=-15d&period=day&periods=14&cohort=new"))
                .get("cohorts");
        assertEquals(DAYS - 14, cohorts.size());
        Set<String> seen = new HashSet<>();
        for (JsonNode cohort : cohorts) {
            var day = LocalDate.parse(cohort.get("from").asText());
            var fresh = active.get(day).stream().filter(seen::add).toList();
            assertEquals(fresh.size(), cohort.get("size").asInt(), day::toString);
            for (int later = 0; later < 14; later++) {
                assertEquals(
                        fresh.stream()
                                .filter(active.get(day.plusDays(later))::contains)
                                .count(),
                        cohort.get("retained").get(later).asLong(),
                        day + " + " + later);
            }
        }
    }

    private int funnel(String... events) {
        var steps = Stream.of(events).map(event -> Map.of("event", event)).toList();
        return Settled.answer(() -> app.post("funnel", Map.of("steps", steps, "from", "-40d", "to", "-11d")))
                .get("steps")
                .get(events.length - 1)
                .get("users")
                .asInt();
    }
}
