package io.rollcall.bench;

import io.rollcall.bench.rig.Options;
import io.rollcall.bench.rig.Race;
import io.rollcall.bench.scenario.Archive;
import io.rollcall.bench.scenario.Batches;
import io.rollcall.bench.scenario.Checks;
import io.rollcall.bench.scenario.Cluster;
import io.rollcall.bench.scenario.Counts;
import io.rollcall.bench.scenario.Download;
import io.rollcall.bench.scenario.Extremes;
import io.rollcall.bench.scenario.Filters;
import io.rollcall.bench.scenario.Funnels;
import io.rollcall.bench.scenario.IdleApps;
import io.rollcall.bench.scenario.Journeys;
import io.rollcall.bench.scenario.Kinds;
import io.rollcall.bench.scenario.Leaders;
import io.rollcall.bench.scenario.Lists;
import io.rollcall.bench.scenario.LongHistory;
import io.rollcall.bench.scenario.Million;
import io.rollcall.bench.scenario.NewUuids;
import io.rollcall.bench.scenario.Peers;
import io.rollcall.bench.scenario.People;
import io.rollcall.bench.scenario.Requests;
import io.rollcall.bench.scenario.Run;
import io.rollcall.bench.scenario.Scale;
import io.rollcall.bench.scenario.Scenario;
import io.rollcall.bench.scenario.SdkRoutes;
import io.rollcall.bench.scenario.Series;
import io.rollcall.bench.scenario.ShopYear;
import io.rollcall.bench.scenario.Sizes;
import io.rollcall.bench.scenario.Soak;
import io.rollcall.bench.scenario.Startup;
import io.rollcall.bench.scenario.Traffic;
import io.rollcall.bench.scenario.Traits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command behind {@code bench/run}. */
@Command(
        name = "bench/run",
        sortOptions = false,
        sortSynopsis = false,
        description = "Measures Rollcall beside its baselines and prints a Markdown table. Ends with 1 if an answer is"
                + " wrong or a scenario fails; a missed target only shows in the table.")
public final class Bench implements Callable<Integer> {
    private static final Map<String, List<String>> GROUPS = Map.of(
            "shop", List.of("year", "idle", "extremes"),
            "live", List.of("traffic", "sdks", "checks"),
            "writes", List.of("requests", "checks", "batches"));

    private final Map<String, Scenario> scenarios = new LinkedHashMap<>();

    @Mixin
    Options options = new Options();

    @Option(names = "--help", usageHelp = true, description = "Shows this")
    boolean help;

    @Parameters(
            paramLabel = "SCENARIO",
            description =
                    "shop (or its parts: year, idle, extremes), journeys, people, million, live (traffic, sdks, checks), history, kinds, counts, series,"
                            + " peers, funnel, download, traits, writes (requests, checks, batches), lists, leaders, filters, sizes, scale, archive, cluster, startup,"
                            + " soak. Default: all but soak")
    List<String> named = new ArrayList<>();

    private Bench() {
        scenarios.put("year", new ShopYear());
        scenarios.put("idle", new IdleApps());
        scenarios.put("extremes", new Extremes());
        scenarios.put("journeys", new Journeys());
        scenarios.put("people", new People());
        scenarios.put("million", new Million());
        scenarios.put("traffic", new Traffic());
        scenarios.put("sdks", new SdkRoutes());
        scenarios.put("checks", new Checks());
        scenarios.put("history", new LongHistory());
        scenarios.put("kinds", new Kinds());
        scenarios.put("counts", new Counts());
        scenarios.put("series", new Series());
        scenarios.put("peers", new Peers());
        scenarios.put("funnel", new Funnels());
        scenarios.put("download", new Download());
        scenarios.put("traits", new Traits());
        scenarios.put("requests", new Requests());
        scenarios.put("batches", new Batches());
        scenarios.put("uuids", new NewUuids());
        scenarios.put("lists", new Lists());
        scenarios.put("leaders", new Leaders());
        scenarios.put("filters", new Filters());
        scenarios.put("sizes", new Sizes());
        scenarios.put("scale", new Scale());
        scenarios.put("archive", new Archive());
        scenarios.put("cluster", new Cluster());
        scenarios.put("startup", new Startup());
        scenarios.put("soak", new Soak());
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        List<String> chosen = chosen();
        require(options.users > 0 && options.users % 640 == 0, "--users must be a multiple of 640");
        require(options.peerUsers > 0 && options.peerUsers % 64 == 0, "--peer-users must be a multiple of 64");
        require(
                options.days > 1 && options.seconds > 0 && options.rounds > 0,
                "--days, --seconds or --rounds is too small");
        require(options.historyDays > 62, "--history-days must be over the 62 that stay in Redis");
        try (Run run = new Run(options)) {
            for (Map.Entry<String, Scenario> scenario : scenarios.entrySet()) {
                if (chosen.contains(scenario.getKey())) {
                    measure(run, scenario.getKey(), scenario.getValue());
                }
            }
            System.out.printf(
                    Locale.ROOT,
                    "%n%s, Redis %s, %d cores, %,d users%n%n%s%n",
                    options.nativeImage()
                            ? "Native image"
                            : "JVM " + Runtime.version().feature(),
                    run.redisVersion(),
                    Runtime.getRuntime().availableProcessors(),
                    options.users,
                    run.report.markdown());
            return run.report.hasFailures() ? 1 : 0;
        }
    }

    private List<String> chosen() {
        if (named.isEmpty()) {
            return scenarios.keySet().stream()
                    .filter(name -> !name.equals("soak"))
                    .toList();
        }
        List<String> chosen = named.stream()
                .flatMap(name -> GROUPS.getOrDefault(name, List.of(name)).stream())
                .toList();
        chosen.forEach(name -> require(scenarios.containsKey(name), "There is no scenario " + name));
        return chosen;
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ParameterException(new CommandLine(this), otherwise);
        }
    }

    private static void measure(Run run, String name, Scenario scenario) throws Exception {
        run.report.section(name);
        double millis = Race.millis(() -> run.attempt("The scenario", () -> {
            if (!scenario.sharesHistory()) {
                run.stopHistory();
            }
            scenario.run(run);
        }));
        System.err.printf("  %s took %.0f s%n", name, millis / 1000);
    }
}
