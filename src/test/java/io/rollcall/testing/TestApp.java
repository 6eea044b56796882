package io.rollcall.testing;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.startsWith;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.restassured.RestAssured;
import io.restassured.http.ContentType;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import io.rollcall.platform.app.App;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * An app of one test's own, over HTTP. Paths are relative to {@code /v1/apps/NAME}, may have a query, and are sent
 * URL-encoded; each {@code {placeholder}} takes the next argument. A body is JSON text, or an object to send as JSON.
 */
public final class TestApp {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Counted, since random names of one partition would meet now and then. Each run starts somewhere else. */
    private static final AtomicInteger NAMES = new AtomicInteger(new Random().nextInt());

    private final String name;
    private final Supplier<RequestSpecification> service;

    private TestApp(String name, Supplier<RequestSpecification> service) {
        this.name = name;
        this.service = service;
    }

    /** Creates an app with the default settings, in the service of a {@code @QuarkusTest}. */
    public static TestApp create() {
        return create("{}");
    }

    /** Creates an app with settings such as {@code {"timeZone": "Asia/Tokyo"}}. */
    public static TestApp create(String settings) {
        return unused().define(settings);
    }

    /** Creates an app with the default settings in a packaged service. */
    public static TestApp create(Service service) {
        return create(service, "{}");
    }

    /** Creates an app with these settings in a packaged service. */
    public static TestApp create(Service service, String settings) {
        return unused().on(service).define(settings);
    }

    /** A new name, under which no app is created. Its home is partition 0, where the golden files have their keys. */
    public static TestApp unused() {
        return unused(0);
    }

    /** The same with another home. */
    public static TestApp unused(int home) {
        return named(Stream.generate(() -> "test-%08x".formatted(NAMES.incrementAndGet()))
                .filter(name -> App.partitionOf(name) == home)
                .findFirst()
                .orElseThrow());
    }

    /** The app of that name, such as "default". */
    public static TestApp named(String name) {
        return new TestApp(name, RestAssured::given);
    }

    /** The same app through a packaged service. */
    public TestApp on(Service other) {
        return new TestApp(name, other::request);
    }

    /** The app's name. */
    public String name() {
        return name;
    }

    /** A request below this app, for what the other methods cannot say: {@code request().body(file).post("imports")}. */
    public RequestSpecification request() {
        return service.get().basePath("/v1/apps/" + name);
    }

    /** GET. */
    public Response get(String path, Object... arguments) {
        return request().get(path, asText(arguments));
    }

    /** POST with no body. */
    public Response post(String path) {
        return request().noContentType().post(path);
    }

    /** POST with a JSON body. */
    public Response post(String path, Object body, Object... arguments) {
        return json(body).post(path, asText(arguments));
    }

    /** PUT with no body. */
    public Response put(String path) {
        return request().noContentType().put(path);
    }

    /** PUT with a JSON body. */
    public Response put(String path, Object body, Object... arguments) {
        return json(body).put(path, asText(arguments));
    }

    /** PATCH with a JSON body. */
    public Response patch(String path, Object body, Object... arguments) {
        return json(body).patch(path, asText(arguments));
    }

    /** DELETE. */
    public Response delete(String path, Object... arguments) {
        return request().delete(path, asText(arguments));
    }

    /** Records that a user was active on a day, and checks that the event reached Redis. */
    public void record(String user, LocalDate day) {
        ok(post("events", Map.of("user", user, "time", day.toString())));
    }

    /** Records a named event of a user on a day, and checks that it reached Redis. */
    public void record(String user, LocalDate day, String event) {
        ok(post("events", Map.of("user", user, "time", day.toString(), "event", event)));
    }

    /** The {@code count} that a GET answers: {@code count("dau?date={day}", day)}. */
    public long count(String path, Object... arguments) {
        return field(ok(get(path, arguments)), "count").asLong(-1);
    }

    /** Checks that the status is 200, and shows the body if it is not. */
    public static Response ok(Response response) {
        assertEquals(200, response.statusCode(), response::asString);
        return response;
    }

    /** Checks for a problem document of this status, whose {@code detail} holds each of the texts. */
    public static void assertProblem(Response response, int status, String... texts) {
        assertEquals(status, response.statusCode(), response::asString);
        assertThat(response.contentType(), startsWith("application/problem+json"));
        for (var text : texts) {
            assertThat(field(response, "detail").asText(), containsString(text));
        }
    }

    /** {@code jsonPath()} compiles a Groovy script for every call, which takes longer than the request. */
    private static JsonNode field(Response response, String name) {
        return assertDoesNotThrow(() -> JSON.readTree(response.asByteArray())).required(name);
    }

    private TestApp define(String settings) {
        var response = put("", settings);
        assertEquals(201, response.statusCode(), response::asString);
        return this;
    }

    /** REST Assured would write a date as a JSON array. */
    private static Object[] asText(Object[] arguments) {
        return Arrays.stream(arguments).map(String::valueOf).toArray();
    }

    private RequestSpecification json(Object body) {
        var request = request().contentType(ContentType.JSON.withCharset("UTF-8"));
        return body instanceof String text ? request.body(text) : request.body(body);
    }
}
