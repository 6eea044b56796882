package io.rollcall.testing;

import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.restassured.http.ContentType;
import java.net.URLEncoder;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An app that uses every feature, and a question for every route that reads. */
public record Showcase(TestApp app, QuickClient client) {
    /** No day is old enough for the archive, until a test says so. */
    private static final String FIRST_SETTINGS = """
            "timeZone": "Europe/Amsterdam", "weekStart": "SUNDAY", "dayStart": "04:00", "hotDays": 36600,
            "directIds": {"from": 5, "to": 99999999}, "makeUpDays": 2, "presenceSeconds": 3600""";

    public static final String SETTINGS = "{" + FIRST_SETTINGS + ", \"refuseBlacklisted\": false}";

    /** A direct id, one in another segment, and one of each kind that the dictionary packs. */
    public static final List<String> USERS = List.of(
            "42",
            "70000000",
            "653247040368672768",
            "zoë:{a} b",
            "123e4567-e89b-12d3-a456-426614174000",
            "00112233445566778899aabbccddeeff",
            "long-" + "x".repeat(100));

    private static final String RANGE = "from=2025-03-28&to=2025-04-03";
    private static final String ACTIVE = "{\"active\": {\"from\": \"2025-03-28\", \"to\": \"2025-04-03\"}}";

    /** For an app in the service of a {@code @QuarkusTest}. */
    public static Showcase of(TestApp app) {
        return new Showcase(app, QuickClient.of(app));
    }

    /** For an app in a packaged service. */
    public static Showcase of(TestApp app, Service service) {
        return new Showcase(app.on(service), QuickClient.of(app, service));
    }

    /** Creates the app with data that does not depend on today's date. */
    public Showcase fill() {
        send("PUT ", SETTINGS);
        fillAsVersion1();
        send("PUT reports/weekly", "{\"view\": \"retention\", \"query\": \"period=week\"}");
        send("POST events", """
                [{"user": 42, "time": "2025-03-30T10:00:00.250Z", "event": "buy", "amount": "19.99", "currency": "eur", "id": "a"},
                 {"user": 42, "time": "2025-03-31T10:00:00Z", "event": "buy", "amount": "19.99", "currency": "eur", "id": "a"},
                 {"user": "user-1", "time": "2025-03-30T11:00:00Z", "event": "buy", "amount": -5, "currency": "EUR"},
                 {"user": "user-1", "time": "2025-03-30T11:00:00Z", "event": "buy", "amount": -5, "currency": "EUR"},
                 {"time": "2025-03-31", "event": "buy", "amount": 0.000001, "currency": "EUR"}]""");
        send("POST events", """
                [{"anonymousId": "a-visitor", "time": "2025-03-29T09:00:00Z", "event": "view"},
                 {"anonymousId": "a-stranger", "time": "2025-03-29T09:00:00Z", "event": "view"}]""");
        send("POST identify", "{\"user\": \"user-1\", \"anonymousId\": \"a-visitor\"}");
        Settled.count(app, "dau?date=2025-03-29");
        USERS.forEach(user -> send("PATCH users/" + encode(user) + "/traits", "{\"plan\": \"pro\"}"));
        upload(
                "POST",
                "traits",
                IntStream.range(1000, 3000)
                        .mapToObj(user -> user + (user % 3 == 0 ? ",pro" : ",free"))
                        .collect(Collectors.joining("\n", "user,plan\n", ""))
                        .getBytes(UTF_8));
        send("PUT audiences/staff", "{\"users\": [42, \"user-1\", \"never seen\"]}");
        send(
                "PUT audiences/buyers:2025",
                "{\"minus\": [{\"firstSeen\": {\"event\": \"buy\"}}, {\"audience\": \"staff\"}]}");
        return this;
    }

    /** The same with just the features of the first release. */
    public Showcase fillAsVersion1() {
        send("PUT ", "{" + FIRST_SETTINGS + "}");
        send("PUT filters/seen", "{\"capacity\": 100000, \"errorRate\": 0.01}");
        send("PUT filters/vast", "{\"capacity\": 800000000, \"errorRate\": 0.01}");
        send("PUT fields/level", "{\"bits\": 5, \"overflow\": \"wrap\"}");
        send("PUT fields/balance", "{\"bits\": 64, \"signed\": true, \"overflow\": \"saturate\"}");
        send("PUT counters/stock", "{\"value\": 100, \"min\": 0, \"oncePerUser\": true}");
        send("PUT timelines/up", "{\"slotMinutes\": 6}");
        send("PUT experiments/checkout", "{\"arms\": {\"control\": 1, \"new\": 1}}");
        send("POST filters/seen/add", items(0, 3000));
        send("POST filters/vast/add", items(0, 3));
        send("POST counters/stock/add", "{\"by\": -7, \"user\": \"early bird\"}", "Idempotency-Key", "order-1");
        send("POST blacklist", "{\"ip\": \"10.0.0.0/8\", \"reason\": \"abuse\"}");
        send("POST whitelist", "{\"ip\": \"10.1.0.0/16\"}");
        upload("PUT", "blacklist/feeds/bad", "192.0.2.0/28\n2001:db8::/32\n".getBytes(UTF_8));
        var crowd = new byte[1000];
        new Random(1).nextBytes(crowd);
        upload("POST", "bitmaps/2025-03-28?base=1000", crowd);
        upload("POST", "bitmaps/2025-03-29?base=1003&event=view", crowd);
        upload("POST", "flags/member/bitmap?base=1001", crowd);
        upload("POST", "blacklist/users/bitmap?base=1000", Arrays.copyOf(crowd, 10));
        var events = IntStream.range(0, 400)
                .mapToObj(n -> Map.of(
                        "user",
                        "user-" + n % 90,
                        "time",
                        LocalDate.parse("2025-03-28").plusDays(n % 7).toString(),
                        "event",
                        n % 3 == 0 ? "buy" : "view",
                        "tags",
                        Map.of("os", n % 4 == 0 ? "ios" : "a,b=c")));
        ok(app.post("events", events.toList()));
        USERS.forEach(this::involve);
        return this;
    }

    /** Stores something about a user with each feature that keeps it for good. */
    public void involve(String user) {
        var id = encode(user);
        var json = "\"" + user + "\"";
        send("POST events", """
                [{"user": %1$s, "time": "2025-03-28"}, {"user": %1$s, "time": "2025-04-01", "tags": {"os": "ios"}},
                 {"user": %1$s, "time": "2025-03-30", "event": "buy", "tags": {"os": "ios"}},
                 {"user": %1$s, "time": "2025-04-01", "event": "buy"}]""".formatted(json));
        send(
                "POST sign-in-imports",
                "[{\"user\": " + json + ", \"days\": [\"2024-12-31\", \"2025-03-30\", \"2025-03-31\"]}]");
        send("PATCH users/" + id + "/flags", "{\"set\": [\"member\", \"a:b\"], \"clear\": [\"trial\"]}");
        send("PATCH users/" + id + "/fields", "{\"level\": 21, \"balance\": -" + Long.MAX_VALUE + "}");
        send("POST counters/stock/add", "{\"by\": 0, \"user\": " + json + "}");
        send("POST timelines/up/" + id + "?time=2025-03-30T12:00", "");
        send("POST experiments/checkout/users/" + id, "");
        send("POST blacklist", "{\"user\": " + json + ", \"reason\": \"spam\"}");
        send("POST whitelist", "{\"user\": " + json + ", \"ttlSeconds\": 3600}");
        send("DELETE whitelist?user=" + id, "");
    }

    /** Has a user sign in and come online now. */
    public void arrive(String user) {
        send("POST sign-ins/" + encode(user), "");
        send("PUT presence/" + encode(user), "");
    }

    /** Each is a method, a path and perhaps a body, with blanks between. */
    public static List<String> questions(List<String> users) {
        var questions = questionsOfVersion1(users);
        Stream.of(
                        "reports",
                        "reports/weekly",
                        "audiences",
                        "audiences/buyers:2025",
                        "audiences/staff/members",
                        "active?exclude=staff&" + RANGE,
                        "users/a-visitor/activity?" + RANGE,
                        "traits",
                        "active?by=trait:plan&" + RANGE,
                        "retention?by=os&" + RANGE,
                        "blacklist/rule?ip=10.0.0.0/8",
                        "leaderboard?by=totalDays",
                        "totals?period=day&by=event&" + RANGE,
                        "experiments/checkout/results?event=buy&" + RANGE)
                .forEach(path -> questions.add("GET " + path));
        questions.add("""
    POST funnel {"steps": [{"event": "view"}, {"event": "buy"}], "from": "2025-03-28", "to": "2025-04-03"}""");
        questions.add("""
    POST funnel/members?step=1 {"steps": [{"event": "buy"}], "from": "2025-03-28", "to": "2025-04-03"}""");
        questions.add("POST query {\"anonymous\": true}");
        users.forEach(user -> questions.add("GET users/" + encode(user)));
        users.forEach(user -> questions.add("GET users/" + encode(user) + "/events?" + RANGE));
        users.forEach(user -> questions.add("GET users/" + encode(user) + "/traits"));
        return questions;
    }

    /** Those that the first release answers. */
    public static List<String> questionsOfVersion1(List<String> users) {
        var questions = new ArrayList<String>();
        Stream.of(
                        "",
                        "dau?date=2025-03-29",
                        "dau?date=2025-03-30&event=buy&by=os",
                        "wau?date=2025-04-03&flag=member",
                        "wau?date=2025-04-01&window=calendar&tag=os:ios",
                        "mau?date=2025-03-01&window=calendar",
                        "active?minDays=2&" + RANGE,
                        "series?metric=dau&" + RANGE,
                        "retention?" + RANGE + "&periods=3",
                        "lifecycle?" + RANGE,
                        "stickiness?" + RANGE,
                        "sign-ins?date=2025-03-31",
                        "flags",
                        "flags/member",
                        "presence",
                        "blacklist",
                        "whitelist",
                        "blacklist/feeds",
                        "access?ip=10.2.0.1",
                        "access?ip=10.1.2.3",
                        "access?ip=2001:db8::1",
                        "access/gate?ip=192.0.2.15",
                        "access?user=1001",
                        "filters",
                        "filters/seen",
                        "fields",
                        "fields/level",
                        "counters",
                        "counters/stock",
                        "timelines",
                        "timelines/up",
                        "experiments",
                        "experiments/checkout")
                .forEach(path -> questions.add("GET " + path));
        for (var user : users) {
            Stream.of(
                            "users/*/activity?" + RANGE,
                            "sign-ins/*?month=2025-03",
                            "users/*/flags",
                            "flags/trial/users/*",
                            "presence/*",
                            "access?user=*",
                            "users/*/fields",
                            "fields/balance/users/*",
                            "counters/stock/users/*",
                            "timelines/up/*?to=2025-03-30",
                            "experiments/checkout/users/*")
                    .forEach(path -> questions.add("GET " + path.replace("*", encode(user))));
        }
        Stream.of(
                        "{\"active\": {\"to\": \"2025-04-03\", \"event\": \"buy\"}}",
                        "{\"flag\": \"a:b\"}",
                        "{\"online\": true}",
                        "{\"list\": \"blacklist\"}",
                        "{\"arm\": {\"experiment\": \"checkout\", \"name\": \"new\"}}")
                .forEach(set -> questions.add("POST query/members?limit=1000 " + set));
        questions.add("POST query {\"not\": " + ACTIVE + "}");
        questions.add("POST filters/seen/check " + items(2995, 3005));
        questions.add("POST filters/vast/check " + items(0, 6));
        return questions;
    }

    /** Its answer to each question, without what depends on the app's name, on its server or on the moment. */
    public ObjectNode answers(List<String> questions) {
        var answers = JsonNodeFactory.instance.objectNode();
        for (var question : questions) {
            var words = question.split(" ", 3);
            var answer = client.send(words[0] + " " + words[1], words.length > 2 ? words[2] : "");
            answers.set(
                    question,
                    words[1].startsWith("access/gate")
                            ? IntNode.valueOf(answer.status())
                            : words[1].matches(".*/members(\\?step=.*)?")
                                    ? TextNode.valueOf(answer.status() + answer.body())
                                    : answer.json());
        }
        answers.findParents("asOf").forEach(board -> ((ObjectNode) board).remove("asOf"));
        answers.findParents("exact").forEach(count -> ((ObjectNode) count).remove("exact"));
        if (answers.get("GET ") instanceof ObjectNode described) {
            described.remove(List.of("name", "bytes", "measuredAt"));
        }
        return answers;
    }

    /** Its answers to all the questions about its own users. */
    public ObjectNode answers() {
        return answers(questions(USERS));
    }

    /** Compares answers one by one, so that a failure names the question. */
    public static void assertSameAnswers(JsonNode expected, JsonNode actual) {
        assertEquals(expected.size(), actual.size());
        expected.properties()
                .forEach(answer -> assertEquals(answer.getValue(), actual.get(answer.getKey()), answer.getKey()));
    }

    /** The same for the answers of an earlier release, to which a later one may add fields. */
    public static void assertKeepsAnswers(JsonNode earlier, JsonNode actual) {
        assertHolds(earlier, actual, "");
    }

    private static void assertHolds(JsonNode expected, JsonNode actual, String where) {
        if (expected.isObject()) {
            expected.properties()
                    .forEach(field ->
                            assertHolds(field.getValue(), actual.path(field.getKey()), where + " " + field.getKey()));
        } else if (expected.isArray() && expected.size() == actual.size()) {
            IntStream.range(0, expected.size())
                    .forEach(i -> assertHolds(expected.get(i), actual.get(i), where + " " + i));
        } else {
            assertEquals(expected, actual, where);
        }
    }

    /** A user's id as a part of a URL. */
    public static String encode(String user) {
        return URLEncoder.encode(user, UTF_8).replace("+", "%20");
    }

    private void send(String line, String body, String... headers) {
        client.send(line, body, headers).json();
    }

    private void upload(String method, String path, byte[] body) {
        ok(app.request().contentType(ContentType.BINARY).body(body).request(method, path));
    }

    private static String items(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(n -> "\"item-" + n + "\"")
                .collect(joining(",", "{\"items\":[", "]}"));
    }
}
