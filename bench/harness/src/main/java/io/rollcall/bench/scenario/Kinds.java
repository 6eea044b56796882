package io.rollcall.bench.scenario;

import io.rollcall.bench.data.Bodies;
import io.rollcall.bench.data.DayKind;
import io.rollcall.bench.data.PlainDays;
import io.rollcall.bench.data.Population;
import io.rollcall.bench.data.Scatter;
import io.rollcall.bench.data.Writer;
import io.rollcall.bench.report.Target;
import io.rollcall.bench.report.Unit;
import io.rollcall.bench.rig.Background;
import io.rollcall.bench.rig.Http;
import io.rollcall.bench.rig.Options.Figure;
import io.rollcall.bench.rig.Race;
import io.rollcall.bench.rig.Redis;
import io.rollcall.bench.rig.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The main figures for direct ids on unnamed, named and tagged days, beside the first release's. */
public final class Kinds implements Scenario {
    private static final String FIRST_RELEASE = "af50d6b";
    private static final int MONTH = 30;
    private static final Target AS_FAST = Target.atMost(1.1);
    private static final Target AS_SMALL = Target.atMost(1.05);

    private interface Measure {
        Race.Trial of(Build build) throws Exception;
    }

    @Override
    public void run(Run run) throws Exception {
        for (DayKind kind : run.options.kinds) {
            run.attempt(name(kind), () -> measure(run, kind));
        }
    }

    private static void measure(Run run, DayKind kind) throws Exception {
        try (Build ours = new Build(run, run.options.service, kind);
                Build other = new Build(run, run.options.otherBuild(FIRST_RELEASE), kind)) {
            new Comparison(run, kind, new Population(run.options.users), ours, other).report();
        }
    }

    private static String name(DayKind kind) {
        return kind.name().toLowerCase(Locale.ROOT) + " days";
    }

    private record Comparison(Run run, DayKind kind, Population population, Build ours, Build other) {
        void report() throws Exception {
            int days = run.options.days;
            for (int ago = days; ago >= 0; ago--) {
                kind.load(population, ago, List.of(ours.app, other.app));
            }
            row("A day in Redis", Unit.MB, AS_SMALL, ours.megabytes() / (days + 1), other.megabytes() / (days + 1));
            PlainDays truth = kind.asked(PlainDays.last(days + 1, population));
            String mau = "/mau?window=rolling" + kind.filter();
            for (Figure figure : run.options.figures) {
                switch (figure) {
                    case RANGE -> range(days, truth.active(1, days));
                    case RETENTION -> retention(days, truth.retention().subList(1, days + 1));
                    case MAU ->
                        race("Today's rolling MAU, under writes", build -> () -> {
                            try (Background writes = new Background(build.writer::writeAndPause)) {
                                return run.race
                                        .timed(() -> build.app.count(mau))
                                        .run();
                            }
                        });
                    case BATCHES ->
                        race(
                                String.format(Locale.ROOT, "%,d events in JSON Lines batches", run.options.events),
                                build -> build::batches);
                }
            }
            for (Build build : List.of(ours, other)) {
                Race.agree(build.trueMau(population, days), build.app.count(mau));
            }
            run.report.longest(name(kind), ours.redis.commands());
        }

        private void range(int days, long active) throws Exception {
            String range = population.pastRange(days) + kind.filter();
            race(
                    "A %d-day range, nothing cached".formatted(days),
                    build -> run.race.timed(() -> Race.agree(active, build.app.count(range))));
        }

        private void retention(int days, List<List<Long>> cohorts) throws Exception {
            String table = population.retention(days) + kind.filter();
            race(
                    "%d × %d retention, nothing cached".formatted(days, days),
                    build -> run.race.timed(() -> Race.agree(cohorts, PlainDays.retention(build.app.exact(table)))));
        }

        /** As many rounds to warm up as to measure. */
        private void race(String work, Measure measure) throws Exception {
            Race.Trial[] trials = {measure.of(ours), measure.of(other)};
            run.race.medians(trials);
            double[] millis = run.race.medians(trials);
            row(work, Unit.MILLIS, AS_FAST, millis[0], millis[1]);
        }

        private void row(String work, Unit unit, Target target, double figure, double its) {
            String baseline = run.options.beside == null ? "The first release" : "The other build";
            run.report.ratio(work + ", " + name(kind), unit, figure, baseline, its, target);
        }
    }

    /** One build, on a Redis of its own. Batches go on through the users where the single events stopped. */
    private static final class Build implements AutoCloseable {
        private final Redis redis;
        private final Service service;
        private final Http app;
        private final DayKind kind;
        private final Scatter users;
        private final Writer writer;
        private final int round;
        private int batched;

        Build(Run run, Path packaged, DayKind kind) throws Exception {
            this.kind = kind;
            redis = new Redis(run.options);
            service = Service.rollcall(packaged, run.options, redis.uri());
            app = service.app("kinds", run.options.users);
            users = new Scatter(run.options.users);
            writer = new Writer(app, n -> kind.event(users.user(n)));
            round = run.options.events;
        }

        double megabytes() throws Exception {
            redis.settledBytes();
            return redis.bytesWithoutSample() / 1e6;
        }

        double batches() throws Exception {
            long[] next = users.users((long) writer.written() + batched, round);
            batched += round;
            List<byte[]> batches = Bodies.batches(round, i -> kind.event(next[i]) + "\n");
            return Race.millis(() -> {
                Bodies.post(app, batches);
                service.awaitReplay();
            });
        }

        long trueMau(Population population, int days) {
            PlainDays truth = PlainDays.last(Math.min(days + 1, MONTH), population);
            truth.recordToday(users.users(0, writer.written() + batched));
            return kind.asked(truth).active(0, MONTH);
        }

        @Override
        public void close() throws IOException {
            service.close();
            redis.close();
        }
    }
}
