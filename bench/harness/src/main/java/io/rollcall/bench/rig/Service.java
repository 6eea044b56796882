package io.rollcall.bench.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Rollcall, or the plain service that it is compared with, as a process with a heap of 256 MiB. */
public final class Service implements AutoCloseable {
    private static final Path PLAIN = Options.ROOT.resolve("bench/plain/target/quarkus-app/quarkus-run.jar");
    private static final Path PLAIN_NATIVE = Options.ROOT.resolve("bench/plain/target/plain-1.0.0-runner");
    private static final long DEFAULT_DIRECT_IDS = 1L << 27;

    private final Program program;
    private final Http http;

    private Service(Path packaged, List<String> flags, String readiness) throws Exception {
        int port = Program.freePort();
        String file = packaged.toAbsolutePath().toString();
        List<String> command = new ArrayList<>();
        command.add(isJar(packaged) ? Program.jdkTool("java") : file);
        command.addAll(List.of("-Xmx256m", "-Dquarkus.http.port=" + port));
        // As ./run and the image start it.
        command.addAll(isJar(packaged) ? List.of("-XX:+UseParallelGC", "-XX:InlineSmallCode=500") : List.of());
        command.addAll(flags);
        command.addAll(isJar(packaged) ? List.of("-jar", file) : List.of());
        http = new Http("http://" + Program.HOST + ":" + port);
        program = new Program(command);
        program.await(file, Duration.ofMillis(2), () -> !http.text(readiness).isEmpty());
    }

    /** Starts Rollcall and waits until it counts exactly. It remembers no counts, so a repeat is as cold as the first. */
    public static Service rollcall(Options options, String redis, String... flags) throws Exception {
        return rollcall(options.service, options, redis, flags);
    }

    /** The same for any build. */
    public static Service rollcall(Path packaged, Options options, String redis, String... flags) throws Exception {
        Service service = ready(
                packaged,
                redis,
                Stream.of(List.of("-Drollcall.queries.remembered=0"), List.of(flags), options.flags)
                        .flatMap(List::stream)
                        .toList());
        service.awaitExact();
        return service;
    }

    /** Starts a build of Rollcall, and waits for its readiness probe alone. */
    public static Service ready(Path packaged, String redis, List<String> flags) throws Exception {
        List<String> all = new ArrayList<>(List.of("-Dquarkus.redis.hosts=" + redis, "-Drollcall.data-dir=data"));
        all.addAll(flags);
        return new Service(packaged, all, "/q/health/ready");
    }

    /** Beside a native executable, the plain service is one too. */
    public static Service plain(Options options, Redis redis) throws Exception {
        Path packaged = options.nativeImage() ? PLAIN_NATIVE : PLAIN;
        if (!Files.exists(packaged)) {
            throw new IOException("Build %s first: ./mvnw -f bench/plain/pom.xml package -Dnative".formatted(packaged));
        }
        return new Service(packaged, List.of("-Dquarkus.redis.hosts=" + redis.uri()), "/nothing");
    }

    static boolean isJar(Path packaged) {
        return packaged.toString().endsWith(".jar");
    }

    public Http http() {
        return http;
    }

    public Program program() {
        return program;
    }

    /** Creates an app in which every id below {@code users} is direct. */
    public Http app(String name, long users) throws IOException {
        Http app = http.below("/v1/apps/" + name);
        app.send(
                "PUT",
                "",
                "{\"directIds\": {\"from\": 0, \"to\": %d}}".formatted(Math.max(users, DEFAULT_DIRECT_IDS) - 1));
        return app;
    }

    /** Waits until Redis has every acknowledged event. */
    public void awaitExact() throws Exception {
        program.await("exact counts", Duration.ofMillis(20), () -> metric("rollcall_exact") == 1);
    }

    /** Waits until no event is left to the journal alone. */
    public void awaitReplay() throws Exception {
        program.await("the replay", Duration.ofMillis(20), () -> metric("rollcall_degraded") == 0);
    }

    public double archivedBytes() throws IOException {
        return metric("rollcall_archive_written_bytes_total");
    }

    /** Waits until it has archived crowded days of so many bytes of raw bits, which take no less in the archive. */
    public void awaitArchived(double rawBytes) throws Exception {
        for (double done = 0; done < rawBytes * 0.99; done = archivedBytes()) {
            double before = done;
            program.await("archiving", Duration.ofMillis(200), () -> archivedBytes() > before);
        }
    }

    /** The sum of the Prometheus series whose lines begin so, of which there must be one. */
    public double metric(String prefix) throws IOException {
        return http.text("/q/metrics")
                .lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .reduce(Double::sum)
                .orElseThrow(() -> new IOException("There is no metric " + prefix));
    }

    /** Runs a diagnostic command in the service's JVM. */
    public String jcmd(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(Program.jdkTool("jcmd"), "" + program.pid()));
        command.addAll(List.of(arguments));
        return Program.output(new ProcessBuilder(command));
    }

    /** The bytes of all objects that survive a full collection. On the JVM alone. */
    public long liveHeap() throws IOException, InterruptedException {
        String histogram = jcmd("GC.class_histogram").strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }

    /** Shows what it has warned of, since its log goes with it. */
    @Override
    public void close() throws IOException {
        program.log()
                .lines()
                .filter(line -> line.matches(".*( WARN | ERROR |Exception|OutOfMemory).*"))
                .limit(20)
                .forEach(line -> System.err.println("  service: " + line));
        program.close();
    }
}
