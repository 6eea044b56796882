package io.rollcall.bench.scenario;

import io.rollcall.bench.data.Bodies;
import io.rollcall.bench.data.JourneyLog;
import io.rollcall.bench.data.JourneyQuestions;
import io.rollcall.bench.data.ShopLog;
import io.rollcall.bench.data.ShopQuestion;
import io.rollcall.bench.data.ShopTable;
import io.rollcall.bench.report.Target;
import io.rollcall.bench.report.Unit;
import io.rollcall.bench.rig.Http;
import io.rollcall.bench.rig.Race;
import io.rollcall.bench.rig.Redis;
import io.rollcall.bench.rig.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What people did, when and for how much: a {@link JourneyLog} beside DuckDB, at each size on new servers. */
public final class Journeys implements Scenario {
    private static final double GROWTH_ALLOWANCE = 1.1;

    /** The rows of a log, and the milliseconds of each kind of work on it. */
    private record Cost(long rows, Map<String, Double> millis) {}

    @Override
    public void run(Run run) throws Exception {
        List<Cost> costs = new ArrayList<>();
        for (Path given : run.options.journeyFiles) {
            costs.add(measure(run, given, costs.isEmpty()));
        }
        for (int users : costs.isEmpty() ? run.options.shopUsers : List.<Integer>of()) {
            Path csv = JourneyLog.csv(
                    users, run.options.shopDays, LocalDate.now(ZoneOffset.UTC).minusDays(1));
            costs.add(measure(run, csv, costs.isEmpty()));
            Files.delete(csv);
        }
        Cost small = costs.get(0);
        for (Cost large : costs.subList(1, costs.size())) {
            Target linear = Target.atMost(GROWTH_ALLOWANCE * large.rows() / small.rows());
            small.millis()
                    .forEach((work, millis) -> run.report.ratio(
                            at(work, large.rows()),
                            Unit.MILLIS,
                            large.millis().getOrDefault(work, Double.NaN),
                            at("The same", small.rows()),
                            millis,
                            linear));
        }
    }

    private static Cost measure(Run run, Path csv, boolean first) throws Exception {
        try (Redis redis = new Redis(run.options);
                Service rollcall = Service.rollcall(run.options, redis.uri());
                ShopTable table = new ShopTable()) {
            Http app = rollcall.app("shop", 0);
            double loading = Race.millis(() -> table.loadJourneys(csv));
            double resolving = Race.millis(table::resolvePeople);
            double importing = Race.millis(() -> {
                Bodies.importCsv(app, ShopLog.TAGS, csv);
                rollcall.awaitExact();
            });
            long rows = table.figures("SELECT count(*) FROM sent").getOrDefault("", 0L);
            Cost cost = new Cost(rows, new LinkedHashMap<>(Map.of("Import", importing)));
            run.report.ratio(
                    at("The first import after a start", rows),
                    Unit.MILLIS,
                    importing,
                    "DuckDB's load",
                    loading,
                    Target.atMost(2));
            run.report.ratio(
                    "… the same",
                    Unit.MILLIS,
                    importing,
                    "With its retries dropped and ids linked",
                    loading + resolving,
                    Target.NONE);
            run.report.figure("… Redis, once it has settled", Unit.MB, redis.settledBytes() / 1e6, Target.NONE);

            run.report.figure(
                    "… of which the table of ids, for each row",
                    Unit.BYTES,
                    redis.bytes("*:kept:ids:*") / (double) rows,
                    Target.NONE);
            long lastDay = table.figures("SELECT max(time)::DATE - DATE '1970-01-01' FROM events")
                    .getOrDefault("", 0L);
            JourneyQuestions questions = new JourneyQuestions(LocalDate.ofEpochDay(lastDay));
            race(run, app, table, questions.funnel(), 1, cost);
            race(run, app, table, questions.revenue(), 2, cost);
            for (ShopQuestion check : questions.checks()) {
                run.attempt(at(check.name(), rows), () -> Race.agree(table.figures(check.sql()), check.ask(app)));
            }
            if (first) {
                app.delete("");
                Bodies.importCsv(rollcall.app("shop", 0), ShopLog.TAGS + "&id=none", csv);
                redis.settledBytes();
                run.report.figure(
                        at("A kept event without its id", rows),
                        Unit.BYTES,
                        redis.bytes("*:kept:*") / (double) rows,
                        Target.atMost(8));
            }
            return cost;
        }
    }

    private static void race(Run run, Http app, ShopTable table, ShopQuestion question, double maxTimes, Cost cost) {
        String work = at(question.name(), cost.rows());
        run.attempt(work, () -> {
            double[] millis = run.race.answers(() -> question.ask(app), () -> table.figures(question.sql()));
            run.report.ratio(work, Unit.MILLIS, millis[0], "DuckDB", millis[1], Target.atMost(maxTimes));
            cost.millis().put(question.name(), millis[0]);
        });
    }

    private static String at(String work, long rows) {
        return String.format(Locale.ROOT, "%s, %,d rows", work, rows);
    }
}
