package io.rollcall.bench.scenario;

import io.rollcall.bench.data.Bodies;
import io.rollcall.bench.report.Target;
import io.rollcall.bench.rig.Http;
import io.rollcall.bench.rig.Race;
import io.rollcall.bench.rig.Redis;
import io.rollcall.bench.rig.Service;
import java.nio.file.Path;
import java.util.List;

/** Batches of new UUIDs beside the second release, in a new app and in one whose home dictionary is full. */
public final class NewUuids implements Scenario {
    private static final String SECOND_RELEASE = "d76c0ef";

    @Override
    public void run(Run run) throws Exception {
        String home = "-Drollcall.ids.home=" + run.options.firstSegment;
        Path other = run.options.otherBuild(SECOND_RELEASE);
        try (Redis redis = new Redis(run.options);
                Service rollcall = Service.rollcall(run.options, redis.uri(), home);
                Redis itsRedis = new Redis(run.options);
                Service released = Service.rollcall(other, run.options, itsRedis.uri(), home)) {
            Growing ours = new Growing(rollcall.app("uuids", 0));
            Growing theirs = new Growing(released.app("uuids", 0));
            int round = run.options.firstSegment / (2 * run.options.rounds);
            for (String when : List.of("a new app", "past the first segment")) {
                ours.grow(round * run.options.rounds);
                theirs.grow(round * run.options.rounds);
                double[] rates = run.race.medians(() -> ours.grow(round), () -> theirs.grow(round));
                String baseline = run.options.beside == null ? "The second release" : "The other build";
                run.report.rates("Batches of new UUIDs, " + when, rates[0], baseline, rates[1], Target.atLeast(2));
            }
        }
    }

    /** An app that is only sent new users. */
    static final class Growing {
        private final Http app;
        private long users;

        Growing(Http app) {
            this.app = app;
        }

        /** Returns the users a second. */
        double grow(int more) throws Exception {
            List<byte[]> batches = Bodies.uuidBatches(users, more);
            users += more;
            double rate = Race.rate(more, () -> Bodies.post(app, batches));
            Race.agree(users, app.count("/dau"));
            return rate;
        }
    }
}
