package io.rollcall.platform.redis.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.quarkus.runtime.configuration.ConfigurationException;
import io.rollcall.platform.app.Upkeep;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** A redis-server or valkey-server process that has one directory to itself, and is started again if it dies. */
final class Server implements Closeable {
    private static final Logger LOG = Logger.getLogger(Server.class);
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    // As a daemon it is spared the terminal's Ctrl-C, which would stop it while the service is still draining.
    private static final String CONFIGURATION = """
            %s
            daemonize yes
            pidfile redis.pid
            logfile redis.log
            appendonly yes
            save ""
            """;

    // The shell's input ends when the service does, even by SIGKILL; it then stops a server that is still there.
    private static final String SUPERVISOR = """
            trap '' INT HUP TERM
            "$0" redis.conf || exit
            read -r _
            [ -f redis.pid ] && pid=$(cat redis.pid) && ps -o args= -p "$pid" | grep -q ":$1" && kill "$pid"
            """;

    private final FileChannel lock;
    private final Endpoint endpoint;
    private final ProcessBuilder command;
    private final Upkeep watchdog = new Upkeep("embedded-redis", 1);
    private Process supervisor;
    private boolean failing;

    private Server(FileChannel lock, Endpoint endpoint, ProcessBuilder command) throws IOException {
        this.lock = lock;
        this.endpoint = endpoint;
        this.command = command;
        supervisor = command.start();
    }

    /** Returns once the server has loaded its data. */
    static Server start(Path directory) throws IOException {
        var program = program();
        Files.createDirectories(directory);
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        var lock = lock(directory);

        var configuration = directory.resolve("redis.conf");
        if (Files.exists(configuration)) {
            Endpoint.in(Files.readString(configuration)).ifPresent(leftover -> leftover.ask("SHUTDOWN"));
        }
        var endpoint = Endpoint.unused();
        Files.writeString(configuration, CONFIGURATION.formatted(endpoint.settings()));

        var log = directory.resolve("redis.log");
        Files.deleteIfExists(log);
        var command = new ProcessBuilder("/bin/sh", "-c", SUPERVISOR, program.toString(), "" + endpoint.port())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()));
        var server = new Server(lock, endpoint, command);
        if (!server.awaitLoaded()) {
            server.close();
            throw new ConfigurationException("The embedded Redis (%s) did not start. %s says:%n%s"
                    .formatted(program, log, Files.readString(log)));
        }
        LOG.infof("Started %s as the embedded Redis, with its files in %s", program, directory);
        server.watchdog.every(1000, () -> server.revive(log));
        return server;
    }

    URI uri() {
        return endpoint.uri();
    }

    @Override
    public synchronized void close() throws IOException {
        watchdog.shutdown();
        try (lock) {
            // The connection closes only after the append-only file has been synced.
            endpoint.ask("SHUTDOWN").ifPresent(reply -> LOG.warnf("The embedded Redis did not stop: %s", reply));
            dismissSupervisor();
        }
    }

    /** Starts a server that has died again, with the same port, password and files. */
    private synchronized void revive(Path log) {
        if (watchdog.isShutdown() || !endpoint.vacant()) {
            return;
        }
        if (!failing) {
            LOG.warnf("The embedded Redis has died, and is started again until it stays up; %s may say why", log);
        }
        try {
            dismissSupervisor();
            supervisor = command.start();
            failing = !awaitLoaded();
        } catch (IOException e) {
            LOG.errorf("Cannot start the embedded Redis: %s", e);
        }
    }

    private void dismissSupervisor() throws IOException {
        supervisor.getOutputStream().close();
        supervisor.onExit().join();
    }

    /** Waits for as long as the server says that it is loading, but not for long on one that says nothing. */
    private boolean awaitLoaded() {
        long heard = System.nanoTime();
        while (supervisor.isAlive() && System.nanoTime() - heard < SILENCE_NANOS) {
            var reply = endpoint.ask("PING");
            if (reply.equals(Optional.of("+PONG"))) {
                return true;
            }
            if (reply.isPresent()) {
                heard = System.nanoTime();
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        return false;
    }

    private static FileChannel lock(Path directory) throws IOException {
        var channel = FileChannel.open(directory.resolve("lock"), CREATE, WRITE);
        if (channel.tryLock() == null) {
            channel.close();
            throw new ConfigurationException("Another Rollcall is running on " + directory.getParent()
                    + "; stop it, or give this one its own ROLLCALL_DATA_DIR");
        }
        return channel;
    }

    private static Path program() {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(Objects.requireNonNullElse(System.getenv("PATH"), ""))
                .flatMap(entry -> Stream.of(Path.of(entry, "redis-server"), Path.of(entry, "valkey-server")))
                .filter(Files::isExecutable)
                .findFirst()
                .map(Path::toAbsolutePath)
                .orElseThrow(() -> new ConfigurationException("No Redis is configured, and neither redis-server nor "
                        + "valkey-server is on PATH; install one (apt-get install redis-server, brew install redis), "
                        + "or set QUARKUS_REDIS_HOSTS"));
    }
}
