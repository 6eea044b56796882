package io.rollcall.engine.deletion;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.util.stream.Collectors.joining;

import io.quarkus.scheduler.Scheduled;
import io.rollcall.engine.journal.Instance;
import io.rollcall.platform.app.Snapshot;
import io.rollcall.platform.time.RealTime;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** This instance's copy of the erased users' tombstones, on disk, for as long as Redis keeps them. Methods block. */
@Singleton
public final class ErasureLog {
    private static final Logger LOG = Logger.getLogger(ErasureLog.class);

    private static final Pattern LINE = Pattern.compile("(\\w+) (\\d{1,18}) ([^@]+)(?: @(.+))?;");

    /**
     * One erasure, with its time in epoch milliseconds.
     *
     * @param app the name, by which a restore finds it after the app has gone; empty in a line of an earlier release
     */
    public record Line(String incarnation, long at, ErasedUser user, String app) {
        /** A line that a crash cut short lacks its semicolon, and the next one still begins a line of its own. */
        private String text() {
            return "\n" + incarnation + " " + at + " " + user.note() + (app.isEmpty() ? "" : " @" + app) + ";";
        }

        private static Optional<Line> parse(String text) {
            Matcher words = LINE.matcher(text);
            return words.matches()
                    ? ErasedUser.parse(words.group(3))
                            .map(user -> new Line(
                                    words.group(1),
                                    Long.parseLong(words.group(2)),
                                    user,
                                    Objects.requireNonNullElse(words.group(4), "")))
                    : Optional.empty();
        }
    }

    private final Path file;

    ErasureLog(Instance instance) {
        file = instance.dataDir().resolve("erasures-1.log");
    }

    /** The erasures since a time in epoch milliseconds, each once. */
    public synchronized List<Line> since(long time) {
        if (!Files.exists(file)) {
            return List.of();
        }
        long from = Math.max(time, RealTime.CLOCK.millis() - Tombstones.KEPT.toMillis());
        try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
            return lines.flatMap(text -> Line.parse(text).stream())
                    .filter(line -> line.at() >= from)
                    .distinct()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A failing disk must not stop an erasure, and the other instances have copies too. */
    synchronized void append(List<Line> lines) {
        try {
            if (!lines.isEmpty()) {
                Files.writeString(file, text(lines), ISO_8859_1, CREATE, APPEND, SYNC);
            }
        } catch (IOException e) {
            LOG.warnf("Cannot note an erasure in %s: %s", file, e);
        }
    }

    /** Drops repeats, and what is too old. */
    @Scheduled(every = "24h", delayed = "1m")
    synchronized void compact() throws IOException {
        if (Files.exists(file)) {
            Snapshot.replace(file, out -> out.write(text(since(0)).getBytes(ISO_8859_1)));
        }
    }

    private static String text(List<Line> lines) {
        return lines.stream().map(Line::text).collect(joining());
    }
}
