package io.rollcall.bench.data;

import com.fasterxml.jackson.databind.JsonNode;
import io.rollcall.bench.rig.Http;
import java.io.IOException;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One question about a {@link ShopLog}, for Rollcall and in SQL. Either answer becomes its figures that are not zero,
 * each under its labels, with blanks between them.
 *
 * @param body what is posted, or null for a GET
 */
public record ShopQuestion(
        String name, String path, @Nullable String body, BiConsumer<JsonNode, Map<String, Long>> reader, String sql) {
    private static final List<String> STAGES = List.of("new", "returning", "resurrected", "dormant");
    private static final String WEEKS =
            "WITH weeks AS MATERIALIZED (SELECT DISTINCT id, date_trunc('week', time)::DATE AS week FROM events)";

    ShopQuestion(String name, String path, BiConsumer<JsonNode, Map<String, Long>> reader, String sql) {
        this(name, path, null, reader, sql);
    }

    /** MAU is yesterday's, so that no live window holds the answer. */
    public static List<ShopQuestion> all(LocalDate today) {
        String mau = "/mau?date=" + today.minusDays(1);
        String month =
                " FROM events WHERE time >= '%s' AND time < '%s' GROUP BY ALL".formatted(today.minusDays(30), today);
        LocalDate year = today.minusDays(364);
        LocalDate quarter = today.minusDays(89);
        String since = " FROM events WHERE time >= '%s' GROUP BY ALL";
        return List.of(
                new ShopQuestion(
                        "MAU by country",
                        mau + "&by=country",
                        (answer, figures) -> flatten("", answer.required("by"), figures),
                        "SELECT country, count(DISTINCT id)" + month),
                new ShopQuestion(
                        "MAU by platform and country",
                        mau + "&by=platform,country",
                        (answer, figures) -> flatten("", answer.required("by"), figures),
                        "SELECT platform, country, count(DISTINCT id)" + month),
                new ShopQuestion(
                        "365 days of DAU",
                        "/series?metric=dau&from=" + year,
                        each("points", "count"),
                        "SELECT time::DATE, count(DISTINCT id)" + since.formatted(year)),
                new ShopQuestion(
                        "90 days of DAU by country",
                        "/series?metric=dau&by=country&from=" + quarter,
                        each("points", "by"),
                        "SELECT time::DATE, country, count(DISTINCT id)" + since.formatted(quarter)),
                new ShopQuestion(
                        "Weekly retention over 90 days",
                        "/retention?period=week&periods=13&from=" + quarter,
                        each("cohorts", "retained"),
                        WEEKS + """
                        , cohorts AS (
                          SELECT id, min(week) AS cohort FROM weeks GROUP BY id
                          HAVING cohort >= date_trunc('week', DATE '%s'))
                        SELECT cohort, (week - cohort) // 7, count(*) FROM cohorts JOIN weeks USING (id) GROUP BY ALL
                        """.formatted(quarter)),
                new ShopQuestion(
                        "Weekly lifecycle over 90 days",
                        "/lifecycle?period=week&from=" + quarter,
                        ShopQuestion::stages,
                        WEEKS + """
                        , visits AS MATERIALIZED (
                          SELECT week, lag(week) OVER own AS earlier, lead(week) OVER own AS later FROM weeks
                          WINDOW own AS (PARTITION BY id ORDER BY week))
                        SELECT week, stage, count(*) FROM (
                          SELECT week, CASE WHEN earlier IS NULL THEN 'new' WHEN earlier = week - 7 THEN 'returning'
                            ELSE 'resurrected' END AS stage FROM visits
                          UNION ALL SELECT week + 7, 'dormant' FROM visits WHERE later IS DISTINCT FROM week + 7)
                        WHERE week BETWEEN date_trunc('week', DATE '%s') AND DATE '%s' GROUP BY ALL
                        """.formatted(quarter, today)));
    }

    /** The questions that follow each user from a first event. */
    public static List<ShopQuestion> journeys(LocalDate today) {
        LocalDate quarter = today.minusDays(89);
        return List.of(new ShopQuestion(
                "Weekly retention by first source over 90 days",
                "/retention?period=week&periods=13&by=source&from=" + quarter,
                (answer, figures) -> answer.required("by")
                        .forEachEntry((source, group) -> group.required("cohorts")
                                .forEach(cohort -> flatten(
                                        source + " " + cohort.required("from").asText(),
                                        cohort.required("retained"),
                                        figures))),
                // A user has one source a day, so the first row's is that of the whole first day.
                """
                        WITH cohorts AS MATERIALIZED (
                          SELECT id, date_trunc('week', min(time))::DATE AS cohort, arg_min(source, time) AS first
                          FROM events GROUP BY id HAVING cohort >= date_trunc('week', DATE '%1$s')),
                        weeks AS (
                          SELECT DISTINCT id, date_trunc('week', time)::DATE AS week FROM events
                          WHERE time >= date_trunc('week', DATE '%1$s'))
                        SELECT first, cohort, (week - cohort) // 7, count(*) FROM cohorts JOIN weeks USING (id) GROUP BY ALL
                        """.formatted(quarter)));
    }

    public Map<String, Long> ask(Http app) throws IOException {
        Map<String, Long> figures = new HashMap<>();
        reader.accept(body == null ? app.exact(path) : app.exact(path, body), figures);
        return figures;
    }

    private static BiConsumer<JsonNode, Map<String, Long>> each(String periods, String field) {
        return (answer, figures) -> answer.required(periods)
                .forEach(period -> flatten(period.required("from").asText(), period.required(field), figures));
    }

    private static void stages(JsonNode answer, Map<String, Long> figures) {
        for (JsonNode point : answer.required("points")) {
            for (String stage : STAGES) {
                flatten(point.required("from").asText() + " " + stage, point.required(stage), figures);
            }
        }
    }

    static void flatten(String labels, JsonNode node, Map<String, Long> figures) {
        if (node.isObject()) {
            node.forEachEntry((label, value) -> flatten(labels + " " + label, value, figures));
        } else if (node.isArray()) {
            for (int n = 0; n < node.size(); n++) {
                flatten(labels + " " + n, node.get(n), figures);
            }
        } else if (node.asLong() != 0) {
            figures.put(labels.strip(), node.asLong());
        }
    }
}
