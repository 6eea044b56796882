package io.rollcall.engine.kept;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.archive.Ageing;
import io.rollcall.platform.time.Days;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Requests and imports that repeat each other, undo, deletion, erasure, compaction, a killed archive job, restores and the
 * clock, in random order and against a plain list. {@code -Dtest.seed=N}, {@code -Dtest.rounds=N} and {@code
 * -Dtest.steps=N} try other orders, and more of them.
 */
@QuarkusTest
class KeptPropertyTest {
    private static final List<String> USERS = Arrays.asList("1", "2", "1048065", "ada", null);
    private static final List<String> AMOUNTS = Arrays.asList(null, null, "5", "-0.000001", "999999999999.999999");
    private static final LocalDate FIRST = LocalDate.parse("2026-01-16");

    /** @param importId null for a request, and once it is too late to undo it */
    private record Arrival(String importId, List<Sent> events) {}

    @Inject
    Keeping keeping;

    @Inject
    Ageing ageing;

    private final List<Arrival> arrivals = new ArrayList<>();
    private final List<List<Sent>> sent = new ArrayList<>();
    private final Map<List<String>, Sent> holders = new HashMap<>();
    private Random random;
    private TestApp app;
    private int week;

    static LongStream seeds() {
        long first = Long.getLong("test.seed", 1);
        return LongStream.range(first, first + Integer.getInteger("test.rounds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void keptEventsAgreeWithAPlainList(long seed) {
        TestClock.set("2026-01-20T12:00:00Z");
        random = new Random(seed);
        app = TestApp.create("{\"hotDays\": 3}");
        for (int step = 0; step < Integer.getInteger("test.steps", 60); step++) {
            int kind = random.nextInt(20);
            switch (kind) {
                case 0, 1, 2, 3, 4, 5 -> send(fresh());
                case 6, 7 -> send(sent.isEmpty() ? fresh() : pick(sent));
                case 8, 9, 10 -> undo();
                case 11 -> deleteDay();
                case 12 -> erase(pick(USERS.subList(0, 4)));
                case 13, 14 -> keeping.compact(app);
                case 15 -> ageing.settle(app);
                case 16, 17 -> ageing.killedAfter(random.nextInt(80), app);
                case 18 -> restore();
                default -> waitOverAWeek();
            }
            assertEquals(expected(), keeping.events(app), "after step " + step + " of kind " + kind);
        }
    }

    private Map<Sent, Integer> expected() {
        Map<Sent, Integer> counts = new HashMap<>();
        for (Arrival arrival : arrivals) {
            Map<Sent, Integer> own = new HashMap<>();
            arrival.events().stream()
                    .filter(event -> event.id() == null)
                    .forEach(event -> own.merge(event, 1, Integer::sum));
            own.forEach((event, count) -> counts.merge(event, count, Math::max));
        }
        firstOfEachId().values().forEach(event -> counts.merge(event.withId(null), 1, Integer::sum));
        return counts;
    }

    /** An id stays with its event for as long as any arrival has that event. */
    private Map<List<String>, Sent> firstOfEachId() {
        holders.values()
                .removeIf(holder ->
                        arrivals.stream().noneMatch(arrival -> arrival.events().contains(holder)));
        arrivals.stream()
                .flatMap(arrival -> arrival.events().stream())
                .filter(event -> event.id() != null)
                .forEach(event -> holders.putIfAbsent(Arrays.asList(event.user(), event.name(), event.id()), event));
        return holders;
    }

    /** An id comes on one of two days, and in one request always on the same. */
    private List<Sent> fresh() {
        LocalDate dayOfIds = FIRST.plusDays(3L * random.nextInt(2));
        return Stream.generate(() -> random.nextInt(3) == 0 ? withId(dayOfIds) : withoutId())
                .limit(1 + random.nextInt(40))
                .toList();
    }

    private Sent withId(LocalDate day) {
        var time = day.atStartOfDay().toInstant(ZoneOffset.UTC).plusMillis(7 + week);
        return Sent.of(pick(USERS), pick(List.of("buy", "view")), time)
                .costing("2.5")
                .withId(week + "-" + random.nextInt(3));
    }

    private Sent withoutId() {
        LocalDate day = FIRST.plusDays(pick(List.of(0, 3, 4)));
        Sent event = Sent.of(
                        pick(USERS),
                        pick(Arrays.asList("buy", "view", null)),
                        day + pick(List.of("", "T23:59:59.999Z")))
                .on(random.nextInt(4) == 0 ? "ios" : null);
        return event.costing(pick(event.user() == null || event.name() == null ? AMOUNTS.subList(2, 5) : AMOUNTS));
    }

    private void send(List<Sent> events) {
        sent.add(events);
        String importId = null;
        if (random.nextBoolean()) {
            importId = keeping.load(app, events);
        } else {
            keeping.post(app, events);
        }
        arrivals.add(new Arrival(importId, new ArrayList<>(events)));
    }

    private void undo() {
        var imports =
                arrivals.stream().filter(arrival -> arrival.importId() != null).toList();
        if (!imports.isEmpty()) {
            Arrival undone = pick(imports);
            keeping.undo(app, undone.importId());
            arrivals.remove(undone);
        }
    }

    private void deleteDay() {
        LocalDate day = FIRST.plusDays(pick(List.of(0, 3, 4)));
        boolean whole =
                random.nextBoolean() || expected().keySet().stream().noneMatch(event -> "buy".equals(event.name()));
        ok(app.delete("days?from=" + day + "&to=" + day + (whole ? "" : "&event=buy")));
        remove(event -> event.day().equals(day) && (whole || "buy".equals(event.name())));
    }

    private void erase(String user) {
        assertEquals(2, app.delete("users/" + user).statusCode() / 100);
        remove(event -> user.equals(event.user()));
    }

    private void restore() {
        byte[] backup = ok(app.get("backup")).asByteArray();
        app = TestApp.unused();
        ok(app.request().body(backup).put("backup"));
    }

    private void waitOverAWeek() {
        TestClock.advance(Duration.ofDays(9));
        ageing.settle(app);
        var winners = List.copyOf(firstOfEachId().values());
        remove(event -> event.id() != null && !winners.contains(event));
        arrivals.replaceAll(arrival -> new Arrival(null, arrival.events()));
        sent.removeIf(events -> events.stream().anyMatch(event -> event.id() != null && !winners.contains(event)));
        week++;
        assertEquals(List.of(), keeping.index(app).slices(Days.ALL, day -> day.unsettled() > 0 || day.inRedis()));
    }

    private void remove(Predicate<Sent> gone) {
        arrivals.forEach(arrival -> arrival.events().removeIf(gone));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
