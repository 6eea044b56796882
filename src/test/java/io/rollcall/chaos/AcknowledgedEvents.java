package io.rollcall.chaos;

import static io.rollcall.testing.TestApp.ok;
import static java.util.stream.Collectors.toCollection;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.rollcall.testing.RedisServer;
import io.rollcall.testing.TestApp;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Every acknowledged event, in plain sets. */
final class AcknowledgedEvents {
    static final int DAYS = 3;

    /** An event, which has no name or is a purchase. A user's purchases on one day are equal, and so only their ids differ. */
    record Visit(String user, LocalDate day, boolean purchase, long id) {
        String json() {
            return "{\"user\": \"" + user + "\", \"time\": \"" + day
                    + (purchase ? "\", \"event\": \"buy\", \"amount\": 2, \"id\": " + id + "}" : "\"}");
        }
    }

    final LocalDate today = LocalDate.now(ZoneOffset.UTC);
    private final Set<Visit> visits = ConcurrentHashMap.newKeySet();
    private final Set<String> storedUsers = ConcurrentHashMap.newKeySet();

    void acknowledged(List<Visit> batch, boolean inRedis) {
        visits.addAll(batch);
        if (inRedis) {
            batch.forEach(visit -> storedUsers.add(visit.user()));
        }
    }

    int events() {
        return visits.size();
    }

    /** How many users have had a 200, and so must be in any count that claims to be exact. */
    int storedUsers() {
        return storedUsers.size();
    }

    void assertCounts(TestApp app) {
        for (int back = 0; back < DAYS; back++) {
            LocalDate day = today.minusDays(back);
            assertEquals(users(visit -> visit.day().equals(day)).size(), app.count("dau?date=" + day), "on " + day);
        }
        assertEquals(users(visit -> true).size(), app.count("wau?date=" + today), "in the week");
        assertEquals(users(Visit::purchase).size(), app.count("mau?event=buy&date=" + today), "buyers");
        var totals = ok(app.get("totals?event=buy&from=" + today.minusDays(DAYS - 1) + "&to=" + today))
                .jsonPath();
        long purchases = visits.stream().filter(Visit::purchase).count();
        assertEquals(purchases, totals.getLong("events"), "purchases");
        assertEquals(2 * purchases, totals.getLong("amount"), "revenue");
    }

    void assertMembers(TestApp app) {
        for (int back = 0; back < DAYS; back++) {
            LocalDate day = today.minusDays(back);
            Set<String> missing = users(visit -> visit.day().equals(day));
            List<String> strangers = members(app, day).stream()
                    .filter(user -> !missing.remove(user))
                    .toList();
            assertEquals(List.of(), strangers, "listed on " + day + " twice, or without an event");
            assertEquals(Set.of(), missing, "not listed on " + day);
        }
    }

    /** Reads the dictionaries themselves: no position has two ids, and no id has two positions in its app. */
    static void assertOnePositionEach(List<RedisServer> masters) {
        Set<String> taken = new HashSet<>();
        Set<String> placed = new HashSet<>();
        for (RedisServer master : masters) {
            for (String bucket : master.keys("*:ids:[0-9]*")) {
                if (bucket.contains(":kept:")) {
                    continue;
                }
                String dictionary = bucket.substring(0, bucket.lastIndexOf(':'));
                String incarnation = bucket.split(":", 4)[2];
                List<?> pairs = (List<?>) master.call("HGETALL", bucket);
                for (int i = 0; i < pairs.size(); i += 2) {
                    Object position = pairs.get(i + 1);
                    assertTrue(
                            taken.add(dictionary + " " + position), () -> "two ids at " + position + " in " + bucket);
                    assertTrue(
                            placed.add(incarnation + " " + pairs.get(i)),
                            () -> "an id's second position is in " + bucket);
                }
            }
        }
        assertFalse(taken.isEmpty(), "no dictionary was found");
    }

    private Set<String> users(Predicate<Visit> which) {
        return visits.stream().filter(which).map(Visit::user).collect(toCollection(HashSet::new));
    }

    private static List<String> members(TestApp app, LocalDate day) {
        var active = Map.of("active", Map.of("from", day.toString(), "to", day.toString()));
        List<String> members = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            var page = ok(app.post("query/members?limit=10000" + (cursor.isEmpty() ? "" : "&cursor=" + cursor), active))
                    .as(Page.class);
            members.addAll(page.users());
            cursor = page.next();
        }
        return members;
    }

    @JsonIgnoreProperties(ignoreUnknown = true)
    private record Page(List<String> users, String next) {}
}
