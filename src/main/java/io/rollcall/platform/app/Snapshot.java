package io.rollcall.platform.app;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A small JSON file in the data directory that is replaced all at once. Its format's version is in its name. */
public final class Snapshot<T> {
    private static final Logger LOG = Logger.getLogger(Snapshot.class);

    private final Path file;
    private final Class<T> type;
    private final ObjectMapper json;
    private @Nullable T saved;
    private boolean failing;

    public Snapshot(Path file, Class<T> type, ObjectMapper json) {
        this.file = file;
        this.type = type;
        this.json = json;
    }

    /** Gives any file new content, so that a crash leaves either the old or the new. */
    public static void replace(Path file, IOConsumer<OutputStream> content) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try (FileOutputStream raw = new FileOutputStream(draft.toFile());
                OutputStream out = new BufferedOutputStream(raw)) {
            content.accept(out);
            out.flush();
            raw.getFD().sync();
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    public synchronized Optional<T> read() {
        try {
            saved = Files.exists(file) ? json.readValue(file.toFile(), type) : null;
            return Optional.ofNullable(saved);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file, e);
        }
    }

    /** A missing file stands for a value, which therefore is not saved. */
    public synchronized T readOr(T absent) {
        saved = read().orElse(absent);
        return saved;
    }

    public synchronized void write(T value) throws IOException {
        Files.createDirectories(file.toAbsolutePath().getParent());
        replace(file, out -> out.write(json.writeValueAsBytes(value)));
        saved = value;
        failing = false;
    }

    /** Writes a value unless the file has it. A failure is only logged, and the next call makes up for it. */
    public synchronized void save(T value) {
        try {
            if (!value.equals(saved)) {
                write(value);
            }
        } catch (IOException e) {
            if (!failing) {
                LOG.warnf("Cannot save %s: %s", file, e);
            }
            failing = true;
        }
    }
}
