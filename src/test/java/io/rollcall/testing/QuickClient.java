package io.rollcall.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.restassured.RestAssured;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Requests below one app, for tests that send thousands: each costs a fraction of one through {@link TestApp}. */
public final class QuickClient {
    /** For requests that must not wait for their answers. */
    public static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static final ObjectMapper JSON = new ObjectMapper();

    /** A status and a body. */
    public record Answer(int status, String body) {
        /** The body of an answer that must be a success. */
        public JsonNode json() {
            assertEquals(2, status / 100, body);
            try {
                return JSON.readTree(body);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private final String base;

    private QuickClient(int port, TestApp app) {
        base = "http://127.0.0.1:" + port + "/v1/apps/" + app.name();
    }

    /** For an app in the service of a {@code @QuarkusTest}. */
    public static QuickClient of(TestApp app) {
        return new QuickClient(RestAssured.port, app);
    }

    /** For an app in a packaged service. */
    public static QuickClient of(TestApp app, Service service) {
        return new QuickClient(service.port(), app);
    }

    /** Runs a task for each number below {@code tasks}, so many at a time, and fails if one does. */
    public static void inParallel(int tasks, int threads, IntConsumer task) {
        var pool = Executors.newFixedThreadPool(threads);
        try {
            IntStream.range(0, tasks)
                    .mapToObj(n -> CompletableFuture.runAsync(() -> task.accept(n), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            pool.shutdownNow();
        }
    }

    /** The URL of a path that is already URL-encoded. */
    public URI uri(String path) {
        return URI.create(path.isEmpty() ? base : base + "/" + path);
    }

    /** Sends a line such as {@code "GET dau?date=2026-12-25"}, with no body. */
    public Answer send(String line) {
        return send(line, "");
    }

    /** The same with a JSON body, and with the names and values of further headers. */
    public Answer send(String line, String body, String... headers) {
        var words = line.split(" ", 2);
        var request = HttpRequest.newBuilder(uri(words[1])).method(words[0], HttpRequest.BodyPublishers.ofString(body));
        if (!body.isEmpty()) {
            request.header("Content-Type", "application/json");
        }
        if (headers.length > 0) {
            request.headers(headers);
        }
        var response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(response.statusCode(), response.body());
    }
}
