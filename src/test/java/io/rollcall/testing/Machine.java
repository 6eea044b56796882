package io.rollcall.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.io.FileUtils;
import org.awaitility.Awaitility;

/** Ports, directories and processes of the machine that the tests run on. */
public final class Machine {
    private static final Set<Integer> HANDED_OUT = ConcurrentHashMap.newKeySet();

    private Machine() {}

    /** A free loopback port below the ephemeral range, so that no client takes it while its server restarts. */
    public static int freePort() {
        while (true) {
            int port = ThreadLocalRandom.current().nextInt(10_000, 32_000);
            if (HANDED_OUT.add(port) && isFree(port)) {
                return port;
            }
        }
    }

    /** One of the public logs or feeds, for tests that are tagged {@code shared}. */
    public static Path publicData(String name) {
        var directory = System.getProperty("test.data");
        return Path.of(Objects.requireNonNull(directory, "name the public data's directory with -Dtest.data"), name);
    }

    /** A new directory, for the caller to {@link #delete}. */
    public static Path temporaryDirectory() {
        try {
            return Files.createTempDirectory("rollcall-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Deletes a directory and all that is in it. */
    public static void delete(Path directory) {
        FileUtils.deleteQuietly(directory.toFile());
    }

    /** Starts a process that appends its output to {@code log}, and that ends with this JVM at the latest. */
    public static Process start(ProcessBuilder command, Path log) {
        try {
            var process = command.redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a program to its end and returns its output; fails with that output if the program does. */
    public static String run(String... command) {
        try {
            var process = new ProcessBuilder(command).redirectErrorStream(true).start();
            var output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new AssertionError(String.join(" ", command) + " failed:\n" + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Polls for up to a minute until the condition holds. One that throws an exception does not hold yet. */
    public static void await(String what, Callable<Boolean> condition) {
        Awaitility.await(what)
                .atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(Exception.class)
                .until(condition);
    }

    static void signal(Process process, String signal) {
        run("sh", "-c", "kill -" + signal + " " + process.pid());
    }

    static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Path write(Path file, String text) {
        try {
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isFree(int port) {
        try (var probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException e) {
            return false;
        }
    }
}
