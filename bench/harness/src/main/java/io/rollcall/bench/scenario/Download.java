package io.rollcall.bench.scenario;

import io.rollcall.bench.data.Bodies;
import io.rollcall.bench.data.Population;
import io.rollcall.bench.data.Scatter;
import io.rollcall.bench.data.ShopTable;
import io.rollcall.bench.report.Target;
import io.rollcall.bench.report.Unit;
import io.rollcall.bench.rig.Http;
import io.rollcall.bench.rig.Redis;
import io.rollcall.bench.rig.Scratch;
import io.rollcall.bench.rig.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** An audience of a million UUIDs, until the client holds their set, beside DuckDB on a table with one row for each. */
public final class Download implements Scenario {
    private static final int USERS = 1_000_000;

    @Override
    public void run(Run run) throws Exception {
        try (Redis redis = new Redis(run.options);
                Service rollcall = Service.rollcall(run.options, redis.uri());
                ShopTable table = new ShopTable()) {
            Http app = rollcall.app("download", 0);
            Path csv = Scratch.directory().resolve("users.csv");
            Files.write(csv, Bodies.csv(new Population(USERS).date(1), USERS, Scatter::uuid));
            table.load(csv);
            Bodies.importCsv(app, "", csv);
            redis.commands();
            race(run, "Downloading an audience of 1M UUIDs", app, table, Target.atMost(3));
            run.report.longest("the download", redis.commands());
        }
    }

    /** Reports the time to list everyone who was ever active. */
    static void race(Run run, String work, Http app, ShopTable table, Target target) throws Exception {
        app.send("PUT", "/audiences/all", "{\"active\": {}}");
        double[] millis = run.race.answers(
                () -> app.text("/audiences/all/members").lines().skip(1).collect(Collectors.toSet()),
                () -> table.figures("SELECT DISTINCT id, 1 FROM events").keySet());
        run.report.ratio(work, Unit.MILLIS, millis[0], "DuckDB", millis[1], target);
    }
}
