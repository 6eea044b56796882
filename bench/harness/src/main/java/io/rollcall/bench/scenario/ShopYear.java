package io.rollcall.bench.scenario;

import io.rollcall.bench.data.Bodies;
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
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** An ordinary product's year, imported and questioned beside DuckDB, at each size on new servers. */
public final class ShopYear implements Scenario {
    private static final Target LOAD = Target.atMost(1.5);
    private static final Target COMMANDS = Target.atMost(3000);
    private static final double MAX_TIMES_DUCKDB = 2;
    private static final double FAST_ENOUGH_MILLIS = 30;
    private static final double GROWTH_ALLOWANCE = 1.1;

    private record Cost(double millis, double megabytes) {}

    @Override
    public void run(Run run) throws Exception {
        List<Integer> sizes = run.options.shopUsers;
        int fewest = sizes.get(0);
        Cost small = new Size(run, fewest, true).measure();
        for (int users : sizes.subList(1, sizes.size())) {
            Cost large = new Size(run, users, false).measure();
            Target linear = Target.atMost(GROWTH_ALLOWANCE * users / fewest);
            String base = name(fewest);
            run.report.ratio("Import, " + name(users), Unit.MILLIS, large.millis(), base, small.millis(), linear);
            run.report.ratio("Redis, " + name(users), Unit.MB, large.megabytes(), base, small.megabytes(), linear);
        }
    }

    private static String name(int users) {
        return String.format(Locale.ROOT, "%,d users", users);
    }

    /** The targets for bytes, keys and commands are those of the first size. */
    private record Size(Run run, int users, boolean first) {
        Cost measure() throws Exception {
            LocalDate today = LocalDate.now(ZoneOffset.UTC);
            Path csv = new ShopLog(users, run.options.shopDays, today, 1).csv();
            try (Redis redis = new Redis(run.options);
                    Service rollcall = Service.rollcall(run.options, redis.uri());
                    ShopTable table = new ShopTable()) {
                Http app = rollcall.app("shop", 0);
                long bytesBefore = redis.bytes();
                long keysBefore = redis.client().dbSize();
                double itsMillis = Race.millis(() -> table.load(csv));
                double millis = Race.millis(() -> Bodies.importCsv(app, ShopLog.TAGS, csv));
                long rows = table.figures("SELECT count(*) FROM events").getOrDefault("", 0L);
                String work = String.format(Locale.ROOT, "The first import after a start, %,d rows", rows);
                run.report.ratio(at(work), Unit.MILLIS, millis, "DuckDB's first", itsMillis, ifFirst(LOAD));

                double megabytes = (redis.settledBytes() - bytesBefore) / 1e6;
                run.report.figure(
                        at("Redis grows by, with the sample"), Unit.MB, megabytes, ifFirst(Target.atMost(30)));
                double days = redis.bytesWithoutSample() / 1e6;
                run.report.ratio(
                        at("Without the sample"), Unit.MB, days, "DuckDB's file", table.bytes() / 1e6, Target.NONE);
                long keys = redis.client().dbSize() - keysBefore;
                run.report.figure(at("Keys"), Unit.COUNT, (double) keys, ifFirst(Target.atMost(10_000)));
                run.report.longest(at("importing"), redis.commands());

                for (ShopQuestion question : ShopQuestion.all(today)) {
                    run.attempt(at(question.name()), () -> ask(question, app, redis, table, MAX_TIMES_DUCKDB));
                }
                for (ShopQuestion question : ShopQuestion.journeys(today)) {
                    run.attempt(at(question.name()), () -> ask(question, app, redis, table, 1));
                }
                String download = at("Downloading an audience of all");
                run.attempt(download, () -> Download.race(run, download, app, table, Target.NONE));
                run.attempt(at("`GET A`"), () -> describe(app, redis));
                return new Cost(importAgain(rollcall, csv), megabytes);
            } finally {
                Files.delete(csv);
            }
        }

        private void ask(ShopQuestion question, Http app, Redis redis, ShopTable table, double mostTimes)
                throws Exception {
            Map<String, Long> expected = table.figures(question.sql());
            long commands = redis.commandsOf(() -> Race.agree(expected, question.ask(app)));
            double[] millis = run.race.answers(() -> question.ask(app), () -> table.figures(question.sql()));
            Target target = Target.atMost(Math.max(mostTimes, FAST_ENOUGH_MILLIS / millis[1]));
            run.report.ratio(at(question.name()), Unit.MILLIS, millis[0], "DuckDB", millis[1], target);
            run.report.figure("… Redis commands, the first time", Unit.COUNT, (double) commands, ifFirst(COMMANDS));
        }

        private void describe(Http app, Redis redis) throws Exception {
            redis.commands();
            double millis = Race.millis(
                    () -> Race.agree(users, app.get("").required("users").asInt()));
            long commands = redis.commands().count();
            run.report.figure(at("`GET A`, the first time"), Unit.MILLIS, millis, Target.NONE);
            run.report.figure("… Redis commands", Unit.COUNT, (double) commands, ifFirst(COMMANDS));
        }

        /** Each round imports into a new app, and loads a new DuckDB file. */
        private double importAgain(Service rollcall, Path csv) throws Exception {
            int[] round = {0};
            double[] millis = run.race.medians(
                    () -> {
                        Http app = rollcall.app("again-" + round[0]++, 0);
                        return Race.millis(() -> Bodies.importCsv(app, ShopLog.TAGS, csv));
                    },
                    () -> {
                        try (ShopTable table = new ShopTable()) {
                            return Race.millis(() -> table.load(csv));
                        }
                    });
            run.report.ratio(at("Import into a new app"), Unit.MILLIS, millis[0], "DuckDB", millis[1], ifFirst(LOAD));
            return millis[0];
        }

        private Target ifFirst(Target target) {
            return first ? target : Target.NONE;
        }

        private String at(String work) {
            return work + ", " + name(users);
        }
    }
}
