package io.rollcall.bench.data;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The questions about a {@link JourneyLog} that need each event's time or amount, with their SQL. */
public final class JourneyQuestions {
    private static final int WITHIN_DAYS = 7;

    private final LocalDate lastDay;
    private final LocalDate from;
    private final LocalDate to;

    /** Funnels begin on 30 days, which leave the last to begin their week. */
    public JourneyQuestions(LocalDate lastDay) {
        this.lastDay = lastDay;
        to = lastDay.minusDays(WITHIN_DAYS);
        from = to.minusDays(29);
    }

    /** DuckDB carries each user's latest first step forward, which is its quickest way. It works out no medians. */
    public ShopQuestion funnel() {
        List<String> steps = StepDays.EVENTS;
        StringBuilder sql = new StringBuilder("WITH s0 AS MATERIALIZED (SELECT id, time, time::DATE AS start FROM (%s))"
                .formatted(events(steps.get(0), to)));
        for (int step = 1; step < steps.size(); step++) {
            sql.append("""
                    , s%d AS MATERIALIZED (
                      SELECT id, own.time, start FROM (%s) AS own ASOF JOIN s%d USING (id, time) WHERE own.time::DATE <= start + %d)
                    """.formatted(step, events(steps.get(step), lastDay), step - 1, WITHIN_DAYS));
        }
        sql.append(IntStream.range(0, steps.size())
                .mapToObj("SELECT '%1$d', count(DISTINCT id) FROM s%1$d"::formatted)
                .collect(joining(" UNION ALL ")));
        return new ShopQuestion(
                "A funnel of four events over 30 days",
                "/funnel",
                body(steps),
                (answer, figures) -> {
                    for (int step = 0; step < steps.size(); step++) {
                        ShopQuestion.flatten(
                                "" + step,
                                answer.required("steps").required(step).required("users"),
                                figures);
                    }
                },
                sql.toString());
    }

    public ShopQuestion revenue() {
        return totals(
                "A year's revenue by week and country",
                "event=order&period=week&by=country&from=" + lastDay.minusDays(364),
                "date_trunc('week', time)::DATE, country",
                "event = 'order' AND time >= '%s'".formatted(lastDay.minusDays(364)));
    }

    /** Those that are only compared, and not timed. */
    public List<ShopQuestion> checks() {
        return List.of(
                withMedians(StepDays.EVENTS),
                withMedians(List.of("search", "like", "order")),
                withMedians(List.of("order", "order")),
                totals(
                        "A day by the hour",
                        "period=hour&by=event&from=" + lastDay,
                        "strftime(time, '%Y-%m-%dT%H:00:00Z'), event",
                        "time >= '%s'".formatted(lastDay)));
    }

    /** Follows every try, and takes each user's earliest of the furthest. A user has one event in a millisecond. */
    private ShopQuestion withMedians(List<String> steps) {
        StringBuilder sql = new StringBuilder(
                "WITH s0 AS (SELECT id, time AS t0, 1 AS reached FROM (%s))".formatted(events(steps.get(0), to)));
        List<String> figures = new ArrayList<>(List.of("SELECT '0 users', count(*) FROM best"));
        for (int step = 1; step < steps.size(); step++) {
            sql.append("""
                    , s%1$d AS (
                      SELECT earlier.* EXCLUDE (reached), CASE WHEN t%2$d < own.time AND own.time::DATE <= t0::DATE + %4$d THEN own.time END AS t%1$d,
                        reached + (t%1$d IS NOT NULL)::INT AS reached
                      FROM s%2$d AS earlier ASOF LEFT JOIN (%3$s) AS own ON earlier.id = own.id AND t%2$d < own.time)
                    """.formatted(step, step - 1, events(steps.get(step), lastDay), WITHIN_DAYS));
            figures.add("SELECT '%1$d users', count(t%1$d) FROM best".formatted(step));
            figures.add("SELECT '%1$d twice the median', 2 * median(epoch_ms(t%1$d) - epoch_ms(t%2$d)) FROM best"
                    .formatted(step, step - 1));
        }
        sql.append(
                ", best AS MATERIALIZED (FROM s%d QUALIFY row_number() OVER (PARTITION BY id ORDER BY reached DESC, t0) = 1) "
                        .formatted(steps.size() - 1));
        return new ShopQuestion(
                "The funnel " + steps,
                "/funnel",
                body(steps),
                (answer, found) -> {
                    for (int step = 0; step < steps.size(); step++) {
                        JsonNode reached = answer.required("steps").required(step);
                        found.put(step + " users", reached.required("users").asLong());
                        if (step > 0) {
                            found.put(
                                    step + " twice the median",
                                    Math.round(2000
                                            * reached.required("medianSeconds").asDouble()));
                        }
                    }
                },
                sql + String.join(" UNION ALL ", figures));
    }

    private ShopQuestion totals(String name, String query, String groups, String condition) {
        return new ShopQuestion(
                name,
                "/totals?to=" + lastDay + "&" + query,
                (answer, figures) -> answer.required("by")
                        .forEachEntry((value, group) -> group.required("points").forEach(point -> {
                            String labels = point.required("from").asText() + " " + value;
                            ShopQuestion.flatten(labels + " events", point.required("events"), figures);
                            ShopQuestion.flatten(labels + " users", point.required("users"), figures);
                            ShopQuestion.flatten(
                                    labels + " cents",
                                    LongNode.valueOf(point.required("amount")
                                            .decimalValue()
                                            .movePointRight(2)
                                            .longValueExact()),
                                    figures);
                        })),
                """
                FROM (UNPIVOT (
                  SELECT %s, count(*) AS events, count(DISTINCT id) AS users, (100 * sum(amount))::BIGINT AS cents
                  FROM events WHERE %s GROUP BY ALL) ON events, users, cents) WHERE value <> 0
                """.formatted(groups, condition));
    }

    private String events(String name, LocalDate last) {
        return "SELECT id, time FROM events WHERE event = '%s' AND time >= '%s' AND time < '%s'"
                .formatted(name, from, last.plusDays(1));
    }

    private String body(List<String> steps) {
        return "{\"from\": \"%s\", \"to\": \"%s\", \"withinDays\": %d, \"steps\": [%s]}"
                .formatted(
                        from,
                        to,
                        WITHIN_DAYS,
                        steps.stream().map("{\"event\": \"%s\"}"::formatted).collect(joining(", ")));
    }
}
