package io.rollcall.engine.sample;

import static io.rollcall.engine.model.EventFilter.ANY;
import static io.rollcall.engine.sample.BareSamples.APP;
import static io.rollcall.engine.sample.BareSamples.TODAY;
import static io.rollcall.engine.sample.BareSamples.filter;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.deletion.Tombstones;
import io.rollcall.engine.journal.Journal;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Removal;
import io.rollcall.engine.sample.sketch.UserHash;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.StoreVersion;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Stamps;
import io.rollcall.platform.time.Days;
import io.rollcall.testing.TestApp;
import io.vertx.redis.client.Command;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several copies around one log of the test's own, whose rounds the test makes one at a time. */
@QuarkusTest
class ExchangeTest {
    private static final LocalDate YESTERDAY = TODAY.minusDays(1);

    @Inject
    RedisCalls calls;

    @Inject
    Journal journal;

    @Inject
    Apps apps;

    @Inject
    Tombstones tombstones;

    @Inject
    Clock clock;

    private Path directory;
    private String name;
    private String app;
    private StoreVersion version;

    private final class Copy {
        final Sample sample = BareSamples.empty();
        final Exchange exchange;

        Copy(String file) {
            exchange = new Exchange(
                    sample,
                    new SampleLog(calls, name),
                    new SampleFile(directory.resolve(file), sample),
                    new Backfill(sample, journal, apps, tombstones, clock),
                    version);
            exchange.load();
            exchange.sync();
        }

        void record(LocalDate day, long first, long end) {
            var visit = BareSamples.combination("visit");
            LongStream.range(first, end).forEach(id -> sample.add(app, visit, day, UserHash.of(id)));
            exchange.sync();
        }

        void delete(LocalDate day) {
            exchange.publish(new Change.RemovedEvents(app, 1, new Removal.OfDays(null, Days.of(day))));
        }

        long count(EventFilter filter, LocalDate day) {
            exchange.sync();
            var question = new SampleQuery(app, filter, Days.of(day), true);
            return new FleetSample(question, List.of(sample.excerpt(question)), 0)
                    .estimate(question.days(), 1)
                    .count();
        }
    }

    @BeforeEach
    void open(@TempDir Path temporary) {
        directory = temporary;
        name = "test-" + Stamps.random();
        app = apps.get(TestApp.create().name()).incarnation();
        version = new StoreVersion();
        version.found(StoreVersion.CURRENT);
    }

    @AfterEach
    void loseTheLog() {
        calls.await(Call.of(Command.DEL, key("2")).arg(key("2:head")));
    }

    @Test
    void copyPutsItselfBackIntoAnEmptyRedisEvenAfterARestart() {
        new Copy("one").record(TODAY, 0, 40_000);
        loseTheLog();

        assertEquals(40_000, new Copy("one").count(ANY, TODAY));
        assertEquals(40_000, new Copy("new").count(ANY, TODAY));
    }

    @Test
    void olderSnapshotBringsNoDeletedUserBack() {
        var one = new Copy("one");
        one.record(YESTERDAY, 0, 100);
        one.record(TODAY, 0, 10);
        copy("2", "saved");
        one.delete(YESTERDAY);
        one.record(YESTERDAY, 200, 203);
        one.exchange.publish(new Change.ErasedUser(app, 1, UserHash.of(4)));
        copy("saved", "2");
        calls.await(Call.of(Command.DEL, key("saved")).arg(key("saved:head")));

        var newcomer = new Copy("new");
        assertEquals(100, newcomer.count(ANY, YESTERDAY));

        for (var copy : List.of(one, newcomer)) {
            assertEquals(3, copy.count(ANY, YESTERDAY));
            assertEquals(9, copy.count(ANY, TODAY));
        }
    }

    @Test
    void copyThatMissedADeletionDoesNotUndoItWhetherItIsPutBackFirstOrLast() {
        var one = new Copy("one");
        one.record(YESTERDAY, 0, 100);
        var first = new Copy("first");
        var last = new Copy("last");
        one.delete(YESTERDAY);
        one.record(YESTERDAY, 200, 203);
        loseTheLog();

        first.record(TODAY, 0, 7);
        one.exchange.sync();

        for (var copy : List.of(last, first, one, new Copy("new"))) {
            assertEquals(3, copy.count(ANY, YESTERDAY));
            assertEquals(7, copy.count(ANY, TODAY));
        }
    }

    @Test
    void dayOfSeveralPagesArrivesWhole() {
        var one = new Copy("one");
        for (var event : List.of("a", "b", "c")) {
            var combination = BareSamples.combination(event);
            LongStream.range(0, 45_000).forEach(id -> one.sample.add(app, combination, TODAY, UserHash.of(id)));
        }
        one.exchange.sync();

        assertEquals(45_000, new Copy("new").count(filter("c"), TODAY));
    }

    @Test
    void logOfVersion1IsFollowedAndTakenOverWhenThatHasLeft() throws IOException {
        version = new StoreVersion();
        version.found(1);
        var one = new Copy("one");
        var changes = new String(FormatsTest.golden("v1/changes"), StandardCharsets.ISO_8859_1);
        assertEquals(APP.length(), app.length());
        calls.await(Call.of(Command.XADD, key("1"))
                .args(List.of("1774915200000-3", "after", "0-0", "changes"))
                .arg(changes.replace(APP, app).getBytes(StandardCharsets.ISO_8859_1)));
        calls.await(Call.of(Command.HSET, key("1:head")).args(List.of("last", "1774915200000-3", "bytes", "500")));
        one.record(TODAY, 42, 44);
        one.exchange.compact();

        assertEquals(3, one.count(ANY, TODAY));
        assertThrows(Unavailable.class, () -> one.delete(TODAY));
        assertEquals(1, calls.await(Call.of(Command.XLEN, key("1"))).toInteger());
        assertEquals(0, calls.await(Call.of(Command.EXISTS, key("2"))).toInteger());

        version.found(StoreVersion.CURRENT);
        one.exchange.sync();

        assertEquals(
                0,
                calls.await(Call.of(Command.EXISTS, key("1")).arg(key("1:head")))
                        .toInteger());
        assertEquals(3, new Copy("new").count(ANY, TODAY));
        assertEquals(1, new Copy("new").count(filter("café", "platform:ios"), TODAY));
    }

    @Test
    void rewrittenLogGivesANewcomerTheSampleAndAReaderNoGap() {
        var one = new Copy("one");
        var other = new Copy("other");
        one.record(YESTERDAY, 0, 40_000);
        one.record(TODAY, 0, 10);
        one.delete(YESTERDAY);
        // The journal has given it the events of other tests too.
        one.sample.forgetApps(any -> !any.equals(app));
        long grown = new SampleLog(calls, name).read(LogPosition.START).grown();

        one.exchange.compact();

        assertTrue(new SampleLog(calls, name).read(LogPosition.START).grown() < grown / 100);
        for (var copy : List.of(other, new Copy("new"))) {
            assertEquals(0, copy.count(ANY, YESTERDAY));
            assertEquals(10, copy.count(ANY, TODAY));
        }
    }

    private void copy(String from, String to) {
        for (var suffix : List.of("", ":head")) {
            calls.await(Call.of(Command.COPY, key(from + suffix))
                    .arg(key(to + suffix))
                    .arg("REPLACE"));
        }
    }

    private String key(String suffix) {
        return Partitions.prefix(Partitions.HOME) + name + "-" + suffix;
    }
}
