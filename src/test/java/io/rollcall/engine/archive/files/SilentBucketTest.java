package io.rollcall.engine.archive.files;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

class SilentBucketTest {
    @Test
    void onlyOneReaderWaitsAndAllAreServedOnceItAnswers() throws Exception {
        var answering = new CompletableFuture<Void>();
        var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            answering.join();
            exchange.sendResponseHeaders(206, 1);
            exchange.getResponseBody().write(7);
            exchange.close();
        });
        server.start();
        var threads = Executors.newCachedThreadPool();
        try (var s3 = S3Client.builder()
                        .endpointOverride(URI.create(
                                "http://127.0.0.1:" + server.getAddress().getPort()))
                        .forcePathStyle(true)
                        .region(Region.US_EAST_1)
                        .credentialsProvider(AnonymousCredentialsProvider.create())
                        .build();
                var bucket = new Bucket(s3, "days", "")) {
            var readers = new ExecutorCompletionService<byte[]>(threads);
            readers.submit(bucket.request("a", 0, 1));
            readers.submit(bucket.request("b", 0, 1));

            assertInstanceOf(
                    TimeoutException.class,
                    assertThrows(ExecutionException.class, readers.take()::get).getCause());
            assertThrows(TimeoutException.class, bucket.request("c", 0, 1)::call);

            answering.complete(null);
            assertArrayEquals(new byte[] {7}, readers.take().get());
            assertArrayEquals(new byte[] {7}, bucket.request("c", 0, 1).call());
        } finally {
            answering.complete(null);
            threads.shutdownNow();
            server.stop(0);
        }
    }
}
