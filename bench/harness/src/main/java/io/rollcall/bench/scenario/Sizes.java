package io.rollcall.bench.scenario;

import static java.util.stream.Collectors.joining;

import io.rollcall.bench.data.Bodies;
import io.rollcall.bench.data.Population;
import io.rollcall.bench.data.Scatter;
import io.rollcall.bench.report.Target;
import io.rollcall.bench.report.Unit;
import io.rollcall.bench.rig.Http;
import io.rollcall.bench.rig.Race;
import io.rollcall.bench.rig.Redis;
import io.rollcall.bench.rig.Service;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.stream.IntStream;

/** What small apps, the dictionary and sign-ins cost in Redis. Each part writes to days of its own. */
public final class Sizes implements Scenario {
    private static final int SIGNERS = 1_000_000;
    private static final int SIGNERS_A_REQUEST = 50_000;

    @Override
    public void run(Run run) throws Exception {
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        try (Redis redis = new Redis(run.options);
                Service rollcall = Service.rollcall(run.options, redis.uri())) {
            Http scattered = rollcall.app("scattered", 0);
            Bodies.post(scattered, Bodies.integerBatches(new Scatter(1L << 27).users(0, 1000)));
            Race.agree(1000L, scattered.count("/dau"));
            double bytes = redis.bytes(Population.keysOf(today));
            run.report.figure("A day of 1,000 scattered ids", Unit.KB, bytes / 1e3, Target.atMost(64));

            Http uuids = rollcall.app("uuids", 0);
            importUuids(uuids, today.minusDays(1), 200_000);
            bytes = redis.bytes(Population.keysOf(today.minusDays(1)));
            run.report.figure("A day of 200,000 UUID users", Unit.KB, bytes / 1e3, Target.atMost(100));

            importUuids(uuids, today.minusDays(2), 2_000_000);
            bytes = redis.bytes("*:ids:*") - redis.bytes("*:kept:ids:*");
            run.report.figure("The dictionary, per UUID at 2M", Unit.BYTES, bytes / 2_000_000, Target.atMost(40));

            long before = redis.bytes();
            long sampleBefore = redis.bytes(Redis.SAMPLE);
            signInForAYear(rollcall.app("sign-ins", 0), today.minusYears(2).withDayOfYear(1));
            bytes = redis.bytes() - before;
            long sample = redis.bytes(Redis.SAMPLE);
            double own = (bytes - sample + sampleBefore) / SIGNERS;
            run.report.figure("A year of daily sign-ins, per user at 1M", Unit.BYTES, own, Target.atMost(170));
            run.report.figure("The same with the growth of the sample", Unit.BYTES, bytes / SIGNERS, Target.NONE);
            run.report.figure("The sample, for all apps", Unit.MB, sample / 1e6, Target.NONE);
            run.report.longest("sizes", redis.commands());
        }
    }

    private static void importUuids(Http app, LocalDate day, int users) throws IOException {
        Bodies.importCsv(app, Bodies.csv(day, users, Scatter::uuid));
        Race.agree((long) users, app.count("/dau?date=" + day));
    }

    /**
     * Takes the space of 365 million sign-ins without sending them. A user's year has a fixed size, so one day makes it
     * whole; the days' bitmaps are uploaded with every user in them.
     */
    private static void signInForAYear(Http app, LocalDate first) throws IOException {
        for (int from = 0; from < SIGNERS; from += SIGNERS_A_REQUEST) {
            String entries = IntStream.range(from, from + SIGNERS_A_REQUEST)
                    .mapToObj(user -> "{\"user\":\"" + user + "\",\"days\":[\"" + first + "\"]}")
                    .collect(joining(",", "[", "]"));
            app.send("POST", "/sign-in-imports", entries);
        }
        Race.agree((long) SIGNERS, app.count("/dau?event=sign-in&date=" + first));
        byte[] everyone = new byte[SIGNERS / Byte.SIZE];
        Arrays.fill(everyone, (byte) -1);
        LocalDate last = first.plusYears(1).minusDays(1);
        for (LocalDate day = first.plusDays(1); !day.isAfter(last); day = day.plusDays(1)) {
            app.send("POST", "/bitmaps/" + day + "?event=sign-in", "application/octet-stream", everyone);
        }
        Race.agree((long) SIGNERS, app.count("/active?event=sign-in&minDays=all&from=" + first + "&to=" + last));
    }
}
