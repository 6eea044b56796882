package io.rollcall.engine.archive.files;

import static io.rollcall.platform.errors.Refusal.quote;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.rollcall.platform.errors.Unavailable;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;
import org.jboss.logging.Logger;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * The files of archived days, in a directory or in S3. Methods block, and fail with {@link Unavailable}: as a
 * {@link DamagedFile} where the fault is one file's.
 */
@Startup
@Singleton
public final class Archive {
    private static final Pattern S3 = Pattern.compile("s3://([^/]+)/*(.*?)/*");
    private static final Pattern FILE = Pattern.compile("file:(?://(?=/)|(?!//))(.+)");
    private static final Logger LOG = Logger.getLogger(Archive.class);

    public interface Decoder<T> {
        T decode(ByteBuffer bytes) throws Malformed;
    }

    private interface Change {
        void make(Blobs blobs) throws IOException;
    }

    private final Optional<Blobs> blobs;
    private final Counter written;

    Archive(ArchiveSettings settings, Instance<S3Client> s3, MeterRegistry meters) {
        blobs = settings.uri().map(uri -> open(uri, s3));
        written = Counter.builder("rollcall.archive.written")
                .baseUnit("bytes")
                .description("What this instance has uploaded to the archive")
                .register(meters);
    }

    public boolean configured() {
        return blobs.isPresent();
    }

    public void put(ArchiveFile file, byte[] content) {
        put(file, () -> new ByteArrayInputStream(content), content.length);
    }

    /** The content may be opened more than once. */
    public void put(ArchiveFile file, IOSupplier<InputStream> content, int length) {
        change(to -> to.put(file.path(), content, length));
        written.increment(length);
    }

    /** Asks for some bytes of a file, which the result waits for and decodes. Several requests may be under way at once. */
    public <T> Supplier<T> request(ArchiveFile file, int offset, int length, Decoder<T> decoder) {
        Callable<byte[]> request = blobs().request(file.path(), offset, length);
        return () -> reading(file, () -> {
            byte[] bytes = request.call();
            if (bytes.length < length) {
                throw new Malformed("is cut short");
            }
            try {
                return decoder.decode(ByteBuffer.wrap(bytes));
            } catch (BufferUnderflowException e) {
                throw new Malformed("is damaged: an entry runs past its end");
            }
        });
    }

    public void delete(ArchiveFile file) {
        change(in -> in.delete(file.path()));
    }

    public void deleteUnder(String folder) {
        change(in -> in.deleteUnder(folder));
    }

    @PreDestroy
    void close() {
        blobs.ifPresent(Blobs::close);
    }

    private Blobs blobs() {
        return blobs.orElseThrow(() -> new Unavailable(
                "some of these days are archived, but this instance has no archive; set ROLLCALL_ARCHIVE_URI"));
    }

    private void change(Change change) {
        Blobs in = blobs();
        try {
            change.make(in);
        } catch (IOException | RuntimeException e) {
            throw unreachable(e);
        }
    }

    private static <T> T reading(ArchiveFile file, Callable<T> read) {
        try {
            return read.call();
        } catch (Malformed e) {
            throw new DamagedFile(file, String.valueOf(e.getMessage()));
        } catch (NoSuchFileException e) {
            throw new DamagedFile(file, "is missing");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unreachable(e);
        } catch (Exception e) {
            throw unreachable(e);
        }
    }

    private static Unavailable unreachable(Exception failure) {
        Throwable cause = (failure instanceof ExecutionException || failure instanceof CompletionException)
                        && failure.getCause() != null
                ? failure.getCause()
                : failure;
        return new Unavailable(
                "the archive is out of reach: " + cause.getClass().getSimpleName() + ": " + cause.getMessage(), cause);
    }

    private static Blobs open(String uri, Instance<S3Client> s3) {
        Matcher bucket = S3.matcher(uri);
        if (bucket.matches()) {
            return new Bucket(s3.get(), bucket.group(1), bucket.group(2).isEmpty() ? "" : bucket.group(2) + "/");
        }
        Matcher file = FILE.matcher(uri);
        if (!file.matches()) {
            throw new ConfigurationException(
                    "ROLLCALL_ARCHIVE_URI %s names no archive; write file:/DIRECTORY or s3://BUCKET/PREFIX"
                            .formatted(quote(uri)));
        }
        String path = file.group(1).contains("%") ? URI.create(file.group(1)).getPath() : file.group(1);
        Path root = Path.of(path).toAbsolutePath().normalize();
        try {
            Files.createDirectories(root);
        } catch (IOException e) {
            LOG.warnf("The archive is out of reach: %s", e);
        }
        return new Directory(root);
    }
}
