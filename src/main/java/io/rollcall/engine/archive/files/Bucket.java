package io.rollcall.engine.archive.files;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOSupplier;
import org.jboss.logging.Logger;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Blobs in S3, where a request costs far more than its bytes. So reads run side by side, and the head of a blob is
 * fetched once for all the small segments in it.
 *
 * <p>Questions share a few threads. So once S3 has been silent for a while, only one reader waits for it, and the others
 * fail at once and leave their threads to questions that need no archive.
 */
// The SDK loads these by name, when its credentials come from assuming a role.
@RegisterForReflection(
        classNames = {
            "software.amazon.awssdk.services.sts.internal.StsWebIdentityCredentialsProviderFactory",
            "software.amazon.awssdk.services.sts.internal.StsProfileCredentialsProviderFactory"
        })
final class Bucket implements Blobs {
    private static final int REQUESTS_AT_ONCE = 16;
    private static final int HEAD_BYTES = 64 << 10;
    private static final int ALL_HEADS_BYTES = 16 << 20;
    private static final int PAST_THE_END = 416;
    private static final Duration SILENCE = Duration.ofSeconds(2);
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Logger LOG = Logger.getLogger(Bucket.class);

    private final S3Client s3;
    private final String bucket;
    private final String prefix;
    private final ExecutorService threads =
            Executors.newFixedThreadPool(REQUESTS_AT_ONCE, work -> new Thread(work, "rollcall-s3"));
    private final AsyncCache<String, byte[]> heads = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(ALL_HEADS_BYTES)
            .<String, byte[]>weigher((path, head) -> path.length() + head.length)
            .expireAfterWrite(Duration.ofSeconds(30))
            .buildAsync();

    private final Semaphore patientReader = new Semaphore(1);
    private final AtomicInteger unanswered = new AtomicInteger();
    private volatile long silentSince;

    Bucket(S3Client s3, String bucket, String prefix) {
        this.s3 = s3;
        this.bucket = bucket;
        this.prefix = prefix;
    }

    @Override
    public void put(String path, IOSupplier<InputStream> content, int length) {
        s3.putObject(
                put -> put.bucket(bucket).key(prefix + path),
                RequestBody.fromContentProvider(content.asSupplier()::get, length, "application/octet-stream"));
    }

    @Override
    public Callable<byte[]> request(String path, int offset, int length) {
        if (untilSilent() < 0 && patientReader.availablePermits() == 0) {
            return () -> {
                throw silent();
            };
        }
        CompletableFuture<byte[]> bytes = offset + length > HEAD_BYTES
                ? start(() -> range(path, offset, length))
                : head(path)
                        .thenApply(head -> Arrays.copyOfRange(
                                head, Math.min(offset, head.length), Math.min(offset + length, head.length)));
        return () -> {
            try {
                return await(bytes);
            } catch (ExecutionException e) {
                heads.synchronous().invalidate(path);
                throw e.getCause() instanceof NoSuchKeyException ? new NoSuchFileException(path) : e;
            }
        };
    }

    @Override
    public void delete(String path) {
        s3.deleteObject(delete -> delete.bucket(bucket).key(prefix + path));
        heads.synchronous().invalidate(path);
    }

    @Override
    public void deleteUnder(String name) {
        s3.listObjectsV2Paginator(list -> list.bucket(bucket).prefix(prefix + name + "/"))
                .forEach(page -> CompletableFuture.allOf(page.contents().stream()
                                .map(blob -> start(() -> s3.deleteObject(
                                        delete -> delete.bucket(bucket).key(blob.key()))))
                                .toArray(CompletableFuture<?>[]::new))
                        .join());
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private byte[] await(CompletableFuture<byte[]> bytes)
            throws ExecutionException, InterruptedException, TimeoutException {
        for (long left = untilSilent(); left > 0 || bytes.isDone(); left = untilSilent()) {
            try {
                return bytes.get(left, TimeUnit.NANOSECONDS);
            } catch (TimeoutException e) {
                LOG.debug("Still waiting for S3");
            }
        }
        if (!patientReader.tryAcquire()) {
            throw silent();
        }
        try {
            return bytes.get(PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
        } finally {
            patientReader.release();
        }
    }

    /** In nanoseconds. */
    private long untilSilent() {
        return SILENCE.toNanos() - (unanswered.get() == 0 ? 0 : System.nanoTime() - silentSince);
    }

    private static TimeoutException silent() {
        return new TimeoutException("S3 has given no answer for over %d seconds".formatted(SILENCE.toSeconds()));
    }

    private CompletableFuture<byte[]> head(String path) {
        return heads.get(path, (key, unused) -> start(() -> range(path, 0, HEAD_BYTES)));
    }

    private <T> CompletableFuture<T> start(Supplier<T> request) {
        if (unanswered.get() == 0) {
            silentSince = System.nanoTime();
        }
        unanswered.incrementAndGet();
        return CompletableFuture.supplyAsync(request, threads).whenComplete((answer, failure) -> {
            if (failure == null) {
                silentSince = System.nanoTime();
            }
            unanswered.decrementAndGet();
        });
    }

    private byte[] range(String path, int offset, int length) {
        try {
            return s3.getObjectAsBytes(get -> get.bucket(bucket)
                            .key(prefix + path)
                            .range("bytes=" + offset + "-" + (offset + length - 1)))
                    .asByteArrayUnsafe();
        } catch (S3Exception e) {
            if (e.statusCode() == PAST_THE_END) {
                return new byte[0];
            }
            throw e;
        }
    }
}
