package io.rollcall.feature.imports;

import static io.rollcall.feature.imports.OrdinaryFilesTest.send;
import static io.rollcall.testing.TestApp.ok;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.archive.Ageing;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import jakarta.inject.Inject;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Imports that overlap live events and each other, their undo, archiving and erasure, in random order and against plain
 * sets. {@code -Dtest.seed=N} and {@code -Dtest.rounds=N} try other orders, and more of them.
 */
@QuarkusTest
class ImportUndoPropertyTest {
    private static final int STEPS = 30;
    private static final String LIVE = "live";
    private static final Executor OWN_THREAD = task -> new Thread(task).start();
    /** Today, a day that stays in Redis, and two that are archived. */
    private static final List<Integer> AGES = List.of(0, 1, 5, 6);

    private static final List<String> USERS = List.of("1", "2", "700", "1048065", "ada", "bob", "zoë");
    private static final List<String> EVENTS = List.of("", "view", "buy");
    private static final List<String> SYSTEMS = List.of("", "ios", "web");

    private record Row(String user, LocalDate day, String event, String os) {
        Map<String, Object> asEvent() {
            var fields = new HashMap<String, Object>(Map.of("user", user, "time", day.toString()));
            fields.putAll(event.isEmpty() ? Map.of() : Map.of("event", event));
            fields.putAll(os.isEmpty() ? Map.of() : Map.of("tags", Map.of("os", os)));
            return fields;
        }

        String asLine() {
            return String.join(",", user, day.toString(), event, os) + "\n";
        }
    }

    @Inject
    Ageing ageing;

    private final Map<String, Set<Row>> byOrigin = new LinkedHashMap<>();
    private Random random;
    private TestApp app;

    static LongStream seeds() {
        long first = Long.getLong("test.seed", 1);
        return LongStream.range(first, first + Integer.getInteger("test.rounds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void undoTakesOutJustWhatItsImportAdded(long seed) {
        TestClock.set("2026-03-20T12:00:00Z");
        random = new Random(seed);
        app = TestApp.create("{\"hotDays\": 3}");
        // Keeps the names that are asked about known.
        record(List.of(new Row("anchor", TestClock.today(), "buy", "ios")));

        for (int step = 0; step < STEPS; step++) {
            switch (random.nextInt(10)) {
                case 0, 1 -> record(rows());
                case 2, 3 -> load(rows());
                case 4 -> allAtOnce();
                case 5, 6 -> undoOne();
                case 7 -> erase(pick(USERS));
                default -> ageing.settle(app);
            }
            check("seed %d, step %d".formatted(seed, step));
        }
        ageing.settle(app);
        assertNotEquals(List.of(), Ageing.files(app));
        while (byOrigin.size() > 1) {
            undoOne();
            check("seed %d, with %d origins left".formatted(seed, byOrigin.size()));
        }
    }

    /** A few users or, now and then, enough under one name to be stored as a bitmap. */
    private List<Row> rows() {
        if (random.nextInt(6) > 0) {
            return Stream.generate(() -> row(pick(USERS))).limit(12).toList();
        }
        var like = row("");
        int first = 1 + random.nextInt(1_000);
        return IntStream.range(first, first + Crowd.MIN_USERS)
                .mapToObj(user -> new Row("" + user, like.day, like.event, like.os))
                .toList();
    }

    private Row row(String user) {
        return new Row(user, TestClock.today().minusDays(pick(AGES)), pick(EVENTS), pick(SYSTEMS));
    }

    /** Two imports, live events and an undo, whose order cannot matter. */
    private void allAtOnce() {
        var files = List.of(rows(), rows());
        var events = rows();
        var ids = files.stream()
                .map(rows -> CompletableFuture.supplyAsync(() -> sendFile(rows), OWN_THREAD))
                .toList();
        var sent = CompletableFuture.runAsync(() -> sendEvents(events), OWN_THREAD);
        undoOne();
        sent.join();
        note(LIVE, events);
        for (int i = 0; i < files.size(); i++) {
            note(ids.get(i).join(), files.get(i));
        }
    }

    private void record(List<Row> rows) {
        sendEvents(rows);
        note(LIVE, rows);
    }

    private void load(List<Row> rows) {
        note(sendFile(rows), rows);
    }

    private void sendEvents(List<Row> rows) {
        ok(app.post("events", rows.stream().map(Row::asEvent).toList()));
    }

    /** Gives the import's id. */
    private String sendFile(List<Row> rows) {
        var file = rows.stream().map(Row::asLine).collect(joining("", "user,time,event,os\n", ""));
        return ok(send(app, file, "tag=os")).path("id");
    }

    private void note(String origin, List<Row> rows) {
        byOrigin.computeIfAbsent(origin, first -> new HashSet<>()).addAll(rows);
    }

    private void undoOne() {
        var ids = byOrigin.keySet().stream()
                .filter(origin -> !origin.equals(LIVE))
                .toList();
        if (!ids.isEmpty()) {
            var id = pick(ids);
            ok(app.delete("imports/{id}", id));
            byOrigin.remove(id);
        }
    }

    private void erase(String user) {
        assertEquals(204, app.delete("users/{user}", user).statusCode());
        byOrigin.values().forEach(rows -> rows.removeIf(row -> row.user.equals(user)));
    }

    private void check(String when) {
        Map.<String, Predicate<Row>>of(
                        "", row -> true,
                        "&event=buy", row -> row.event.equals("buy"),
                        "&tag=os:ios", row -> row.os.equals("ios"))
                .forEach((filter, matches) -> {
                    for (int age : AGES) {
                        var day = TestClock.today().minusDays(age);
                        assertEquals(
                                users(matches.and(row -> row.day.equals(day))),
                                app.count("dau?date=" + day + filter),
                                when + ", " + day + filter);
                    }
                    assertEquals(users(matches), app.count("wau?date=" + TestClock.today() + filter), when + filter);
                });
    }

    private long users(Predicate<Row> matches) {
        return byOrigin.values().stream()
                .flatMap(Set::stream)
                .filter(matches)
                .map(Row::user)
                .distinct()
                .count();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
