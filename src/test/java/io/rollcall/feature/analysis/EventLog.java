package io.rollcall.feature.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import io.restassured.response.Response;
import io.rollcall.testing.TestApp;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;

/** A seeded log with ties in time, equal events, guests and a day of 25 hours, and the plain answers to questions about it. */
public final class EventLog {
    public static final ZoneId ZONE = ZoneId.of("America/New_York");
    public static final String SETTINGS = "{\"timeZone\": \"America/New_York\", \"hotDays\": 3}";
    /** The clocks go back on the fourth day. */
    public static final LocalDate FIRST = LocalDate.of(2025, 10, 30);

    public static final int DAYS = 10;
    public static final List<String> EVENTS = List.of("view", "cart", "order");
    public static final List<String> SYSTEMS = List.of("android", "ios");
    public static final List<String> USERS = IntStream.range(0, 60)
            .mapToObj(n -> n % 3 == 0 ? "user-" + n : "" + n * 50_000)
            .toList();

    /** The user, the tag and the amount may be null. */
    public record Sent(String user, Instant time, String event, String os, BigDecimal amount) {
        public LocalDate day() {
            return LocalDate.ofInstant(time, ZONE);
        }

        public String group() {
            return Objects.requireNonNullElse(os, "(none)");
        }

        Map<String, Object> json() {
            Map<String, Object> json = new HashMap<>(Map.of("time", time.toString(), "event", event));
            json.put("user", user);
            json.put("tags", os == null ? null : Map.of("os", os));
            json.put("amount", amount);
            json.values().removeIf(Objects::isNull);
            return json;
        }
    }

    /** A funnel. {@code inTime} takes a try's first event and a later one. */
    public record Rule(List<Predicate<Sent>> steps, BiPredicate<Sent, Sent> inTime, boolean sameDay) {}

    public final List<Sent> events = new ArrayList<>();

    public EventLog(Random random, int visits) {
        for (int visit = 0; visit < visits; visit++) {
            String user = random.nextInt(20) == 0 ? null : USERS.get(random.nextInt(USERS.size()));
            Instant time = FIRST.atStartOfDay(ZONE).toInstant().plusSeconds(600L * random.nextInt(DAYS * 144 - 12));
            for (int left = random.nextInt(5); left >= 0; left--) {
                String event = user == null ? "order" : EVENTS.get(random.nextInt(EVENTS.size()));
                String os = random.nextInt(4) == 0 ? null : SYSTEMS.get(random.nextInt(2));
                var sent = new Sent(
                        user,
                        time,
                        event,
                        os,
                        event.equals("order") ? BigDecimal.valueOf(random.nextInt(-500, 5000), 2) : null);
                events.addAll(Collections.nCopies(random.nextInt(10) == 0 ? 2 : 1, sent));
                time = time.plusMillis(List.of(0, 0, 1, 90_500, 1_800_000).get(random.nextInt(5)));
            }
        }
    }

    /** Sends the events of some days in one request. */
    public Response send(TestApp app, Predicate<LocalDate> days) {
        return app.post(
                "events",
                events.stream()
                        .filter(sent -> days.test(sent.day()))
                        .map(Sent::json)
                        .toList());
    }

    public List<Sent> where(Predicate<Sent> wanted) {
        return events.stream().filter(wanted).toList();
    }

    /** The events, the users and the amount. */
    public static List<String> total(List<Sent> some) {
        BigDecimal amount =
                some.stream().map(Sent::amount).filter(Objects::nonNull).reduce(BigDecimal.ZERO, BigDecimal::add);
        long users = some.stream()
                .map(Sent::user)
                .filter(Objects::nonNull)
                .distinct()
                .count();
        return List.of("" + some.size(), "" + users, plain(amount));
    }

    public static List<String> total(JsonNode answer) {
        return List.of(
                answer.required("events").asText(),
                answer.required("users").asText(),
                plain(answer.required("amount").decimalValue()));
    }

    public static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    /** For each user who began, the times of the steps of their earliest furthest try. It tries every choice of events. */
    public Map<String, List<Instant>> tries(Rule rule, Predicate<Sent> begins) {
        Map<String, List<Instant>> best = new HashMap<>();
        for (String user : USERS) {
            List<Sent> own = new ArrayList<>(where(sent -> user.equals(sent.user())));
            own.sort(Comparator.comparing(Sent::time));
            for (int first = 0; first < own.size(); first++) {
                if (begins.test(own.get(first)) && rule.steps().get(0).test(own.get(first))) {
                    best.merge(user, extend(rule, own, List.of(first)), EventLog::better);
                }
            }
        }
        return best;
    }

    private static List<Instant> extend(Rule rule, List<Sent> own, List<Integer> taken) {
        List<Instant> best = taken.stream().map(n -> own.get(n).time()).toList();
        Sent last = own.get(taken.get(taken.size() - 1));
        for (int n = 0; n < own.size() && taken.size() < rule.steps().size(); n++) {
            Sent next = own.get(n);
            if (!taken.contains(n)
                    && rule.steps().get(taken.size()).test(next)
                    && !next.time().isBefore(last.time())
                    && (rule.sameDay() || next.day().isAfter(last.day()))
                    && rule.inTime().test(own.get(taken.get(0)), next)) {
                best = better(best, extend(rule, own, ListUtils.union(taken, List.of(n))));
            }
        }
        return best;
    }

    private static List<Instant> better(List<Instant> one, List<Instant> other) {
        int order = one.size() != other.size()
                ? other.size() - one.size()
                : Arrays.compare(one.toArray(Instant[]::new), other.toArray(Instant[]::new));
        return order <= 0 ? one : other;
    }
}
