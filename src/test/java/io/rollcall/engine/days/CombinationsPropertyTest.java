package io.rollcall.engine.days;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.archive.Ageing;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.time.Days;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import io.rollcall.testing.TestRedis;
import jakarta.inject.Inject;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Events with several tags, imports, folding, archiving, deletions and the seal of the home dictionary, in random order and
 * against a plain set. {@code -Dtest.seed=N} and {@code -Dtest.steps=N} try other orders, and longer ones.
 */
@QuarkusTest
class CombinationsPropertyTest {
    private static final int DAYS = 20;
    private static final int HOME_IDS = 40;
    private static final List<String> EVENTS = List.of("view", "pay, now", "e=x");
    private static final Map<String, List<String>> TAGS = new TreeMap<>(
            Map.of("os", List.of("ios", "web"), "e", List.of("1", "a:b", "@"), "country", List.of("DE", "FR", "日本")));

    private record Fact(String user, LocalDate day, String event, Map<String, String> tags) {}

    private record Filter(List<String> events, Map<String, List<String>> tags) {
        boolean matches(Fact fact) {
            return (events.isEmpty() || events.contains(fact.event()))
                    && tags.entrySet().stream()
                            .allMatch(tag -> tag.getValue().contains(fact.tags().getOrDefault(tag.getKey(), "")));
        }

        Map<String, List<String>> step() {
            return Map.of(
                    "event",
                    events,
                    "tag",
                    tags.entrySet().stream()
                            .flatMap(tag -> tag.getValue().stream().map(value -> tag.getKey() + ":" + value))
                            .toList());
        }

        String query() {
            return Stream.concat(
                            events.stream().map(event -> "&event=" + App.escape(event)),
                            tags.entrySet().stream()
                                    .flatMap(tag -> tag.getValue().stream()
                                            .map(value -> "&tag=" + App.escape(tag.getKey() + ":" + value))))
                    .collect(Collectors.joining());
        }
    }

    @Inject
    Ageing ageing;

    @Inject
    Compactor compactor;

    @Inject
    DayIndexes indexes;

    @Inject
    Apps apps;

    private final Set<Fact> facts = new HashSet<>();
    private Random random;
    private TestApp app;
    private QuickClient client;

    static LongStream seeds() {
        long first = Long.getLong("test.seed", 1);
        return LongStream.of(first, first + 1);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void answersAgreeWithPlainSets(long seed) {
        TestClock.set("2026-03-10T12:00:00Z");
        random = new Random(seed);
        app = TestApp.create("{\"hotDays\": 8}");
        client = QuickClient.of(app);
        String home = apps.get(app.name()).key(0, "ids", "home");
        TestRedis.holderOf(home).call("SET", home, "000000000000 " + HOME_IDS);
        anchor();

        for (int step = Integer.getInteger("test.steps", 45); step > 0; step--) {
            switch (random.nextInt(13)) {
                case 0, 1, 2 ->
                    post(Stream.generate(() -> fact(user()))
                            .limit(1 + random.nextInt(60))
                            .toList());
                case 3 -> load(Stream.generate(() -> fact(user())).limit(80).toList());
                case 4 -> crowd();
                case 5, 6 -> fold();
                case 7 -> ageing.settle(app);
                case 8 -> undo();
                case 9 -> deleteTag();
                case 10 -> erase(user());
                case 11 ->
                    post(List.copyOf(facts).stream()
                            .sorted(Comparator.comparing(Fact::toString))
                            .limit(30)
                            .toList());
                default -> signIn(user());
            }
            checkSplit();
            checkSeries();
            checkNewUsers();
            if (step % 3 == 0) {
                checkFunnel();
                checkFirstTouch();
            }
        }

        post(IntStream.range(0, 100).mapToObj(n -> fact("user-" + n)).toList());
        checkSplit();
        assertEquals("sealed", TestRedis.holderOf(home).call("GET", home));
        List<String> members = new ArrayList<>();
        client.send(
                        "POST query/members?limit=10000",
                        "{\"active\": {\"event\": [\"view\", \"e=x\"], \"tag\": \"os:ios\"}}")
                .json()
                .get("users")
                .forEach(user -> members.add(user.asText()));
        Filter asked = new Filter(List.of("view", "e=x"), Map.of("os", List.of("ios")));
        assertTrue(users(asked, fact -> true).containsAll(members));
        assertEquals(
                Math.min(10_000, users(asked, fact -> true).size()),
                Set.copyOf(members).size());
    }

    /** Keeps every name known. */
    private void anchor() {
        post(IntStream.range(0, 3)
                .mapToObj(n -> new Fact(
                        "0",
                        today(),
                        EVENTS.get(n),
                        TAGS.keySet().stream()
                                .collect(Collectors.toMap(
                                        key -> key,
                                        key -> TAGS.get(key)
                                                .get(n % TAGS.get(key).size())))))
                .toList());
    }

    private String user() {
        int n = 1 + random.nextInt(60);
        return switch (random.nextInt(4)) {
            case 0 -> "" + n;
            case 1 -> "" + (Position.SEGMENT_BITS + n * 9000);
            case 2 -> new UUID(7, n).toString();
            default -> "user-" + n;
        };
    }

    private Fact fact(String user) {
        Map<String, String> tags = new TreeMap<>();
        boolean plain = random.nextInt(5) == 0;
        TAGS.forEach((key, values) -> {
            if (!plain && random.nextInt(4) > 0) {
                tags.put(key, pick(values));
            }
        });
        return new Fact(
                user,
                today().minusDays(random.nextInt(DAYS)),
                plain || random.nextInt(5) == 0 ? "" : pick(EVENTS),
                tags);
    }

    /** Enough users of one combination for a bitmap that stays in Redis when it is counted. */
    private void crowd() {
        Fact like = fact("");
        if (facts.size() < 40_000) {
            List<Fact> many = random.ints(Crowd.MIN_USERS + 1500, 1, 400_000)
                    .mapToObj(user -> new Fact("" + user, like.day(), like.event(), like.tags()))
                    .toList();
            (random.nextBoolean() ? (Consumer<List<Fact>>) this::post : (Consumer<List<Fact>>) this::load).accept(many);
        }
    }

    private void post(List<Fact> events) {
        var body = new ObjectMapper().createArrayNode();
        for (Fact fact : events) {
            var event = body.addObject().put("user", fact.user()).put("time", "" + fact.day());
            fact.tags().forEach(event.putObject("tags")::put);
            if (!fact.event().isEmpty()) {
                event.put("event", fact.event());
            }
        }
        assertEquals(200, client.send("POST events", body.toString()).status());
        facts.addAll(events);
    }

    private void load(List<Fact> events) {
        String file = events.stream()
                .map(fact -> fact.user() + "," + fact.day() + ",\"" + fact.event() + "\""
                        + TAGS.keySet().stream()
                                .map(key -> "," + fact.tags().getOrDefault(key, ""))
                                .collect(Collectors.joining()))
                .collect(Collectors.joining("\n", "user,time,event,country,e,os\n", ""));
        client.send("POST imports?tag=country&tag=e&tag=os", file).json();
        facts.addAll(events);
    }

    private void signIn(String user) {
        client.send("POST sign-ins/" + user).json();
        facts.add(new Fact(user, today(), "sign-in", Map.of()));
    }

    private void fold() {
        App found = apps.get(app.name());
        DayIndex index = indexes.of(found, EventFilter.ANY, Days.ALL);
        boolean whole = random.nextBoolean();
        index.segments()
                .forEach(segment -> index.of(segment)
                        .days()
                        .forEach(day -> compactor.compact(new SliceId(found, day, segment), whole)));
    }

    private void undo() {
        LocalDate to = today().minusDays(1 + random.nextInt(DAYS));
        Days days = new Days(to.minusDays(2), to);
        String event = random.nextInt(3) == 0 ? "" : pick(EVENTS);
        client.send("DELETE days?from=" + days.first() + "&to=" + to
                        + (event.isEmpty() ? "" : "&event=" + App.escape(event)))
                .json();
        facts.removeIf(fact -> days.contains(fact.day()) && (event.isEmpty() || event.equals(fact.event())));
    }

    private void deleteTag() {
        String key = pick(List.copyOf(TAGS.keySet()));
        assertEquals(204, client.send("DELETE tags/" + key).status());
        assertEquals(404, client.send("GET dau?by=" + key).status());
        List<Fact> before = List.copyOf(facts);
        facts.clear();
        for (Fact fact : before) {
            Map<String, String> kept = new TreeMap<>(fact.tags());
            kept.remove(key);
            facts.add(new Fact(fact.user(), fact.day(), fact.event(), kept));
        }
        anchor();
    }

    private void erase(String user) {
        assertEquals(204, client.send("DELETE users/" + user).status());
        facts.removeIf(fact -> fact.user().equals(user));
    }

    private void checkSplit() {
        Filter filter = filter();
        List<String> keys = new ArrayList<>(TAGS.keySet());
        Collections.shuffle(keys, random);
        List<String> by = keys.subList(0, 1 + random.nextInt(2));
        int minDays = 1 + random.nextInt(2);
        String question = (minDays == 1 ? "mau?by=" : "active?minDays=2&from=" + today().minusDays(29) + "&by=")
                + String.join(",", by)
                + filter.query();

        JsonNode answer = client.send("GET " + question).json();

        List<Fact> matching = facts.stream().filter(filter::matches).toList();
        assertEquals(often(matching, minDays), answer.get("count").asLong(), question);
        for (String first : TAGS.get(by.get(0))) {
            for (String second : by.size() == 1 ? List.of("") : TAGS.get(by.get(1))) {
                List<Fact> group = matching.stream()
                        .filter(fact -> first.equals(fact.tags().get(by.get(0)))
                                && (second.isEmpty()
                                        || second.equals(fact.tags().get(by.get(1)))))
                        .toList();
                JsonNode users = answer.get("by").path(first);
                assertEquals(
                        often(group, minDays),
                        (second.isEmpty() ? users : users.path(second)).asLong(0),
                        question + " " + first + " " + second);
            }
        }
    }

    private void checkSeries() {
        Filter filter = filter();
        int width = random.nextBoolean() ? 1 : 7;
        String question = "series?metric=" + (width == 1 ? "dau" : "wau") + "&by=os&from=" + today().minusDays(9)
                + filter.query();
        List<Fact> matching = facts.stream().filter(filter::matches).toList();

        for (JsonNode point : client.send("GET " + question).json().get("points")) {
            Days days = Days.endingOn(LocalDate.parse(point.get("to").asText()), width);
            List<Fact> within =
                    matching.stream().filter(fact -> days.contains(fact.day())).toList();
            assertEquals(often(within, 1), point.get("count").asLong(), question);
            assertEquals(
                    often(
                            within.stream()
                                    .filter(fact -> "web".equals(fact.tags().get("os")))
                                    .toList(),
                            1),
                    point.at("/by/web").asLong(0),
                    question);
        }
    }

    private void checkNewUsers() {
        Filter filter = random.nextBoolean() ? filter() : new Filter(List.of(), Map.of());
        LocalDate day = today().minusDays(random.nextInt(2));
        Set<String> fresh = users(filter, fact -> fact.day().equals(day));
        fresh.removeAll(users(filter, fact -> fact.day().isBefore(day)));
        String question = "lifecycle?from=" + day + "&to=" + day + filter.query();

        assertEquals(
                fresh.size(),
                client.send("GET " + question).json().at("/points/0/new").asInt(),
                question);
    }

    /** Facts have no order within a day. KeptEventsPropertyTest has the steps that share one. */
    private void checkFunnel() {
        Filter first = filter();
        Filter second = filter();
        String question = new ObjectMapper()
                .valueToTree(Map.of(
                        "steps",
                        List.of(first.step(), second.step()),
                        "from",
                        "-15d",
                        "to",
                        "-2d",
                        "withinDays",
                        3,
                        "sameDay",
                        false,
                        "by",
                        "os"))
                .toString();
        Map<String, Set<LocalDate>> later = facts.stream()
                .filter(second::matches)
                .collect(Collectors.groupingBy(Fact::user, Collectors.mapping(Fact::day, Collectors.toSet())));
        Days range = new Days(today().minusDays(15), today().minusDays(2));
        Predicate<Fact> begins =
                fact -> range.contains(fact.day()) && "web".equals(fact.tags().get("os"));
        Predicate<Fact> goesOn = fact -> IntStream.rangeClosed(1, 3)
                .mapToObj(fact.day()::plusDays)
                .anyMatch(later.getOrDefault(fact.user(), Set.of())::contains);

        JsonNode steps = client.send("POST funnel", question).json().at("/by/web/steps");

        assertEquals(users(first, begins).size(), steps.at("/0/users").asInt(0), question);
        assertEquals(
                users(first, begins.and(goesOn)).size(), steps.at("/1/users").asInt(0), question);
    }

    private void checkFirstTouch() {
        Filter filter = new Filter(filter().events(), Map.of());
        Map<String, LocalDate> firstDays = facts.stream()
                .filter(filter::matches)
                .collect(Collectors.toMap(Fact::user, Fact::day, (a, b) -> a.isBefore(b) ? a : b));
        String question = "retention?from=-19d&periods=0&cohortTag=country:DE&by=os" + filter.query();

        JsonNode cohorts = client.send("GET " + question).json().at("/by/web/cohorts");

        assertEquals(
                users(
                                filter,
                                fact -> fact.day().equals(firstDays.get(fact.user()))
                                        && "DE".equals(fact.tags().get("country"))
                                        && "web".equals(fact.tags().get("os")))
                        .size(),
                cohorts.findValues("size").stream().mapToInt(JsonNode::asInt).sum(),
                question);
    }

    private Filter filter() {
        Map<String, List<String>> tags = new TreeMap<>();
        TAGS.forEach((key, values) -> {
            if (random.nextInt(3) == 0) {
                tags.put(key, List.of(pick(values), pick(values)));
            }
        });
        return new Filter(
                Stream.generate(() -> pick(EVENTS)).limit(random.nextInt(3)).toList(), tags);
    }

    private Set<String> users(Filter filter, Predicate<Fact> when) {
        return facts.stream()
                .filter(when)
                .filter(filter::matches)
                .map(Fact::user)
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static long often(List<Fact> some, int minDays) {
        return some.stream()
                .collect(Collectors.groupingBy(Fact::user, Collectors.mapping(Fact::day, Collectors.toSet())))
                .values()
                .stream()
                .filter(days -> days.size() >= minDays)
                .count();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static LocalDate today() {
        return TestClock.today();
    }
}
