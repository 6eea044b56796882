package io.rollcall.feature.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rollcall.feature.analysis.EventLog.Sent;
import io.rollcall.testing.QuickClient;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.collections4.CollectionUtils;

/** Asks an app random questions about an {@link EventLog}, and compares the answers with the plain ones. */
public record EventExaminer(QuickClient client, EventLog log, Random random) {
    private static final ObjectMapper JSON = new ObjectMapper();

    private record Asked(Map<String, Object> body, EventLog.Rule rule, Predicate<Sent> begins) {}

    public void totals() {
        LocalDate from = day();
        LocalDate to = from.plusDays(random.nextInt(6));
        String event = pick("", "order", "view");
        String os = pick("", "", "ios");
        String period = pick("hour", "day", "week", "month");
        String by = pick("os", "event");
        String query = "totals?from=%s&to=%s&period=%s&by=%s".formatted(from, to, period, by)
                + (event.isEmpty() ? "" : "&event=" + event)
                + (os.isEmpty() ? "" : "&tag=os:" + os);
        Predicate<Sent> matching = step(event, os).and(between(from, to));

        JsonNode answer = client.send("GET " + query).json();

        assertTrue(answer.required("exact").asBoolean(), query);
        compareTotals(log.where(matching), answer, period, query);
        Map<String, List<Sent>> groups = log.where(matching).stream()
                .collect(Collectors.groupingBy(by.equals("os") ? Sent::group : Sent::event));
        answer.required("by")
                .forEachEntry(
                        (value, group) -> compareTotals(groups.getOrDefault(value, List.of()), group, period, query));
        groups.keySet().forEach(answer.required("by")::required);
    }

    /** Every figure of a funnel whose events were all kept. */
    public void funnel() {
        Asked asked = anyFunnel();
        JsonNode answer = post("funnel", asked).json();

        assertTrue(answer.required("exact").asBoolean());
        eachPart(asked, answer, (steps, begins) -> {
            Collection<List<Instant>> tries = log.tries(asked.rule(), begins).values();
            for (int step = 0; step < asked.rule().steps().size(); step++) {
                assertEquals(
                        figures(tries, step),
                        Stream.of("users", "atLeast", "medianSeconds")
                                .map(steps.required(step)::required)
                                .map(figure -> figure.isNull() ? "" : EventLog.plain(figure.decimalValue()))
                                .toList(),
                        asked.body() + " step " + step);
            }
        });
        int step = 1 + random.nextInt(asked.rule().steps().size());
        Map<String, List<Instant>> stopped = log.tries(asked.rule(), asked.begins());
        stopped.values().removeIf(times -> times.size() != step);
        assertEquals(
                stopped.keySet().stream().sorted().toList(),
                post("funnel/members?step=" + step, asked)
                        .body()
                        .lines()
                        .skip(1)
                        .sorted()
                        .toList());
    }

    /** The truth lies between the bounds of a funnel whose events were not all kept. Says whether those differed. */
    public boolean bounds() {
        Asked asked = anyFunnel();
        JsonNode answer = post("funnel", asked).json();

        eachPart(asked, answer, (steps, begins) -> {
            Collection<List<Instant>> tries = log.tries(asked.rule(), begins).values();
            for (int step = 0; step < steps.size(); step++) {
                long truth = Long.parseLong(figures(tries, step).get(0));
                JsonNode reached = steps.get(step);
                assertTrue(
                        reached.required("atLeast").asLong() <= truth
                                && truth <= reached.required("users").asLong(),
                        truth + " " + reached + asked.body());
                assertTrue(step > 0 || reached.get("atLeast").equals(reached.get("users")));
            }
        });
        boolean differ = !answer.findValues("users").equals(answer.findValues("atLeast"));
        assertEquals(!differ, answer.required("exact").asBoolean());
        return differ;
    }

    public void cohortAmounts() {
        boolean onlyNew = random.nextBoolean();
        String os = pick("", "ios");
        LocalDate from = day();
        String query = "retention?amounts=true&event=view&by=os&periods=%d&from=%s&to=%s&cohort=%s%s"
                .formatted(
                        pick(0, 2, 12),
                        from,
                        from.plusDays(3),
                        onlyNew ? "new" : "active",
                        os.isEmpty() ? "" : "&returnEvent=order&tag=os:" + os);

        JsonNode answer = client.send("GET " + query).json();

        assertTrue(answer.required("exact").asBoolean());
        Map.of(os, answer, "ios ", answer.required("by").required("ios")).forEach((group, table) -> {
            for (JsonNode cohort : table.required("cohorts")) {
                LocalDate day = LocalDate.parse(cohort.required("from").asText());
                Set<String> members = users(step("view", group.strip()).and(between(day, day)));
                members.removeAll(
                        users(step("view", os).and(sent -> onlyNew && sent.day().isBefore(day))));
                assertEquals(
                        cohort.required("retained").size(),
                        cohort.required("amounts").size());
                for (int later = 0; later < cohort.get("amounts").size(); later++) {
                    var spent = log.where(step("", os)
                            .and(between(day.plusDays(later), day.plusDays(later)))
                            .and(sent -> members.contains(sent.user())));
                    assertEquals(
                            EventLog.total(spent).get(2),
                            EventLog.plain(cohort.get("amounts").get(later).decimalValue()),
                            query + cohort);
                }
            }
        });
    }

    public void usersByTheirTotals() {
        LocalDate from = day();
        String event = pick("order", "view");
        int times = pick(1, 2, 4);
        int amount = pick(-3, 0, 40);
        String set = "{\"active\": {\"event\": \"%s\", \"from\": \"%s\", \"minTimes\": %d, \"minAmount\": %d}}"
                .formatted(event, from, times, amount);

        JsonNode answer = client.send("POST query/members", set).json();

        Set<String> expected = users(sent -> true);
        expected.removeIf(user -> {
            List<String> total = EventLog.total(
                    log.where(step(event, "").and(between(from, LocalDate.MAX)).and(sent -> user.equals(sent.user()))));
            return Integer.parseInt(total.get(0)) < times || Double.parseDouble(total.get(2)) < amount;
        });
        assertEquals(
                expected,
                answer.required("users").valueStream().map(JsonNode::asText).collect(Collectors.toSet()),
                set);
    }

    private Set<String> users(Predicate<Sent> did) {
        return log.where(did).stream()
                .map(Sent::user)
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(HashSet::new));
    }

    public void userEvents() {
        String user = EventLog.USERS.get(random.nextInt(EventLog.USERS.size()));
        List<Sent> found = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = client.send("GET users/%s/events?limit=%d%s".formatted(user, pick(1, 3, 7), cursor))
                    .json();
            page.required("events")
                    .forEach(event -> found.add(new Sent(
                            user,
                            OffsetDateTime.parse(event.required("time").asText())
                                    .toInstant(),
                            event.required("event").asText(),
                            event.required("tags").path("os").textValue(),
                            event.required("amount").isNull()
                                    ? null
                                    : event.get("amount").decimalValue().setScale(2))));
            cursor = page.required("next").isNull()
                    ? null
                    : "&cursor=" + page.get("next").asText();
        }

        List<Sent> sent = log.where(event -> user.equals(event.user()));
        assertEquals(CollectionUtils.getCardinalityMap(sent), CollectionUtils.getCardinalityMap(found));
        assertEquals(
                sent.stream().map(Sent::time).sorted(Comparator.reverseOrder()).toList(),
                found.stream().map(Sent::time).toList());
    }

    private static void compareTotals(List<Sent> events, JsonNode answer, String period, String query) {
        assertEquals(EventLog.total(events), EventLog.total(answer), query);
        Map<String, List<Sent>> points = events.stream().collect(Collectors.groupingBy(sent -> switch (period) {
            case "hour" ->
                DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                        sent.time().truncatedTo(ChronoUnit.HOURS).atZone(EventLog.ZONE));
            case "day" -> "" + sent.day();
            case "week" -> "" + sent.day().with(DayOfWeek.MONDAY);
            default -> "" + sent.day().withDayOfMonth(1);
        }));
        for (JsonNode point : answer.required("points")) {
            List<Sent> own = points.remove(point.required("from").asText());
            assertEquals(EventLog.total(own == null ? List.of() : own), EventLog.total(point), query + point);
        }
        assertEquals(Map.of(), points, query);
    }

    private Asked anyFunnel() {
        List<Predicate<Sent>> steps = new ArrayList<>();
        List<Map<String, Object>> written = new ArrayList<>();
        for (int left = random.nextInt(4); left >= 0; left--) {
            String event = pick("view", "view", "cart", "order", "");
            String os = pick("", "", "", "ios");
            steps.add(step(event, os));
            written.add(
                    Map.of("event", event.isEmpty() ? List.of() : event, "tag", os.isEmpty() ? List.of() : "os:" + os));
        }
        LocalDate from = day();
        LocalDate to = from.plusDays(random.nextInt(6));
        boolean sameDay = random.nextInt(4) > 0;
        Map<String, Object> body = new HashMap<>(Map.of(
                "steps",
                written,
                "from",
                "" + from,
                "to",
                "" + to,
                "sameDay",
                sameDay,
                "by",
                "os",
                "period",
                pick("day", "week")));
        int days = pick(0, 1, 3);
        int minutes = pick(0, 30, 1440, 3000);
        boolean byDays = random.nextBoolean();
        body.put(byDays ? "withinDays" : "within", byDays ? days : minutes + "m");
        var rule = new EventLog.Rule(
                steps,
                (first, later) -> byDays
                        ? !later.day().isAfter(first.day().plusDays(days))
                        : !later.time().isAfter(first.time().plusSeconds(60L * minutes)),
                sameDay);
        return new Asked(body, rule, between(from, to));
    }

    /** Gives the steps of the whole funnel, of each group and of each period, with the events that begin its tries. */
    private void eachPart(Asked asked, JsonNode answer, BiConsumer<JsonNode, Predicate<Sent>> compare) {
        compare.accept(answer.required("steps"), asked.begins());
        answer.required("by")
                .forEachEntry((os, group) -> compare.accept(
                        group.required("steps"),
                        asked.begins().and(sent -> sent.group().equals(os))));
        assertEquals(
                !log.tries(asked.rule(), asked.begins().and(sent -> sent.os() == null))
                        .isEmpty(),
                answer.get("by").has("(none)"));
        for (JsonNode point : answer.required("points")) {
            compare.accept(
                    point.required("steps"),
                    between(
                            LocalDate.parse(point.get("from").asText()),
                            LocalDate.parse(point.get("to").asText())));
        }
    }

    private static List<String> figures(Collection<List<Instant>> tries, int step) {
        long[] millis = tries.stream()
                .filter(times -> times.size() > step)
                .mapToLong(times -> Duration.between(times.get(Math.max(0, step - 1)), times.get(step))
                        .toMillis())
                .sorted()
                .toArray();
        String median = step == 0 || millis.length == 0
                ? ""
                : EventLog.plain(
                        BigDecimal.valueOf(5 * (millis[millis.length / 2] + millis[(millis.length - 1) / 2]), 4));
        return List.of("" + millis.length, "" + millis.length, median);
    }

    private QuickClient.Answer post(String path, Asked asked) {
        return client.send("POST " + path, JSON.valueToTree(asked.body()).toString());
    }

    private static Predicate<Sent> step(String event, String os) {
        return sent -> (event.isEmpty() || event.equals(sent.event())) && (os.isEmpty() || os.equals(sent.os()));
    }

    private static Predicate<Sent> between(LocalDate from, LocalDate to) {
        return sent -> !sent.day().isBefore(from) && !sent.day().isAfter(to);
    }

    private LocalDate day() {
        return EventLog.FIRST.plusDays(random.nextInt(EventLog.DAYS - 3));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
