package io.rollcall.chaos;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.testing.Machine;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.RedisDeployment;
import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import io.rollcall.testing.Settled;
import io.rollcall.testing.TestApp;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Two instances take events and links in a random order, through kills, an outage and a failover that loses writes. After
 * each request one of them is asked a question, and an exact answer must be the oracle's. {@code -Dchaos.seed} chooses
 * other requests.
 */
@Tag("chaos")
class PeopleChaosIT {
    private static final long SEED = Long.getLong("chaos.seed", 1);
    private static final int DAYS = 6;
    private static final int USERS = 40;
    private static final List<String> EVENTS = List.of("open", "buy");
    private static final String HOME = Partitions.prefix(Partitions.HOME);

    private final SplittableRandom random = new SplittableRandom(SEED);
    private final PeopleOracle oracle = new PeopleOracle();
    private final LocalDate today = LocalDate.now(ZoneOffset.UTC);
    private final Set<Service> down = new HashSet<>();
    private Fleet fleet;
    private TestApp app;
    private int sent;
    private int exactAnswers;
    private int inexactAnswers;

    /** The visitors whose links every server has, so that a rival link may go to either instance. */
    private Set<String> safelyLinked = Set.of();

    @Test
    void everyExactAnswerIsTheOracles() {
        try (var started = new Fleet(RedisDeployment.sentinel())) {
            fleet = started;
            fleet.awaitReplicas();
            app = TestApp.unused(37).on(fleet.instances.get(0));
            assertEquals(201, app.put("", "{}").statusCode());
            try {
                for (Runnable fault : List.<Runnable>of(() -> {}, this::kill, this::outage, this::failover)) {
                    traffic(25);
                    fault.run();
                    traffic(10);
                    assertSettles();
                }
            } catch (AssertionError | RuntimeException e) {
                System.out.println(fleet.logs());
                throw new AssertionError("seed " + SEED + ": " + e, e);
            }
        }
        System.out.printf(
                "%d events; on the way, %d exact answers and %d others%n", sent, exactAnswers, inexactAnswers);
        assertTrue(exactAnswers > 20 && inexactAnswers > 20, "too few of one kind of answer for the test to show much");
    }

    /** Just after links, so that the victim is likely to be moving them. */
    private void kill() {
        int which = random.nextInt(2);
        Service victim = fleet.instances.get(which);
        IntStream.range(0, 5).forEach(n -> send(which));
        pause(random.nextInt(120));
        fleet.kill(victim);
        down.add(victim);
        traffic(15);
        fleet.awaitReady(victim.launch());
        down.clear();
    }

    /** Every server stands still, and an instance is killed with links in its journal. */
    private void outage() {
        fleet.redis.servers().forEach(RedisServer::freeze);
        IntStream.range(0, 30).forEach(n -> send(n % 2));
        Service victim = fleet.instances.get(random.nextInt(2));
        fleet.kill(victim);
        down.add(victim);
        fleet.redis.servers().forEach(RedisServer::thaw);
        traffic(10);
        fleet.awaitReady(victim.launch());
        down.clear();
    }

    /** The master of the links takes some, and is killed before its replica has them. */
    private void failover() {
        fleet.awaitReplicas();
        RedisServer master = fleet.redis.masterOf(HOME);
        RedisServer replica = fleet.redis.replicaOf(master);
        replica.freeze();
        master.call("CLIENT", "KILL", "TYPE", "replica");
        traffic(15);
        master.kill();
        replica.thaw();
        IntStream.range(0, 10).forEach(n -> send(n % 2));
        Machine.await("a failover", () -> replica.info("role").equals("master"));
        traffic(10);
        master.restart();
        fleet.redis.rejoin(master, replica);
    }

    private void traffic(int requests) {
        for (int i = 0; i < requests; i++) {
            send(anInstance());
            // Some questions come before the merge, some during it, and some after.
            for (int asked = random.nextInt(1, 6); asked > 0; asked--) {
                ask(fleet.instances.get(anInstance()));
                pause(random.nextInt(50));
            }
        }
    }

    private int anInstance() {
        int which = random.nextInt(2);
        return down.contains(fleet.instances.get(which)) ? 1 - which : which;
    }

    private void send(int which) {
        boolean identify = random.nextInt(4) == 0;
        List<String> items = new ArrayList<>();
        for (int left = random.nextInt(1, 6); left > 0; left--) {
            // Old visitors come back, and new ones keep coming.
            int visitor = random.nextInt(Math.max(0, sent / 3 - 40), sent / 3 + 10);
            int number = random.nextInt(USERS);
            String user = List.of("" + (1_000_000L * number + 100_000), "user-" + number)
                    .get(number % 2);
            // Which of two links is first is only certain within one journal.
            boolean mayLink = visitor % 2 == which || safelyLinked.contains("" + visitor);
            boolean link = mayLink && (identify || random.nextInt(6) == 0);
            boolean anonymous = !link && random.nextInt(4) > 0;
            String ids = (anonymous ? "" : "\"user\": \"" + user + "\"" + (link ? ", " : ""))
                    + (link || anonymous ? "\"anonymousId\": " + visitor : "");
            if (link) {
                oracle.link("" + visitor, user);
            }
            if (!identify) {
                items.add("{" + ids + ", " + event(anonymous ? "" + visitor : user, anonymous) + "}");
            } else if (link) {
                items.add("{" + ids + "}");
            }
        }
        QuickClient.of(app, fleet.instances.get(which))
                .send(identify ? "POST identify" : "POST events", items.toString())
                .json();
    }

    private String event(String id, boolean anonymous) {
        var done = new PeopleOracle.Done(
                id,
                anonymous,
                today.minusDays(random.nextInt(DAYS)),
                EVENTS.get(random.nextInt(2)),
                random.nextInt(100));
        oracle.add(done);
        return "\"event\": \"%s\", \"amount\": %d, \"time\": \"%s\""
                .formatted(
                        done.event(),
                        done.amount(),
                        done.day().atStartOfDay(ZoneOffset.UTC).toInstant().plusMillis(++sent));
    }

    private void ask(Service instance) {
        LocalDate from = today.minusDays(random.nextInt(DAYS));
        boolean totals = random.nextBoolean();
        var answer = QuickClient.of(app, instance)
                .send("GET %s?from=%s&to=%s".formatted(totals ? "totals" : "active", from, today));
        if (answer.status() != 200 || !answer.json().get("exact").asBoolean()) {
            inexactAnswers++;
            return;
        }
        exactAnswers++;
        Predicate<PeopleOracle.Done> inRange = done -> !done.day().isBefore(from);
        assertEquals(
                oracle.people(inRange).size(),
                answer.json().get(totals ? "users" : "count").asInt(),
                answer::body);
        if (totals) {
            assertTotals(oracle.events(inRange), answer.json());
        }
    }

    private void assertSettles() {
        for (Service instance : fleet.instances) {
            TestApp there = app.on(instance);
            Machine.await(
                    "exact counts", () -> Boolean.TRUE.equals(there.get("dau").path("exact")));
            for (LocalDate day :
                    today.minusDays(DAYS - 1).datesUntil(today.plusDays(1)).toList()) {
                for (String event : EVENTS) {
                    Predicate<PeopleOracle.Done> matching =
                            done -> done.day().equals(day) && done.event().equals(event);
                    String set = "{\"active\": {\"from\": \"%s\", \"to\": \"%<s\", \"event\": \"%s\"}}"
                            .formatted(day, event);
                    assertEquals(withoutMarks(oracle.people(matching).stream()), members(there, set), set);
                    assertTotals(
                            oracle.events(matching),
                            Settled.answer(
                                    () -> there.get("totals?from={from}&to={to}&event={event}", day, day, event)));
                }
            }
            assertEquals(
                    withoutMarks(oracle.people(done -> true).stream().filter(person -> person.startsWith("?"))),
                    members(there, "{\"anonymous\": true}"));
        }
        for (String user : oracle.people(done -> !done.anonymous())) {
            var own = Settled.answer(() -> app.get("users/{user}/events?limit=1000", user))
                    .get("events");
            assertEquals(
                    oracle.events(done -> oracle.personOf(done).equals(user)).size(), own.size(), user);
        }
        safelyLinked = oracle.linked();
    }

    private static void assertTotals(List<PeopleOracle.Done> events, JsonNode totals) {
        assertEquals(events.size(), totals.get("events").asInt(), totals::toString);
        assertEquals(
                events.stream().mapToInt(PeopleOracle.Done::amount).sum(),
                totals.get("amount").asInt(),
                totals::toString);
    }

    private static List<String> withoutMarks(Stream<String> people) {
        return people.map(person -> person.replace("?", "")).sorted().toList();
    }

    private static List<String> members(TestApp there, String set) {
        return Settled.answer(() -> there.post("query/members?limit=1000", set))
                .get("users")
                .valueStream()
                .map(JsonNode::asText)
                .sorted()
                .toList();
    }

    private static void pause(int millis) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
    }
}
