package io.rollcall.feature.imports;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.restassured.path.json.JsonPath;
import io.rollcall.testing.Machine;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Four public logs, imported as they are, against counts made with {@code String.split} and plain sets. */
@QuarkusTest
@Tag("shared")
class SharedLogsTest {

    private final TreeMap<LocalDate, Set<String>> active = new TreeMap<>();
    private TestApp app;

    @BeforeEach
    void createApp() {
        app = TestApp.create();
    }

    @Test
    void cdnowGivesThePublishedMonthsInLittleMemory() throws IOException {
        long before = TestRedis.bytes("*");

        var report = importAndCount("cdnow.txt", "", line -> {
            var cells = line.strip().split(" +");
            return Map.entry(cells[0], LocalDate.parse(cells[1], DateTimeFormatter.BASIC_ISO_DATE));
        });

        assertEquals(69_659, report.getInt("accepted"));
        assertEquals(
                List.of(
                        7846, 9633, 9524, 2822, 2214, 2339, 2180, 1772, 1739, 1839, 2028, 1864, 1537, 1551, 2060, 1437,
                        1488, 1506),
                series("mau&window=calendar"));
        long bytes = TestRedis.bytes("*") - before;
        assertTrue(bytes <= 12_000_000, bytes + " bytes");
    }

    @Test
    void gameWithHexIdsAndEpochSeconds() throws IOException {
        var report = importAndCount("game-launch.csv", "", line -> {
            var cells = line.split(",");
            return Map.entry(cells[0], LocalDate.ofEpochDay(Long.parseLong(cells[1]) / 86_400));
        });

        assertEquals(29_324, report.getInt("accepted"));
        assertEquals(1_135, app.count("dau?date=2016-05-05"));
    }

    @Test
    void relayWithBareCarriageReturnsAndAmericanDates() throws IOException {
        var report = importAndCount("relay-foods.csv", "", line -> {
            var cells = line.split(",");
            return Map.entry(cells[2], LocalDate.parse(cells[1], DateTimeFormatter.ofPattern("M/d/yy")));
        });

        assertEquals(2_891, report.getInt("accepted"));
    }

    @Test
    void retailWithFloatIdsAndGuests() throws IOException {
        var report = importAndCount("retail-2010-12-01.csv", "?tag=country", line -> {
            var cells = line.split(",");
            return Map.entry(cells[cells.length - 2], LocalDate.parse(cells[cells.length - 4].substring(0, 10)));
        });

        assertEquals(List.of(3_108, 1_140), List.of(report.getInt("rows"), report.getInt("skipped")));
        assertEquals(98, app.count("dau?date=2010-12-01"));
        assertEquals(91, app.count("dau?date=2010-12-01&tag=country:United Kingdom"));
    }

    private JsonPath importAndCount(String name, String query, Function<String, Map.Entry<String, LocalDate>> parse)
            throws IOException {
        var file = Machine.publicData(name);
        assumeTrue(Files.exists(file), file + " is not there");
        Files.readAllLines(file).stream()
                .skip(1)
                .map(parse)
                .filter(row -> !row.getKey().isEmpty())
                .forEach(row -> active.computeIfAbsent(row.getValue(), day -> new HashSet<>())
                        .add(row.getKey()));

        var report = ok(app.request().body(Files.readAllBytes(file)).post("imports" + query))
                .jsonPath();

        assertEquals(0, report.getInt("rejected"));
        assertEquals(active.firstKey().toString(), report.getString("firstDay"));
        assertEquals(active.lastKey().toString(), report.getString("lastDay"));
        assertEquals(rolling(1), series("dau"));
        assertEquals(rolling(7), series("wau"));
        assertEquals(rolling(30), series("mau"));
        var monday = active.firstKey().with(DayOfWeek.MONDAY);
        assertEquals(calendar(monday, day -> day.plusWeeks(1)), series("wau&window=calendar"));
        var first = active.firstKey().withDayOfMonth(1);
        assertEquals(calendar(first, day -> day.plusMonths(1)), series("mau&window=calendar"));
        return report;
    }

    private List<Integer> rolling(int length) {
        return active.firstKey()
                .datesUntil(active.lastKey().plusDays(1))
                .map(day -> users(day.minusDays(length - 1), day.plusDays(1)))
                .toList();
    }

    private List<Integer> calendar(LocalDate first, UnaryOperator<LocalDate> next) {
        return Stream.iterate(first, day -> !day.isAfter(active.lastKey()), next)
                .map(day -> users(day, next.apply(day)))
                .toList();
    }

    private int users(LocalDate from, LocalDate until) {
        var users = new HashSet<String>();
        active.subMap(from, until).values().forEach(users::addAll);
        return users.size();
    }

    private List<Integer> series(String metric) {
        var path = "series?metric=%s&from=%s&to=%s".formatted(metric, active.firstKey(), active.lastKey());
        return ok(app.get(path)).jsonPath().getList("points.count", Integer.class);
    }

    @ParameterizedTest
    @CsvSource({
        "cdnow.txt, dollar_value, 69659, 2500315.63",
        "retail-2010-12-01.csv, Quantity*UnitPrice, 3108, 58635.56"
    })
    void revenueIsExactAndTheFileSentAgainAddsNothing(String name, String amount, int events, String revenue)
            throws IOException {
        var file = Machine.publicData(name);
        assumeTrue(Files.exists(file), file + " is not there");
        for (int time = 0; time < 2; time++) {
            ok(app.request()
                    .queryParam("amount", amount)
                    .body(Files.readAllBytes(file))
                    .post("imports"));

            var totals = QuickClient.of(app)
                    .send("GET totals?from=1997-01-01&to=2010-12-31")
                    .json();

            assertEquals(revenue, totals.required("amount").decimalValue().toPlainString());
            assertEquals(events, totals.required("events").asInt());
        }
    }
}
