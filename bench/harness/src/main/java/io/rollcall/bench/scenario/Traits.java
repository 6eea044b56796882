package io.rollcall.bench.scenario;

import io.rollcall.bench.data.Bodies;
import io.rollcall.bench.data.PlainDays;
import io.rollcall.bench.data.Population;
import io.rollcall.bench.data.Scatter;
import io.rollcall.bench.report.Target;
import io.rollcall.bench.report.Unit;
import io.rollcall.bench.rig.Http;
import io.rollcall.bench.rig.Race;
import io.rollcall.bench.rig.Redis;
import io.rollcall.bench.rig.Service;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Today's MAU by a trait of five values beside that by a flag, the trait's size, and a file of traits beside an import. */
public final class Traits implements Scenario {
    private static final int MONTH = 30;
    private static final List<String> PLANS = List.of("free", "trial", "pro", "team", "firm");
    private static final int ROWS_A_FILE = 20_000_000;
    private static final int RACED_ROWS = 1_000_000;

    @Override
    public void run(Run run) throws Exception {
        try (Redis redis = new Redis(run.options);
                Service rollcall = Service.rollcall(run.options, redis.uri())) {
            Population population = new Population(run.options.users);
            Http app = rollcall.app("traits", population.users());
            questions(run, redis, app, population, load(app, population));
            long[] scattered = new Scatter(population.users()).users(0, RACED_ROWS);
            file(run, rollcall, "integers", row -> scattered[row]);
            file(run, rollcall, "UUIDs", Scatter::uuid);
            run.report.longest("traits", redis.commands());
        }
    }

    /** Gives every user a plan, and those with the first plan a flag. Returns the MAU of each plan. */
    private static Map<String, Long> load(Http app, Population population) throws Exception {
        long[] active = population.words(0);
        for (int ago = 0; ago < MONTH; ago++) {
            long[] day = population.words(ago);
            population.upload(app, ago, "", day);
            PlainDays.unite(active, day);
        }
        long[] counts = new long[PLANS.size()];
        byte[] flagged = new byte[active.length * Long.BYTES];
        for (int user = 0; user < population.users(); user++) {
            counts[user % counts.length] += active[user / Long.SIZE] << user < 0 ? 1 : 0;
            flagged[user / Byte.SIZE] |= (byte) (user % counts.length == 0 ? 0x80 >>> user % Byte.SIZE : 0);
        }
        app.send("POST", "/flags/free/bitmap", "application/octet-stream", flagged);
        for (int from = 0; from < population.users(); from += ROWS_A_FILE) {
            int first = from;
            int rows = (int) Math.min(ROWS_A_FILE, population.users() - from);
            app.send("POST", "/traits", "text/csv", plans(rows, row -> first + row));
        }
        return IntStream.range(0, counts.length).boxed().collect(Collectors.toMap(PLANS::get, plan -> counts[plan]));
    }

    private static void questions(Run run, Redis redis, Http app, Population population, Map<String, Long> truth)
            throws Exception {
        double bits = redis.bytes("*:trait:*") * 8.0 / population.users();
        run.report.figure("Bits a user, for a trait of five values", Unit.COUNT, bits, Target.atMost(4));
        Race.agree(
                truth,
                app.exact("/mau?by=trait:plan")
                        .required("by")
                        .propertyStream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, plan -> plan.getValue().asLong())));
        double[] millis = run.race.answers(
                () -> app.count("/mau?flag=free"),
                () -> app.count("/mau?trait=plan:free"),
                () -> app.exact("/mau?by=trait:plan")
                        .required("by")
                        .required("free")
                        .asLong());
        String base = "Filtered by a flag";
        run.report.ratio("MAU filtered by a trait", Unit.MILLIS, millis[1], base, millis[0], Target.atMost(2));
        run.report.ratio("MAU split by a trait", Unit.MILLIS, millis[2], base, millis[0], Target.atMost(5));
    }

    /** Each file goes into a new app. The first round is a warm-up. */
    private static void file(Run run, Service rollcall, String ids, IntFunction<Object> user) throws Exception {
        byte[] traits = plans(RACED_ROWS, user);
        byte[] events = Bodies.csv(new Population(1).date(1), RACED_ROWS, user);
        var names = IntStream.iterate(0, n -> n + 1).mapToObj(n -> ids + n).iterator();
        Race.Trial[] trials = {
            () -> timed(rollcall.app(names.next(), run.options.users), "/traits", traits),
            () -> timed(rollcall.app(names.next(), run.options.users), "/imports", events)
        };
        for (Race.Trial warmUp : trials) {
            warmUp.run();
        }
        double[] millis = run.race.medians(trials);
        run.report.ratio(
                "A file of 1M users' traits, " + ids,
                Unit.MILLIS,
                millis[0],
                "An import of as many rows",
                millis[1],
                Target.atMost(2));
    }

    private static double timed(Http app, String path, byte[] file) throws Exception {
        return Race.millis(() -> Race.agree(
                RACED_ROWS,
                app.send("POST", path, "text/csv", file).required("accepted").asInt()));
    }

    private static byte[] plans(int rows, IntFunction<Object> user) {
        return Bodies.lines(
                -1,
                rows,
                row -> row < 0 ? "user,plan\n" : user.apply(row) + "," + PLANS.get(row % PLANS.size()) + "\n");
    }
}
