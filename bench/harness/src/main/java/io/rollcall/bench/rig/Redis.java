package io.rollcall.bench.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.resps.ScanResult;
import redis.clients.jedis.util.SafeEncoder;

/** A Redis server with stock settings and no persistence. */
public final class Redis implements AutoCloseable {
    /** The keys of the fleet's sample, whose size is bounded whatever the number of users. */
    public static final String SAMPLE = "*}:sample-*";

    private static final int READING_MILLIS = 500;
    private static final int SETTLED_READINGS = 6;
    private static final int MAX_READINGS = 240;
    private static final String CLIENT = "bench";
    private static final int LOGGED_MICROS = 500;
    private static final int LOG_LENGTH = 1_000_000;
    private static final int TIMEOUT_MILLIS = 600_000;

    /** The longest of some commands, and how many of them were over a limit. */
    public record Commands(long count, long overLimit, double longestMillis, String longest) {
        public static final int LIMIT_MILLIS = 5;
    }

    private record Slow(double millis, String command) {}

    private final Options options;
    private final int port = Program.freePort();
    private final Program program;
    private final Jedis client;
    private final List<Slow> slow = new ArrayList<>();
    private final long emptyBytes;
    private long commandsBefore;

    public Redis(Options options, String... settings) throws Exception {
        this.options = options;
        List<String> command = new ArrayList<>(List.of(server(), "--bind", Program.HOST, "--port", "" + port));
        command.addAll(List.of("--save", "", "--slowlog-log-slower-than", "" + LOGGED_MICROS));
        command.addAll(List.of("--slowlog-max-len", "" + LOG_LENGTH));
        command.addAll(List.of(settings));
        program = new Program(command);
        program.await("Redis", Duration.ofMillis(10), () -> program.log().contains("Ready to accept"));
        client = new Jedis(Program.HOST, port, TIMEOUT_MILLIS);
        client.clientSetname(CLIENT);
        emptyBytes = allocated();
    }

    private String server() {
        String given = options.redisServer;
        return given.contains("/") ? Path.of(given).toAbsolutePath().toString() : given;
    }

    /** A tool such as {@code redis-cli}, aimed at this server: the one beside the server, or else the one on PATH. */
    public ProcessBuilder tool(String name, String... arguments) {
        Path beside = Path.of(server()).resolveSibling(name);
        List<String> command = new ArrayList<>();
        command.add(beside.isAbsolute() && Files.exists(beside) ? beside.toString() : name);
        command.addAll(List.of("-h", Program.HOST, "-p", "" + port));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    /** One connection, for one thread at a time. */
    public Jedis client() {
        return client;
    }

    public int port() {
        return port;
    }

    public String uri() {
        return "redis://" + Program.HOST + ":" + port;
    }

    public Program program() {
        return program;
    }

    public String info(String section, String field) {
        return client.info(section)
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst()
                .orElseThrow();
    }

    /** All that the server has allocated since it started, but for its clients' buffers. */
    public long bytes() {
        // The slow log keeps arguments, which are not data.
        takeSlowLog();
        return allocated() - emptyBytes;
    }

    private long allocated() {
        return Long.parseLong(info("memory", "used_memory")) - Long.parseLong(info("memory", "mem_clients_normal"));
    }

    /** The same, once the service has done what it puts off: when it has changed by under 0.5% for a while. */
    public long settledBytes() throws InterruptedException {
        long settled = bytes();
        for (int readings = 0, same = 0; same < SETTLED_READINGS; readings++) {
            if (readings == MAX_READINGS) {
                throw new IllegalStateException("Redis's memory does not settle");
            }
            Thread.sleep(READING_MILLIS);
            long now = bytes();
            if (Math.abs(now - settled) < allocated() / 200) {
                same++;
            } else {
                settled = now;
                same = 0;
            }
        }
        return bytes();
    }

    /** The sum of {@code MEMORY USAGE} over the keys that match a pattern, of which there must be some. */
    public long bytes(String pattern) throws IOException {
        long bytes = usage(pattern);
        if (bytes == 0) {
            throw new IOException("No key matches " + pattern);
        }
        return bytes;
    }

    /** The same over all keys but the sample's. */
    public long bytesWithoutSample() {
        return usage("*") - usage(SAMPLE);
    }

    private long usage(String pattern) {
        long bytes = 0;
        String cursor = ScanParams.SCAN_POINTER_START;
        do {
            ScanResult<byte[]> page = client.scan(
                    SafeEncoder.encode(cursor), new ScanParams().match(pattern).count(1000));
            for (byte[] key : page.getResult()) {
                // A key may have expired since the scan.
                bytes += Objects.requireNonNullElse(client.memoryUsage(key, 0), 0L);
            }
            cursor = page.getCursor();
        } while (!cursor.equals(ScanParams.SCAN_POINTER_START));
        return bytes;
    }

    /** Sends a file of commands through {@code redis-cli --pipe}. */
    public void pipe(Path commands) throws IOException, InterruptedException {
        Program.output(tool("redis-cli", "--pipe").redirectInput(commands.toFile()));
    }

    /** The commands that the server runs during some work, with those inside scripts and the service's own routine. */
    public long commandsOf(Race.Work work) throws Exception {
        long before = processed();
        work.run();
        return processed() - before;
    }

    private long processed() {
        return Long.parseLong(info("stats", "total_commands_processed"));
    }

    public double cpuSeconds() {
        return Double.parseDouble(info("cpu", "used_cpu_user")) + Double.parseDouble(info("cpu", "used_cpu_sys"));
    }

    /** What other clients have run since the last call. A script counts, and so does each command in it. */
    public Commands commands() {
        takeSlowLog();
        long total = processed();
        long count = total - commandsBefore;
        commandsBefore = total;
        long over = slow.stream()
                .filter(entry -> entry.millis() > Commands.LIMIT_MILLIS)
                .count();
        Commands commands = slow.stream()
                .max(Comparator.comparingDouble(Slow::millis))
                .map(entry -> new Commands(count, over, entry.millis(), entry.command()))
                .orElse(new Commands(count, 0, LOGGED_MICROS / 1e3, "none was that long"));
        slow.clear();
        return commands;
    }

    // Jedis's own parser fails on the empty client address that Redis 8 gives a command inside a script.
    private void takeSlowLog() {
        for (Object logged : (List<?>) client.sendCommand(Protocol.Command.SLOWLOG, "GET", "" + LOG_LENGTH)) {
            List<?> entry = (List<?>) SafeEncoder.encodeObject(logged);
            if (!CLIENT.equals(entry.get(5))) {
                String command = entry.get(3).toString().replaceAll("[^ -~]+", "?");
                slow.add(new Slow((Long) entry.get(2) / 1e3, "%.160s".formatted(command)));
            }
        }
        client.slowlogReset();
    }

    @Override
    public void close() {
        client.close();
        program.close();
    }
}
