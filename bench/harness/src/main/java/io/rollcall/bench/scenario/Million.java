package io.rollcall.bench.scenario;

import io.rollcall.bench.data.Bodies;
import io.rollcall.bench.data.Scatter;
import io.rollcall.bench.data.ShopLog;
import io.rollcall.bench.report.Target;
import io.rollcall.bench.report.Unit;
import io.rollcall.bench.rig.Http;
import io.rollcall.bench.rig.Race;
import io.rollcall.bench.rig.Redis;
import io.rollcall.bench.rig.Service;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;

/**
 * One app grows past the UUIDs that its first segment holds. Months of the same shape, each with new users, are measured
 * below that point, across it and above it.
 */
public final class Million implements Scenario {
    private static final int MONTH = 30;
    private static final Target NO_CLIFF = Target.atMost(1.5);

    private record Month(double importMicros, double liveMicros, double bytes, double questionMillis) {}

    @Override
    public void run(Run run) throws Exception {
        try (Redis redis = new Redis(run.options);
                Service rollcall = Service.rollcall(run.options, redis.uri())) {
            Growing app = new Growing(run, redis, rollcall.app("million", 0), run.options.firstSegment / 20);
            // A warm-up and one month come before the one in the middle of whose import the segment fills.
            int earlier = run.options.firstSegment - 2 * (app.imported() + app.live()) - app.imported() / 2;
            Bodies.importCsv(app.http(), Bodies.csv(Growing.end(0), earlier, Scatter::uuid));
            app.month(1);
            Month below = app.month(2);
            compare(run, "across the first segment's end", app.month(3), below);
            compare(run, "above it", app.month(4), below);
            Race.agree(
                    earlier + 4 * (app.imported() + app.live()),
                    app.http().get("").required("users").asInt());
            run.report.longest("growing", redis.commands());
        }
    }

    private static void compare(Run run, String where, Month month, Month below) {
        String base = "Below it";
        run.report.ratio(
                "Import, per user, " + where, Unit.MICROS, month.importMicros(), base, below.importMicros(), NO_CLIFF);
        run.report.ratio(
                "Live events, per user, " + where, Unit.MICROS, month.liveMicros(), base, below.liveMicros(), NO_CLIFF);
        run.report.ratio("Redis, per user, " + where, Unit.BYTES, month.bytes(), base, below.bytes(), NO_CLIFF);
        run.report.ratio(
                "MAU by country, " + where,
                Unit.MILLIS,
                month.questionMillis(),
                base,
                below.questionMillis(),
                Target.atMost(2));
    }

    /** Each month imports some users, and sends a quarter as many live. */
    private record Growing(Run run, Redis redis, Http http, int imported) {
        static LocalDate end(int month) {
            return LocalDate.now(ZoneOffset.UTC).minusDays((5L - month) * MONTH);
        }

        int live() {
            return imported / 4;
        }

        Month month(int number) throws Exception {
            Path csv = new ShopLog(imported, MONTH, end(number), 2L * number).csv();
            List<byte[]> arrays = new ShopLog(live(), 1, end(number), 2L * number + 1).arrays(100);
            long before = redis.bytesWithoutSample();
            double importMillis = Race.millis(() -> Bodies.importCsv(http, ShopLog.TAGS, csv));
            double liveMillis = Race.millis(() -> Bodies.postArrays(http, arrays, run.options.connections));
            redis.settledBytes();
            double bytes = redis.bytesWithoutSample() - before;
            String mau = "/mau?by=country&date=" + end(number);
            int users = imported + live();
            Race.agree((long) users, http.count(mau));
            double questionMillis = run.race.answers(() -> http.count(mau))[0];
            return new Month(importMillis * 1e3 / imported, liveMillis * 1e3 / live(), bytes / users, questionMillis);
        }
    }
}
