package io.rollcall.bench.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import io.rollcall.bench.data.PlainDays;
import io.rollcall.bench.data.Population;
import io.rollcall.bench.data.StepDays;
import io.rollcall.bench.report.Target;
import io.rollcall.bench.report.Unit;
import io.rollcall.bench.rig.Http;
import io.rollcall.bench.rig.Race;
import io.rollcall.bench.rig.Redis;
import io.rollcall.bench.rig.Service;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;

/** A funnel of four events on direct ids, beside the retention table of the same days, and the download of an audience. */
public final class Funnels implements Scenario {
    private static final Target TWICE = Target.atMost(2);

    @Override
    public void run(Run run) throws Exception {
        Population population = new Population(run.options.users);
        StepDays days = new StepDays(PlainDays.last(run.options.days, population));
        try (Redis redis = new Redis(run.options);
                Service rollcall = Service.rollcall(run.options, redis.uri())) {
            Http app = rollcall.app("funnel", population.users());
            days.upload(app, population);
            redis.commands();
            funnel(run, app, population, days);
            run.report.longest("funnels", redis.commands());
            download(run, app, days);
        }
    }

    private static void funnel(Run run, Http app, Population population, StepDays plain) throws Exception {
        int days = run.options.days;
        List<List<Long>> retained = plain.active().retention();
        LocalDate first = population.date(days - 1);
        Race.Trial[] trials = {
            run.race.timed(() -> Race.agree(retained, PlainDays.retention(app.exact(population.retention(days))))),
            asking(run, app, StepDays.question(first, population.today()), plain.funnel()),
            asking(run, app, StepDays.returnsQuestion(first, population.today()), plain.returns())
        };
        // The first medians are a warm-up.
        run.race.medians(trials);
        double[] millis = run.race.medians(trials);
        String over = " over %d days, nothing cached".formatted(days);
        String table = "%d × %d retention".formatted(days, days);
        run.report.ratio("A funnel of four events" + over, Unit.MILLIS, millis[1], table, millis[0], TWICE);
        run.report.ratio("A funnel of four visits" + over, Unit.MILLIS, millis[2], table, millis[0], TWICE);
    }

    /** Uploaded bitmaps have no order within a day, so the figures are the upper bounds. */
    private static Race.Trial asking(Run run, Http app, String question, List<Long> reached) {
        return run.race.timed(() -> Race.agree(
                reached,
                app.send("POST", "/funnel", question).required("steps").findValues("users").stream()
                        .map(JsonNode::asLong)
                        .toList()));
    }

    private static void download(Run run, Http app, StepDays days) throws Exception {
        app.send("PUT", "/audiences/carts", "{\"active\": {\"event\": \"add_to_cart\", \"lastDays\": 1}}");
        long members = days.usersToday("add_to_cart");
        double millis = run.race
                .answers(() -> {
                    Race.agree(
                            1 + members,
                            app.text("/audiences/carts/members").lines().count());
                    return members;
                })[0];
        String work = String.format(Locale.ROOT, "Downloading an audience of %,d, with a heap of 256 MiB", members);
        run.report.figure(work, Unit.MILLIS, millis, Target.NONE);
    }
}
