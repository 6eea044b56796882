package io.rollcall.engine.ingest;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.redis.Stamps;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestRedis;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test writes as an instance of its own, so the service's marks are left alone. */
@QuarkusTest
class LaneWriterTest {
    @Inject
    RedisCalls calls;

    @Inject
    Apps apps;

    private final String instance = Stamps.random();
    private final String laneKey = Revisions.laneKey(0);
    private TestApp app;

    @BeforeEach
    void createApp() {
        app = TestApp.create();
    }

    @AfterEach
    void dropMark() {
        TestRedis.holderOf(laneKey).call("HDEL", laneKey, instance);
    }

    @Test
    void manyStepsTakeSeveralCallsAndTheLastMovesTheMark() {
        LaneWriter writer = resume();
        List<Long> positions = new ArrayList<>();

        calls.await(writer.write(names(0, 20_000), 77, () -> positions.add(writer.position())));

        assertTrue(positions.size() > 16);
        assertEquals(
                List.of(77L),
                positions.stream().filter(position -> position > 0).toList());
        assertEquals(77, resume().position());
        assertEquals(20_000, storedNames());
    }

    @Test
    void markThatWentBackStopsTheWriterBeforeItWritesAnything() {
        LaneWriter writer = resume();
        calls.await(writer.write(names(0, 1), 10, () -> {}));
        String earlier = (String) TestRedis.holderOf(laneKey).call("HGET", laneKey, instance);
        calls.await(writer.write(names(1, 2), 20, () -> {}));
        TestRedis.holderOf(laneKey).call("HSET", laneKey, instance, earlier);

        assertThrows(RedisDown.class, () -> calls.await(writer.write(names(2, 3), 30, () -> {})));

        assertEquals(2, storedNames());
        assertEquals(10, resume().position());
    }

    @Test
    void writerThatWasReplacedCanWriteNoMore() {
        LaneWriter old = resume();
        calls.await(resume().write(names(0, 1), 10, () -> {}));

        assertThrows(RedisDown.class, () -> calls.await(old.write(names(1, 2), 10, () -> {})));

        assertEquals(1, storedNames());
    }

    @Test
    void newRevisionRefusesOneWriteAndTakesItWhenItIsGivenAgain() {
        LaneWriter writer = resume();
        ok(app.put("", "{\"hotDays\": 5}"));

        assertThrows(LaneWriter.NewRevision.class, () -> calls.await(writer.write(names(0, 1), 10, () -> {})));
        assertEquals(0, storedNames());

        calls.await(writer.write(names(0, 1), 10, () -> {}));
        assertEquals(1, storedNames());
    }

    private LaneWriter resume() {
        return calls.await(LaneWriter.resume(calls, instance, 0, 1, Long.MAX_VALUE));
    }

    private List<Step> names(int from, int to) {
        App found = apps.get(app.name());
        return ListUtils.partition(
                        IntStream.range(from, to).mapToObj(n -> "e=" + n).toList(), 200)
                .stream()
                .map(some -> Step.names(found, some))
                .toList();
    }

    private long storedNames() {
        String key = apps.get(app.name()).key(0, "vocabulary");
        return TestRedis.holderOf(key).number("SCARD", key);
    }
}
