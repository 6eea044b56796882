package io.rollcall.testing;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.fail;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.restassured.response.Response;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Asks a question until its answer is exact, as a caller does after sending links. */
public final class Settled {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Settled() {}

    /** The first exact answer. */
    public static JsonNode answer(Supplier<Response> question) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
        try {
            while (true) {
                var answer = JSON.readTree(ok(question.get()).asByteArray());
                if (answer.required("exact").asBoolean()) {
                    return answer;
                } else if (System.nanoTime() - deadline > 0) {
                    return fail("Still not exact: " + answer);
                }
                Thread.sleep(20);
            }
        } catch (IOException | InterruptedException e) {
            return fail(e);
        }
    }

    /** The first exact {@code count} of a GET. */
    public static long count(TestApp app, String path, Object... arguments) {
        return answer(() -> app.get(path, arguments)).required("count").asLong();
    }
}
