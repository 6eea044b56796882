package io.rollcall.bench.scenario;

import static java.util.stream.Collectors.joining;

import io.rollcall.bench.data.Bodies;
import io.rollcall.bench.data.Population;
import io.rollcall.bench.data.Scatter;
import io.rollcall.bench.report.Target;
import io.rollcall.bench.report.Unit;
import io.rollcall.bench.rig.Http;
import io.rollcall.bench.rig.Program;
import io.rollcall.bench.rig.Race;
import io.rollcall.bench.rig.Redis;
import io.rollcall.bench.rig.Service;
import io.rollcall.bench.rig.Wrk;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** How evenly three masters share small apps, new UUIDs, and the memory and work of a large app. */
public final class Cluster implements Scenario {
    private static final Target EVEN = Target.atMost(15);
    private static final int SMALL_APPS = 60;
    private static final int SMALL_APP_USERS = 2000;

    private interface Trial {
        void on(Run run, Service rollcall, List<Redis> masters) throws Exception;
    }

    @Override
    public void run(Run run) throws Exception {
        onNewCluster(run, Cluster::uuids);
        onNewCluster(run, Cluster::directIds);
    }

    private static void onNewCluster(Run run, Trial trial) throws Exception {
        try (Redis a = master(run);
                Redis b = master(run);
                Redis c = master(run)) {
            List<Redis> masters = List.of(a, b, c);
            join(masters);
            String hosts = masters.stream().map(Redis::uri).collect(joining(","));
            String home = "-Drollcall.ids.home=" + run.options.firstSegment;
            try (Service rollcall = Service.rollcall(run.options, hosts, "-Dquarkus.redis.client-type=cluster", home)) {
                trial.on(run, rollcall, masters);
            }
        }
    }

    private static void uuids(Run run, Service rollcall, List<Redis> masters) throws Exception {
        double memory = busiest(masters, Redis::bytesWithoutSample, () -> {
            for (int n = 0; n < SMALL_APPS; n++) {
                new NewUuids.Growing(rollcall.app("small-" + n, 0)).grow(SMALL_APP_USERS);
            }
        });
        String small = "%d small apps: the fullest master, over the mean".formatted(SMALL_APPS);
        run.report.figure(small, Unit.TIMES, memory, Target.atMost(1.5));

        NewUuids.Growing large = new NewUuids.Growing(rollcall.app("large", 0));
        large.grow(run.options.firstSegment + 2 * Bodies.BATCH);
        double work = busiest(masters, Redis::cpuSeconds, () -> large.grow(run.options.events / 4));
        String past = "New UUIDs past the first segment: the busiest master's CPU, over the mean";
        run.report.figure(past, Unit.TIMES, work, Target.atMost(1.2));
    }

    /** The most by which some work makes a master's figure grow, over the mean. */
    private static double busiest(List<Redis> masters, ToDoubleFunction<Redis> figure, Race.Work work)
            throws Exception {
        double[] before = masters.stream().mapToDouble(figure).toArray();
        work.run();
        DoubleSummaryStatistics growth = IntStream.range(0, masters.size())
                .mapToDouble(n -> figure.applyAsDouble(masters.get(n)) - before[n])
                .summaryStatistics();
        return growth.getMax() / growth.getAverage();
    }

    private static void directIds(Run run, Service rollcall, List<Redis> masters) throws Exception {
        work(run, rollcall);
        spread(run, "Memory", "MB", masters, master -> master.bytes() / 1e6);
        spread(run, "Redis CPU", "s", masters, Redis::cpuSeconds);
        for (Redis master : masters) {
            run.report.longest("master " + (masters.indexOf(master) + 1), master.commands());
        }
    }

    private static Redis master(Run run) throws Exception {
        return new Redis(run.options, "--cluster-enabled", "yes", "--cluster-port", "" + Program.freePort());
    }

    /** The slots are dealt out as by any operator: by {@code redis-cli}. */
    private static void join(List<Redis> masters) throws Exception {
        List<String> create = new ArrayList<>(List.of("--cluster", "create"));
        masters.forEach(master -> create.add(Program.HOST + ":" + master.port()));
        create.add("--cluster-yes");
        Program.output(masters.get(0).tool("redis-cli", create.toArray(String[]::new)));
        for (Redis master : masters) {
            master.program()
                    .await(
                            "the Cluster",
                            Duration.ofMillis(50),
                            () -> master.client().clusterInfo().contains("cluster_state:ok"));
        }
    }

    private static void work(Run run, Service rollcall) throws Exception {
        Population population = new Population(run.options.users);
        int days = run.options.days;
        Http app = rollcall.app("cluster", population.users());
        for (int ago = 1; ago <= days; ago++) {
            population.upload(app, ago);
        }
        Population.openWindows(app);
        Race.agree(population.activeInPast(days), app.count(population.pastRange(days)));
        double millis = run.race.answers(() -> app.count(population.pastRange(days)))[0];
        run.report.figure("A %d-day range, nothing cached".formatted(days), Unit.MILLIS, millis, Target.NONE);
        Wrk events = new Wrk("POST", app, "/events", Wrk.EVENT, new Scatter(population.users()));
        events.rate(run.options.seconds * run.options.rounds);
        events.checkUsers(app.count("/dau"));
    }

    private static void spread(Run run, String what, String unit, List<Redis> masters, ToDoubleFunction<Redis> figure) {
        List<Double> each = masters.stream().map(figure::applyAsDouble).toList();
        DoubleSummaryStatistics all =
                each.stream().mapToDouble(Double::doubleValue).summaryStatistics();
        double furthest = Math.max(all.getMax() - all.getAverage(), all.getAverage() - all.getMin());
        String figures = each.stream()
                .map(one -> String.format(Locale.ROOT, "%.1f", one))
                .collect(joining(", "));
        String work = "%s per master (%s %s): the furthest from even".formatted(what, figures, unit);
        run.report.figure(work, Unit.PERCENT, 100 * furthest / all.getAverage(), EVEN);
    }
}
