package io.rollcall.bench.scenario;

import io.rollcall.bench.data.History;
import io.rollcall.bench.data.PlainDays;
import io.rollcall.bench.data.Population;
import io.rollcall.bench.data.Scatter;
import io.rollcall.bench.data.Writer;
import io.rollcall.bench.report.Target;
import io.rollcall.bench.report.Unit;
import io.rollcall.bench.rig.Background;
import io.rollcall.bench.rig.Http;
import io.rollcall.bench.rig.Options;
import io.rollcall.bench.rig.Race;
import io.rollcall.bench.rig.Service;
import io.rollcall.bench.rig.Wrk;
import java.util.concurrent.Callable;

/** Counts, retention and memory beside the recipe, and what counting does to writes. */
public final class Counts implements Scenario {
    private static final int MONTH = 30;

    @Override
    public boolean sharesHistory() {
        return true;
    }

    @Override
    public void run(Run run) throws Exception {
        History history = run.history();
        memory(run, history);
        history.load(Math.max(MONTH, run.options.days + 1));
        run.report.longest("loading", history.redis.commands());
        coldRange(run, history);
        retention(run, history);
        Scatter users = new Scatter(history.population.users());
        Writer writer = new Writer(history.app, n -> Wrk.EVENT.formatted(users.user(n)));
        try (Background warmUp = new Background(writer::write)) {
            Thread.sleep(run.options.seconds * 2000L);
        }
        liveWindow(run, history, writer);
        writeLatency(run, history, writer);
    }

    private static void memory(Run run, History history) throws Exception {
        int days = run.options.days;
        history.load(days);
        double day = history.redis.bytesWithoutSample() / 1e6 / days;
        Population.openWindows(history.app);
        double raw = history.population.rawBytesADay() / 1e6;
        run.report.ratio("A day in Redis", Unit.MB, day, "Raw bits", raw, Target.atMost(1.02));
        String all = days + " days in Redis, with the windows and all else";
        run.report.ratio(all, Unit.MB, history.redis.bytes() / 1e6, "Raw bits", raw * days, Target.atMost(1.3));
    }

    private static void coldRange(Run run, History history) throws Exception {
        int days = run.options.days;
        double[] millis = run.race.answers(
                () -> history.app.count(history.population.pastRange(days)),
                () -> history.recipe.active(1, days),
                () -> history.recipe.activeInSteps(1, days));
        String work = "A %d-day range, nothing cached".formatted(days);
        run.report.faster(work, millis[0], "BITOP, BITCOUNT", millis[1], run.speed(run.redis8() ? 0.8 : 7));
        run.report.faster(work, millis[0], "The same, 16 keys to a BITOP", millis[2], Target.NONE);
        run.report.longest("ranges", history.redis.commands());
    }

    private static void retention(Run run, History history) throws Exception {
        int days = run.options.days;
        String table = history.population.retention(days);
        Callable<?> ours = () -> PlainDays.retention(history.app.exact(table));
        double[] millis = run.race.answers(ours, () -> history.recipe.retention(days));
        String work = "%d × %d retention, nothing cached".formatted(days, days);
        run.report.faster(work, millis[0], "BITOP AND, BITCOUNT per cell", millis[1], run.speed(10));
        if (run.options.nativeImage()) {
            try (Service jvm = Service.rollcall(Options.JAR, run.options, history.redis.uri())) {
                Http app = jvm.http().below("/v1/apps/history");
                // The first contender is the one that is warmed up.
                millis = run.race.answers(() -> PlainDays.retention(app.exact(table)), ours);
                run.report.faster(work, millis[1], "The JVM", millis[0], Target.atLeast(0.7));
            }
        }
        run.report.longest("retention", history.redis.commands());
    }

    /** The answer moves under writes, so it is held to its bounds then, and to the recipe's before and after. */
    private static void liveWindow(Run run, History history, Writer writer) throws Exception {
        long before = checkedMau(history, writer);
        long written = writer.written();
        double[] millis;
        try (Background writes = new Background(writer::writeAndPause)) {
            millis = run.race.answers(
                    () -> {
                        long added = history.app.count("/mau") - before;
                        return added >= 0 && added <= writer.written() - written ? before : before + added;
                    },
                    () -> history.recipe.active(0, MONTH));
        }
        checkedMau(history, writer);
        Target target = run.speed(run.redis8() ? 10 : 100);
        run.report.faster("Today's rolling MAU, under writes", millis[0], "BITOP, BITCOUNT", millis[1], target);
        run.report.longest("today's MAU", history.redis.commands());
    }

    private static void writeLatency(Run run, History history, Writer writer) throws Exception {
        String range = history.population.pastRange(run.options.days);
        double[] p99 = run.race.medians(() -> writer.p99(run.options.seconds), () -> {
            try (Background counts = new Background(() -> history.app.count(range))) {
                return writer.p99(run.options.seconds);
            }
        });
        checkedMau(history, writer);
        run.report.ratio(
                "A single write's p99, under cold counts", Unit.MILLIS, p99[1], "Idle", p99[0], Target.atMost(3));
        run.report.longest("writes under counts", history.redis.commands());
    }

    /** Gives the recipe the same events, and returns the MAU on which both agree. */
    private static long checkedMau(History history, Writer writer) throws Exception {
        history.recipe.recordToday(new Scatter(history.population.users()).users(0, writer.written()));
        long mau = history.recipe.active(0, MONTH);
        Race.agree(mau, history.app.count("/mau"));
        return mau;
    }
}
