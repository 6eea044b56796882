package io.rollcall.feature.structures.experiments;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.archive.Ageing;
import io.rollcall.feature.analysis.EventLog;
import io.rollcall.feature.analysis.EventLog.Sent;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import jakarta.inject.Inject;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Random enrolments and events, on days in Redis and in the archive, against plain lists. */
@QuarkusTest
class ResultsPropertyTest {
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    private static final List<String> ARMS = List.of("bold", "control", "new");
    private static final List<String> STAFF = EventLog.USERS.subList(0, 10);

    private record Enrolled(String user, String arm, String time) {
        boolean precedes(Instant other) {
            return !Instant.parse(time).isAfter(other);
        }
    }

    @Inject
    Ageing ageing;

    private final Random random = new Random(17);
    private final EventLog log = new EventLog(random, 200);

    @Test
    void resultsAgreeWithPlainLists() {
        TestClock.set("2025-11-09T17:00:00Z");
        var app = TestApp.create(EventLog.SETTINGS);
        ok(app.put("", "{\"keepDays\": 31}"));
        app.put("experiments/checkout", "{\"arms\": {\"bold\": 1, \"control\": 2, \"new\": 2}}");
        // Many are enrolled at the very millisecond of an event of theirs, or one after it.
        List<Enrolled> enrolled = EventLog.USERS.stream()
                .skip(5)
                .map(user -> new Enrolled(
                        user,
                        pick(ARMS),
                        ""
                                + pick(log.where(sent -> user.equals(sent.user()) || random.nextInt(200) == 0))
                                        .time()
                                        .plusMillis(random.nextInt(2))))
                .toList();
        ok(app.post("experiments/checkout/users", enrolled));
        ok(log.send(app, day -> true));
        app.record("0", TestClock.today().minusDays(40));
        ageing.settle(app);
        assertEquals(201, app.put("audiences/staff", Map.of("users", STAFF)).statusCode());

        for (int round = 0; round < 30; round++) {
            LocalDate from = EventLog.FIRST.plusDays(random.nextInt(5));
            LocalDate to = from.plusDays(random.nextInt(8));
            String goal = pick(List.of("", "view", "order"));
            String os = pick(List.of("", "", "ios"));
            String control = pick(ARMS);
            boolean withStaff = random.nextBoolean();

            JsonNode results = QuickClient.of(app)
                    .send("GET experiments/checkout/results?by=os&from=%s&to=%s&control=%s".formatted(from, to, control)
                            + (goal.isEmpty() ? "" : "&event=" + goal)
                            + (os.isEmpty() ? "" : "&tag=os:" + os)
                            + (withStaff ? "" : "&exclude=staff"))
                    .json();

            List<Sent> scope = log.where(sent ->
                    !sent.day().isBefore(from) && !sent.day().isAfter(to) && (os.isEmpty() || os.equals(sent.os())));
            List<Sent> goals = scope.stream()
                    .filter(sent -> goal.isEmpty() || goal.equals(sent.event()))
                    .toList();
            List<Enrolled> counted = enrolled.stream()
                    .filter(one -> one.precedes(to.plusDays(1)
                            .atStartOfDay(EventLog.ZONE)
                            .toInstant()
                            .minusMillis(1)))
                    .filter(one -> withStaff || !STAFF.contains(one.user()))
                    .filter(one -> os.isEmpty()
                            || scope.stream().anyMatch(sent -> one.user().equals(sent.user())))
                    .toList();
            assertTrue(results.required("exact").asBoolean());
            compare(counted, goals, control, results);
            counted.stream()
                    .collect(Collectors.groupingBy(one -> firstSystem(one.user(), scope)))
                    .forEach((value, group) -> compare(
                            group, goals, control, results.required("by").required(value)));
        }
        assertProblem(app.get("experiments/checkout/results?from=2025-09-01"), 410, "keepDays");
    }

    private static void compare(List<Enrolled> users, List<Sent> goals, String control, JsonNode results) {
        Map<String, Conversion> expected = new HashMap<>();
        for (String arm : ARMS) {
            List<Enrolled> members =
                    users.stream().filter(one -> one.arm().equals(arm)).toList();
            List<String> total = EventLog.total(goals.stream()
                    .filter(sent -> members.stream()
                            .anyMatch(one -> one.user().equals(sent.user()) && one.precedes(sent.time())))
                    .toList());
            expected.put(arm, new Conversion(members.size(), Long.parseLong(total.get(1))));
            assertEquals(
                    total.get(2),
                    EventLog.plain(results.required("arms")
                            .required(arm)
                            .required("amount")
                            .decimalValue()));
        }
        for (String arm : ARMS) {
            assertEquals(
                    expected.get(arm).against(arm.equals(control) ? null : expected.get(control)),
                    JSON.convertValue(results.required("arms").required(arm), Results.Rate.class));
        }
        assertEquals(
                Conversion.sampleRatioPValue(Map.of("bold", 1.0, "control", 2.0, "new", 2.0), expected),
                JSON.convertValue(results.required("sampleRatioPValue"), Double.class));
    }

    private static String firstSystem(String user, List<Sent> events) {
        return events.stream()
                .filter(sent -> user.equals(sent.user()) && sent.os() != null)
                .min(Comparator.comparing(Sent::day).thenComparing(Sent::os))
                .map(Sent::os)
                .orElse("(none)");
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
