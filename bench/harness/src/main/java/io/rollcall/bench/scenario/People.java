package io.rollcall.bench.scenario;

import io.rollcall.bench.data.Bodies;
import io.rollcall.bench.data.JourneyLog;
import io.rollcall.bench.data.Scatter;
import io.rollcall.bench.data.ShopLog;
import io.rollcall.bench.report.Target;
import io.rollcall.bench.report.Unit;
import io.rollcall.bench.rig.Background;
import io.rollcall.bench.rig.Http;
import io.rollcall.bench.rig.Race;
import io.rollcall.bench.rig.Redis;
import io.rollcall.bench.rig.Scratch;
import io.rollcall.bench.rig.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** What links cost: a {@link JourneyLog} beside the same log with its ids merged beforehand, and the time to merge. */
public final class People implements Scenario {
    private static final int USER = 1;
    private static final int VISITOR = 2;
    private static final int YEAR = 365;
    private static final int BATCH = 1000;
    private static final int EVENTS_A_VISITOR = 5;
    private static final int TODAYS_LINKS = 20;

    @Override
    public void run(Run run) throws Exception {
        LocalDate yesterday = LocalDate.now(ZoneOffset.UTC).minusDays(1);
        Path asSent = run.options.journeyFiles.isEmpty()
                ? JourneyLog.csv(run.options.shopUsers.get(0), run.options.shopDays, yesterday)
                : run.options.journeyFiles.get(0);
        try (Redis redis = new Redis(run.options);
                Service rollcall = Service.rollcall(run.options, redis.uri())) {
            List<String> lines = Files.readAllLines(asSent);
            Path merged = Files.write(Scratch.directory().resolve("merged.csv"), merged(lines));
            run.attempt("Imports", () -> imports(run, rollcall, asSent, merged));
            run.attempt("Live", () -> live(run, rollcall, lines, merged(lines)));
            run.attempt("Late links", () -> lateLinks(run, rollcall, redis, yesterday));
        }
    }

    private static void imports(Run run, Service rollcall, Path asSent, Path merged) throws Exception {
        List<Long> people = new ArrayList<>();
        double[] millis = warmMedians(
                run,
                List.of(asSent, merged).stream()
                        .<Race.Trial>map(csv -> () -> {
                            Http app = rollcall.app("shop", 0);
                            double took = Race.millis(() -> {
                                Bodies.importCsv(app, ShopLog.TAGS, csv);
                                settle(rollcall, app);
                            });
                            people.add(app.count("/mau"));
                            app.delete("");
                            return took;
                        })
                        .toList());
        Race.agree(1L, people.stream().distinct().count());
        run.report.ratio(
                "Import with links", Unit.MILLIS, millis[0], "Merged beforehand", millis[1], Target.atMost(1.3));
    }

    private static void live(Run run, Service rollcall, List<String> asSent, List<String> merged) throws Exception {
        int rows = asSent.size() - 1;
        List<Long> events = new ArrayList<>();
        List<Double> settling = new ArrayList<>();
        double[] rates = warmMedians(
                run,
                List.of(asSent, merged).stream()
                        .map(People::batches)
                        .<Race.Trial>map(batches -> () -> {
                            Http app = rollcall.app("shop", 0);
                            double rate = Race.rate(rows, () -> Bodies.post(app, batches));
                            settling.add(Race.millis(() -> settle(rollcall, app)));
                            events.add(app.exact("/totals?from=-%dd".formatted(YEAR))
                                    .required("events")
                                    .asLong());
                            app.delete("");
                            return rate;
                        })
                        .toList());
        Race.agree(1L, events.stream().distinct().count());
        run.report.rates("Live events with links", rates[0], "Merged beforehand", rates[1], Target.atLeast(0.7));
        run.report.figure(
                "… then until counts are exact, at most", Unit.MILLIS, Collections.max(settling), Target.NONE);
    }

    /** Each visitor has events on days all over the year, and their user has one. */
    private static void lateLinks(Run run, Service rollcall, Redis redis, LocalDate yesterday) throws Exception {
        int links = run.options.links;
        Http app = rollcall.app("year", 0);
        Random random = new Random(1);
        Bodies.importCsv(
                app,
                Bodies.lines(
                        -1,
                        links * (EVENTS_A_VISITOR + 1),
                        row -> row < 0
                                ? "user,anonymous_id,time,event\n"
                                : (row < links ? row + "," : "," + Scatter.uuid(row % links))
                                        + ",%sT12:00:00Z,e%d\n"
                                                .formatted(
                                                        yesterday.minusDays(random.nextInt(YEAR)),
                                                        random.nextInt(10))));
        String everyone = "/active?from=-%dd&to=-1d".formatted(YEAR);
        Race.agree(2L * links, app.count(everyone));
        List<byte[]> bodies = Bodies.batches(
                links, n -> link(Integer.toString(n), Scatter.uuid(n).toString()) + "\n");
        long before = redis.settledBytes();

        List<Double> writes = new ArrayList<>();
        double millis;
        try (Background writing = new Background(() -> {
            writes.add(Race.millis(() -> app.send("POST", "/events", "{\"user\": %d}".formatted(writes.size()))));
            Thread.sleep(5);
        })) {
            millis = Race.millis(() -> {
                Bodies.postAll(app, "/identify", "application/x-ndjson", bodies, 1);
                settle(rollcall, app);
            });
        }
        Race.agree((long) links, app.count(everyone));
        run.report.figure(
                String.format(Locale.ROOT, "%,d links into a year, until counts are exact", links),
                Unit.MILLIS,
                millis,
                Target.atMost(60_000));
        run.report.figure("… a write's p99 meanwhile", Unit.MILLIS, Race.quantile(writes, 0.99), Target.atMost(100));
        run.report.figure(
                "… Redis's growth, for each link",
                Unit.BYTES,
                (redis.settledBytes() - before) / (double) links,
                Target.NONE);
        todaysLinks(run, rollcall, app);
    }

    private static void todaysLinks(Run run, Service rollcall, Http app) throws Exception {
        long today = app.count("/dau");
        List<Double> times = new ArrayList<>();
        for (int n = 0; n < TODAYS_LINKS; n++) {
            String visitor = "today-" + n;
            app.send("POST", "/events", "{\"anonymousId\": \"%s\", \"event\": \"open\"}".formatted(visitor));
            times.add(Race.millis(() -> {
                app.send("POST", "/identify", link("0", visitor));
                settle(rollcall, app);
            }));
            Race.agree(today, app.count("/dau"));
        }
        run.report.figure(
                "A link of today's visitor, until counts are exact: the median",
                Unit.MILLIS,
                Race.quantile(times, 0.5),
                Target.NONE);
        run.report.figure("… the slowest of " + TODAYS_LINKS, Unit.MILLIS, Collections.max(times), Target.atMost(1000));
    }

    private static double[] warmMedians(Run run, List<Race.Trial> trials) throws Exception {
        for (Race.Trial trial : trials) {
            trial.run();
        }
        return run.race.medians(trials.toArray(Race.Trial[]::new));
    }

    private static void settle(Service rollcall, Http app) throws Exception {
        rollcall.program()
                .await(
                        "the merge",
                        Duration.ofMillis(20),
                        () -> app.get("/dau").required("exact").asBoolean());
    }

    /** The log with each row's person as its user, and no anonymous ids. */
    private static List<String> merged(List<String> lines) {
        Map<String, String> owners = new HashMap<>();
        lines.stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .filter(cells -> !cells[USER].isEmpty())
                .forEach(cells -> owners.putIfAbsent(cells[VISITOR], cells[USER]));
        List<String> merged = new ArrayList<>(lines.subList(0, 1));
        for (String line : lines.subList(1, lines.size())) {
            String[] cells = line.split(",", -1);
            cells[USER] = cells[USER].isEmpty() ? owners.getOrDefault(cells[VISITOR], cells[VISITOR]) : cells[USER];
            cells[VISITOR] = "";
            merged.add(String.join(",", cells));
        }
        return merged;
    }

    private static List<byte[]> batches(List<String> lines) {
        List<byte[]> batches = new ArrayList<>();
        for (int from = 1; from < lines.size(); from += BATCH) {
            batches.add(Bodies.lines(from, Math.min(lines.size(), from + BATCH), row -> json(lines.get(row))));
        }
        return batches;
    }

    private static String json(String line) {
        String[] cells = line.split(",", -1);
        return "{\"id\":\"" + cells[0] + "\"" + field("user", cells[USER]) + field("anonymousId", cells[VISITOR])
                + field("time", cells[3]) + field("event", cells[4]) + field("amount", cells[8])
                + ",\"tags\":{\"platform\":\"" + cells[5] + "\"" + field("country", cells[6])
                + field("source", cells[7]) + "}}\n";
    }

    private static String field(String name, String value) {
        return value.isEmpty() ? "" : ",\"" + name + "\":\"" + value + "\"";
    }

    private static String link(String user, String visitor) {
        return "{\"user\": \"" + user + "\", \"anonymousId\": \"" + visitor + "\"}";
    }
}
