package io.rollcall.bench.rig;

import io.rollcall.bench.data.DayKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What to measure, and at what size. */
public final class Options {
    public static final Path ROOT = Path.of(System.getProperty("rollcall.root", "."));
    public static final Path JAR = ROOT.resolve("target/quarkus-app/quarkus-run.jar");

    /** A figure of the scenario kinds. */
    public enum Figure {
        RANGE,
        RETENTION,
        MAU,
        BATCHES
    }

    @Option(names = "--service", description = "Rollcall's jar or native executable. Default: this checkout's jar")
    public Path service = JAR;

    @Option(names = "--beside", description = "The other build in kinds. Default: the first release, built from git")
    public @Nullable Path beside;

    @Option(names = "--flag", description = "An option for the service's JVM or executable, such as -Dname=value")
    public List<String> flags = new ArrayList<>();

    @Option(names = "--redis-server", description = "Default: ${DEFAULT-VALUE}")
    public String redisServer = "redis-server";

    @Option(names = "--users", description = "Direct ids. Default: ${DEFAULT-VALUE}")
    public long users = 100_000_000;

    @Option(names = "--days", description = "Days in a range and in the retention table. Default: ${DEFAULT-VALUE}")
    public int days = 30;

    @Option(names = "--seconds", description = "Length of one round of a rate. Default: ${DEFAULT-VALUE}")
    public int seconds = 2;

    @Option(names = "--rounds", description = "Rounds behind each median. Default: ${DEFAULT-VALUE}")
    public int rounds = 3;

    @Option(names = "--warm-ups", description = "The most rounds that a JVM gets under wrk. Default: ${DEFAULT-VALUE}")
    public int mostWarmUps = 45;

    @Option(names = "--events", description = "Events in one round of batches. Default: ${DEFAULT-VALUE}")
    public int events = 2_000_000;

    @Option(names = "--shop-users", split = ",", description = "The sizes of the shop's log. Default: ${DEFAULT-VALUE}")
    public List<Integer> shopUsers = List.of(20_000, 200_000);

    @Option(names = "--shop-days", description = "Its days. Default: ${DEFAULT-VALUE}")
    public int shopDays = 365;

    @Option(names = "--journey-files", split = ",", description = "Logs for journeys, instead of generated ones")
    public List<Path> journeyFiles = List.of();

    @Option(names = "--links", description = "Late links in people. Default: ${DEFAULT-VALUE}")
    public int links = 100_000;

    @Option(names = "--idle-apps", description = "Default: ${DEFAULT-VALUE}")
    public int idleApps = 100;

    @Option(names = "--idle-seconds", description = "How long they are watched. Default: ${DEFAULT-VALUE}")
    public int idleSeconds = 60;

    @Option(names = "--names", description = "Tag values and event names in extremes. Default: ${DEFAULT-VALUE}")
    public int names = 2000;

    @Option(names = "--spread-ids", description = "Ids over 2^34 in extremes. Default: ${DEFAULT-VALUE}")
    public int spreadIds = 50_000;

    @Option(names = "--first-segment", description = "The UUIDs that million grows past. Default: ${DEFAULT-VALUE}")
    public int firstSegment = 1_048_064;

    @Option(names = "--live-users", description = "Users in one round of traffic. Default: ${DEFAULT-VALUE}")
    public int liveUsers = 100_000;

    @Option(names = "--connections", description = "For 100 events to a request. Default: ${DEFAULT-VALUE}")
    public int connections = 16;

    @Option(names = "--history-days", description = "Days in the scenario history. Default: ${DEFAULT-VALUE}")
    public int historyDays = 730;

    @Option(names = "--kinds", split = ",", description = "Days in the scenario kinds. Default: ${DEFAULT-VALUE}")
    public List<DayKind> kinds = List.of(DayKind.values());

    @Option(names = "--figures", split = ",", description = "What kinds measures. Default: ${DEFAULT-VALUE}")
    public List<Figure> figures = List.of(Figure.values());

    @Option(names = "--peer-users", description = "Users in the scenario peers. Default: ${DEFAULT-VALUE}")
    public long peerUsers = 10_000_000;

    @Option(names = "--sign-in-users", description = "Users in the scenario leaders. Default: ${DEFAULT-VALUE}")
    public int signInUsers = 1_000_000;

    @Option(names = "--uuids", description = "UUIDs in the scenario scale. Default: ${DEFAULT-VALUE}")
    public int uuids = 5_000_000;

    @Option(names = "--soak-seconds", description = "Default: ${DEFAULT-VALUE}")
    public int soakSeconds = 600;

    /** The build that Rollcall is measured beside: a release's commit, unless another was asked for. */
    public Path otherBuild(String release) throws IOException, InterruptedException {
        if (beside != null) {
            return beside;
        }
        var build = new ProcessBuilder(ROOT.resolve("scripts/build-release").toString(), release);
        return Path.of(Program.output(build).strip().lines().reduce("", (earlier, last) -> last));
    }

    public boolean nativeImage() {
        return !Service.isJar(service);
    }
}
