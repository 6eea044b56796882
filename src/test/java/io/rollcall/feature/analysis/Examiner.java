package io.rollcall.feature.analysis;

import static io.rollcall.feature.analysis.RandomLog.orNull;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.restassured.path.json.JsonPath;
import io.rollcall.feature.analysis.Oracle.Filter;
import io.rollcall.feature.analysis.RandomExpressions.Asked;
import io.rollcall.testing.TestApp;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Asks an app random questions about the {@code days} days from {@code first} on, and checks each with the oracle. */
public record Examiner(TestApp app, Oracle oracle, LocalDate first, int days, Random random) {
    /** Retention in each mode and for both kinds of cohort, lifecycle and stickiness, counts, funnels and expressions. */
    public void everything() {
        for (String mode : List.of("on", "onOrAfter", "every")) {
            retention(mode, "new");
            retention(mode, "active");
        }
        for (String period : List.of("day", "week", "month")) {
            lifecycle(period);
            stickiness();
            count();
            funnel();
            funnel();
            expression();
            expression();
            expression();
        }
    }

    public void retention(String mode, String cohort) {
        List<LocalDate> range = range();
        Filter start = filter();
        String returnEvent = orNull(RandomLog.EVENTS, random);
        String period = pick("day", "day", "week", "month");
        int periods = pick(0, 3, 12, 200);
        Map<String, Object> query = query(start, range);
        query.putAll(Map.of("period", period, "periods", periods, "mode", mode, "cohort", cohort));
        put(query, "returnEvent", returnEvent);

        String cohortPlatform = start.platform() == null ? orNull(RandomLog.PLATFORMS, random) : null;
        put(query, "cohortTag", cohortPlatform == null ? null : "platform:" + cohortPlatform);
        Filter touch = cohortPlatform == null ? start : start.withPlatform(cohortPlatform);
        boolean split = random.nextBoolean();
        put(query, "by", split ? "platform" : null);

        JsonPath answer = get("retention", query);

        Filter back = returnEvent == null ? start : start.withEvent(returnEvent);
        groups(touch, split)
                .forEach((path, group) -> assertEquals(
                        oracle.retention(start, group, back, range.get(0), range.get(1), period, periods, cohort, mode),
                        rows(answer, path + "cohorts", "from", "size", "retained"),
                        () -> path + query));
    }

    public void funnel() {
        List<LocalDate> range = range();
        Filter head = filter();
        List<Filter> steps = new ArrayList<>(List.of(head));
        Stream.generate(() -> expressions().activity()).limit(random.nextInt(5)).forEach(steps::add);
        int withinDays = pick(0, 1, 3, 7, 40);
        boolean sameDay = random.nextBoolean();
        boolean split = random.nextBoolean();
        Map<String, Object> body = query(head, range);
        body.keySet().removeAll(List.of("event", "tag"));
        body.putAll(Map.of(
                "steps",
                steps.stream().map(RandomExpressions::json).toList(),
                "withinDays",
                withinDays,
                "sameDay",
                sameDay));
        put(body, "by", split ? "platform" : null);

        boolean keepsEvents = ok(app.get("")).asString().contains("\"keepEvents\":true");
        JsonPath answer = ok(app.post("funnel", body)).jsonPath();

        groups(head, split).forEach((path, group) -> {
            steps.set(0, group);
            var most = oracle.funnel(steps, range.get(0), range.get(1), withinDays, sameDay);
            var least = oracle.funnel(steps, range.get(0), range.get(1), withinDays, false);
            List<Integer> users = answer.getList(path + "steps.users");
            List<Integer> atLeast = answer.getList(path + "steps.atLeast");
            // Kept events also tell how often something happened on a day, which can only narrow the bounds.
            for (int step = 0; step < steps.size(); step++) {
                assertTrue(
                        least.get(step) <= atLeast.get(step)
                                && atLeast.get(step) <= users.get(step)
                                && users.get(step) <= most.get(step),
                        path + body);
            }
            if (!keepsEvents) {
                assertEquals(List.of(most, least), List.of(users, atLeast), () -> path + body);
            }
        });
    }

    public void count() {
        List<LocalDate> range = range();
        Filter filter = filter();
        Map<String, Object> query = query(filter, range);
        query.put("by", "platform");

        JsonPath answer = get("active", query);

        groups(filter, true)
                .forEach((path, group) -> assertEquals(
                        oracle.active(group, range.get(0), range.get(1)).size(),
                        answer.getInt(path.isEmpty() ? "count" : "by." + group.platform()),
                        query::toString));
    }

    public void lifecycle(String period) {
        List<LocalDate> range = range();
        Filter filter = filter();
        Map<String, Object> query = query(filter, range);
        query.put("period", period);

        JsonPath answer = get("lifecycle", query);

        assertEquals(
                oracle.lifecycle(filter, range.get(0), range.get(1), period),
                rows(answer, "points", "from", "new", "returning", "resurrected", "dormant"),
                query::toString);
        List<Map<String, Object>> points = answer.getList("points");
        Map<String, Object> point = points.get(random.nextInt(points.size()));
        assertEquals(
                get("active", query(filter, List.of(point.get("from"), point.get("to"))))
                        .getInt("count"),
                Stream.of("new", "returning", "resurrected")
                        .mapToInt(part -> (int) point.get(part))
                        .sum());
    }

    public void stickiness() {
        List<LocalDate> range = range();
        Filter filter = filter();
        Map<String, Object> query = query(filter, range);

        JsonPath answer = get("stickiness", query);

        var active = oracle.activeDays(filter, range.get(0), range.get(1)).values();
        long length = ChronoUnit.DAYS.between(range.get(0), range.get(1)) + 1;
        assertEquals(
                LongStream.rangeClosed(1, length)
                        .mapToObj(n -> Collections.frequency(active, n))
                        .toList(),
                answer.getList("histogram"),
                query::toString);
        assertEquals(active.size(), answer.getInt("users"));
        double meanDau = active.stream().mapToLong(n -> n).sum() / (double) length;
        assertEquals(meanDau, answer.getDouble("meanDau"), 1e-3);
        assertEquals(active.isEmpty() ? 0 : meanDau / active.size(), answer.getDouble("ratio"), 1e-6);
    }

    public void expression() {
        Asked asked = expressions().next(3);
        String shown = asked.json().toString();
        assertEquals(
                asked.users().size(),
                ok(app.post("query", asked.json())).jsonPath().getInt("count"),
                shown);

        List<String> listed = new ArrayList<>();
        String limit = "query/members?limit=" + (asked.users().size() / 2 + 1);
        for (String path = limit; path != null; ) {
            JsonPath page = ok(app.post(path, asked.json())).jsonPath();
            listed.addAll(page.getList("users"));
            path = page.get("next") == null ? null : limit + "&cursor=" + page.getString("next");
        }
        assertEquals(asked.users(), new HashSet<>(listed), shown);
        assertEquals(asked.users().size(), listed.size(), shown);
    }

    private RandomExpressions expressions() {
        return new RandomExpressions(app, oracle, first, days, random);
    }

    private List<LocalDate> range() {
        return expressions().range();
    }

    private Filter filter() {
        String flag = random.nextBoolean() ? orNull(List.copyOf(oracle.flags()), random) : null;
        return new Filter(
                orNull(RandomLog.EVENTS, random),
                orNull(RandomLog.PLATFORMS, random),
                flag,
                random.nextInt(4) == 0 ? expressions().saved(1) : null,
                random.nextInt(4) == 0 ? expressions().saved(0) : null);
    }

    /** The filter of the whole answer and, if it is split by platform, of each group, by the path to its figures. */
    private static Map<String, Filter> groups(Filter filter, boolean split) {
        Map<String, Filter> groups = new HashMap<>(Map.of("", filter));
        for (String platform : filter.platform() == null ? RandomLog.PLATFORMS : List.of(filter.platform())) {
            if (split) {
                groups.put("by." + platform + ".", filter.withPlatform(platform));
            }
        }
        return groups;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private JsonPath get(String route, Map<String, Object> query) {
        return ok(app.request().queryParams(query).get(route)).jsonPath();
    }

    private static Map<String, Object> query(Filter filter, List<?> range) {
        Map<String, Object> query = new HashMap<>(Map.of("from", "" + range.get(0), "to", "" + range.get(1)));
        query.putAll(RandomExpressions.json(filter));
        put(query, "flag", filter.flag());
        put(
                query,
                "audience",
                filter.audience() == null ? null : filter.audience().name());
        put(query, "exclude", filter.exclude() == null ? null : filter.exclude().name());
        return query;
    }

    private static void put(Map<String, Object> query, String name, String value) {
        if (value != null) {
            query.put(name, value);
        }
    }

    private static List<List<Object>> rows(JsonPath answer, String table, String... columns) {
        return answer.<Map<String, Object>>getList(table).stream()
                .map(row -> Stream.of(columns).map(row::get).toList())
                .toList();
    }
}
