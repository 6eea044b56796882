package io.rollcall.engine.ingest;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.Journal;
import io.rollcall.engine.kept.KeptCompactor;
import io.rollcall.engine.model.Combination;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.ids.Assignments;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Stamps;
import io.rollcall.platform.redis.Topology;
import io.rollcall.platform.time.Moment;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestRedis;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test has a queue of its own, which writes as an instance of its own. A batch takes up ten journal positions. */
@QuarkusTest
class WriteQueueTest {
    private static final LocalDate DAY = LocalDate.parse("2025-03-01");

    @Inject
    Apps apps;

    @Inject
    RedisCalls calls;

    @Inject
    Topology topology;

    @Inject
    Assignments assignments;

    @Inject
    Compactor compactor;

    @Inject
    KeptCompactor keeping;

    @Inject
    Revisions revisions;

    @Inject
    Journal journal;

    private final String instance = Stamps.random();
    private final IngestCounters counters = new IngestCounters(new SimpleMeterRegistry());
    private WriteQueue queue;
    private TestApp app;
    private long end;

    @BeforeEach
    void createQueue() {
        app = TestApp.create();
        queue = new WriteQueue(apps, counters, 0);
    }

    @AfterEach
    void dropMarks() {
        IntStream.range(0, topology.lanes())
                .mapToObj(Revisions::laneKey)
                .forEach(key -> TestRedis.holderOf(key).call("HDEL", key, instance));
    }

    @Test
    void smallBatchPassesALargeOneButTheMarkDoesNot() {
        queue.hold();
        var large = offer(0, 40_000);
        var markAtTheSmall = offer(40_000, 1).thenApply(done -> List.of(queue.stored(), large.isDone()));

        queue.resume(writer());

        assertEquals(List.of(0L, false), markAtTheSmall.join());
        assertEquals(Durability.IN_REDIS, large.join());
        calls.await(queue.check(end));
        assertEquals(20, queue.stored());
        assertEquals(40_001, users());
        assertEquals(0, counters.pending());
    }

    @Test
    void fallingBehindLeavesWaitingAndLaterBatchesToTheJournal() {
        queue.hold();
        var waiting = offer(0, 100);

        queue.fallBehind("it is away");
        var later = offer(100, 1);
        queue.resume(writer());

        assertEquals(List.of(Durability.IN_JOURNAL, Durability.IN_JOURNAL), List.of(waiting.join(), later.join()));
        assertEquals("it is away", queue.outage().orElseThrow().reason());
        assertEquals(101, counters.pending());
        assertEquals(0, counters.queued());
        assertEquals(0, users());
    }

    @Test
    void batchThatHasWaitedTooLongGoesToTheJournal() {
        queue.hold();
        var waiting = offer(0, 1);

        queue.expire(Duration.ofHours(1).toNanos());
        assertEquals(1, counters.queued());
        queue.expire(0);

        assertEquals(Durability.IN_JOURNAL, waiting.join());
    }

    @Test
    void idleQueueNoticesThatRedisHasLostItsWrites() {
        start();
        offer(0, 1).join();

        dropMarks();
        calls.await(queue.check(end));

        assertTrue(queue.outage().orElseThrow().reason().contains("lost writes"));
    }

    @Test
    void roundThatMeetsANewRevisionIsStoredAllTheSame() {
        start();
        ok(app.put("", "{\"hotDays\": 5}"));

        assertEquals(Durability.IN_REDIS, offer(0, 3).join());

        assertEquals(3, users());
    }

    @Test
    void batchWhoseAppHasAnotherTimeZoneByNowIsLeftToTheReplay() {
        queue.hold();
        var dated = offer(0, 3);
        ok(app.put("", "{\"timeZone\": \"Asia/Tokyo\"}"));

        queue.resume(writer());

        assertEquals(Durability.IN_JOURNAL, dated.join());
        assertEquals(0, users());
    }

    private void start() {
        queue.hold();
        queue.resume(writer());
    }

    private RoundWriter writer() {
        var lanes = IntStream.range(0, topology.lanes())
                .mapToObj(
                        lane -> calls.await(LaneWriter.resume(calls, instance, lane, topology.lanes(), Long.MAX_VALUE)))
                .toList();
        return new RoundWriter(lanes, topology, assignments, compactor, keeping, revisions);
    }

    private CompletableFuture<Durability> offer(int firstUser, int users) {
        var events = IntStream.range(firstUser, firstUser + users)
                .mapToObj(user -> new Event(UserId.of(user), new Moment.Day(DAY), Combination.PLAIN))
                .toList();
        var dated = new DatedEvents(apps.get(app.name()), events, List.of());
        end += 10;
        counters.accepted(users);
        return Uni.createFrom()
                .<Durability>emitter(caller -> {
                    var ack = new PendingAck(caller, journal);
                    ack.stored();
                    queue.offer(new WriteQueue.Entry(ack, dated, end - 10, end));
                    queue.pump();
                })
                .subscribeAsCompletionStage();
    }

    private long users() {
        return app.count("dau?date=" + DAY);
    }
}
