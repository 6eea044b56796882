package io.rollcall.engine.archive;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.days.Leases;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Counts;
import io.rollcall.engine.query.DayReader;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.time.Days;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import io.rollcall.testing.TestRedis;
import jakarta.inject.Inject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ArchiveTest {
    private static final LocalDate OLD = LocalDate.of(2024, 2, 29);
    private static final String FAR = "" + Position.SEGMENT_BITS;

    @Inject
    Ageing ageing;

    @Inject
    Apps apps;

    @Inject
    DayIndexes indexes;

    @Inject
    Counts counts;

    @Inject
    DayReader history;

    @Inject
    Leases leases;

    @Inject
    ArchivedApps archivedApps;

    private TestApp app;

    @BeforeEach
    void createApp() {
        TestClock.set("2026-03-10T12:00:00Z");
        app = TestApp.create("{\"hotDays\": 2}");
    }

    @Test
    void redisKeepsTheHotDaysAloneAndWindowsReadTheRest() {
        LocalDate today = TestClock.today();
        for (int age = 0; age < 4; age++) {
            Ageing.crowd(app, today.minusDays(age), age * 100, 700);
        }

        ageing.settle(app);

        assertEquals(2, AppKeys.of(app).matching("day:*").size());
        assertEquals(2, Ageing.files(app).size());
        assertEquals(1000, app.count("wau"));
        app.record("999", today.minusDays(3));
        app.record("5000", today.minusDays(3));
        assertEquals(1001, app.count("wau"));
        assertEquals(701, app.count("dau?date=" + today.minusDays(3)));
    }

    @Test
    void questionThatReadItsIndexBeforeTheSwitchMissesNoOne() {
        Ageing.crowd(app, OLD, 0, 700);
        Ageing.crowd(app, OLD.plusDays(1), 100, 700);
        var both = new Days(OLD, OLD.plusDays(1));
        DayIndex one = indexes.of(apps.get(app.name()), EventFilter.ANY, Days.of(OLD));
        DayIndex two = indexes.of(apps.get(app.name()), EventFilter.ANY, both);

        ageing.settle(app);
        Ageing.crowd(app, OLD, 0, 600);

        assertEquals(700, counts.count(one, 1, Audience.EVERYONE));
        assertEquals(800, counts.count(two, 1, Audience.EVERYONE));
        assertEquals(600, counts.count(two, 2, Audience.EVERYONE));
        assertEquals(both.stream().toList(), history.daysOf(two, new Position(0, 650), OLD));
    }

    @Test
    void readerWhoseFileIsReplacedUnderItFollowsTheDay() {
        // More days than are fetched together, so that the last one's file is opened after the first day has been
        // given.
        LocalDate last = OLD.plusDays(16);
        new Days(OLD, last).stream().forEach(day -> app.record("1", day));
        ageing.settle(app);
        DayIndex index = indexes.of(apps.get(app.name()), EventFilter.ANY, new Days(OLD, last));
        var sizes = new ArrayList<Integer>();

        history.days(index, 0, index.days(), (day, users) -> {
            sizes.add(users.count());
            if (day.equals(OLD)) {
                app.record("3", last);
                ageing.settle(app);
            }
        });

        assertEquals(List.of(17, 2), List.of(sizes.size(), sizes.get(16)));
    }

    @Test
    void archiverKilledAtAnyStepLosesNothingAndLeavesNoOrphan() {
        boolean killed = true;
        int step = 0;
        for (; killed; step++) {
            app = TestApp.create();
            app.record("1", OLD);
            app.record(FAR, OLD);
            ageing.settle(app);
            app.record("2", OLD);

            killed = ageing.killedAfter(step, app);

            assertEquals(List.of("1", "2", FAR), Ageing.members(app, OLD), "killed before step " + step);
            ageing.settle(app);
            assertEquals(List.of("1", "2", FAR), Ageing.members(app, OLD), "resumed at step " + step);
            assertEquals(2, Ageing.files(app).size(), "files after step " + step);
            assertEquals(List.of(), AppKeys.of(app).matching("day:*"));
        }
        assertTrue(step > 5, "it took only " + step + " steps");
    }

    @Test
    void eventsThatComeBetweenTheStepsAreKept() {
        app.record("100", OLD, "pay");

        ageing.settle(app, step -> {
            if (step < 12) {
                app.record("" + step, OLD);
            }
        });

        assertEquals(13, Ageing.members(app, OLD).size());
        ok(app.delete("days?from={day}&to={day}&event=pay", OLD, OLD));
        assertEquals(12, Ageing.members(app, OLD).size());
    }

    @Test
    void archiverThatLostItsTurnUnawaresDoesNotSwitch() {
        app.record("1", OLD);
        app.record("2", OLD);
        String incarnation = AppKeys.of(app).incarnation();

        // It stands still between its upload and its switch, while another takes its file for litter.
        ageing.settle(app, step -> {
            if (step == 3) {
                assertEquals(1, Ageing.files(app).size());
                TestRedis.keys("*lease-" + incarnation)
                        .forEach(key -> TestRedis.holderOf(key).call("DEL", key));
                // An app that keeps its days hot has nothing to do but sweep.
                ok(app.put("", "{\"hotDays\": 36600}"));
                ageing.settle(app);
                ok(app.put("", "{\"hotDays\": 2}"));
                assertEquals(List.of(), Ageing.files(app));
            }
        });

        assertEquals(List.of("1", "2"), Ageing.members(app, OLD));
    }

    @Test
    void nothingMovesWhileAnotherHoldsTheLease() {
        app.record("1", OLD);

        try (var lease = leases.await(AppKeys.of(app).incarnation())) {
            ageing.settle(app);
            assertEquals(List.of(), Ageing.files(app));
        }
        ageing.settle(app);

        assertEquals(1, Ageing.files(app).size());
    }

    @Test
    void undoingANamedEventSparesUnnamedOnesOnEitherSideOfTheSwitch() {
        LocalDate next = OLD.plusDays(1);
        app.record("1", OLD);
        app.record("1", next, "pay");
        app.record("2", next, "pay");
        ageing.settle(app);
        app.record("1", OLD, "pay");
        app.record("2", OLD, "pay");
        app.record("1", next);

        ok(app.delete("days?from={from}&to={to}&event=pay", OLD, next));

        assertEquals(List.of("1"), Ageing.members(app, OLD));
        assertEquals(List.of("1"), Ageing.members(app, next));
        assertProblem(app.get("dau?event=pay"), 404, "pay");
        ok(app.delete("days?from={from}&to={to}", OLD, next));
        ageing.settle(app);
        assertEquals(List.of(), Ageing.files(app));
        assertEquals(0, archivedApps.bytes(apps.get(app.name())));
    }

    @Test
    void erasedUserIsInNoFile() throws Exception {
        LocalDate day = TestClock.today().minusDays(3);
        List.of("7", "8", FAR).forEach(user -> app.record(user, day, "pay"));
        app.record("7", day);
        ageing.settle(app);
        assertEquals(3, app.count("wau"));

        List<Path> first = Ageing.files(app).subList(0, 2);

        ageing.erase(app, "7");

        assertEquals(2, app.count("wau"));
        assertEquals(2, app.count("dau?event=pay&date=" + day));
        ageing.settle(app);
        assertEquals(4, Ageing.files(app).size(), "the rows and the kept events of two segments");
        assertEquals(List.of(), first.stream().filter(Files::exists).toList());
        assertEquals(List.of("8", FAR), Ageing.members(app, day));
    }

    @Test
    void crowdedDayIsCutIntoFilesOfWhichALateEventReplacesOne() {
        byte[] bitmap = new byte[10 * Position.SEGMENT_BYTES];
        new Random(1).nextBytes(bitmap);
        bitmap[0] = 0;
        ok(app.request().body(bitmap).post("bitmaps/" + OLD));
        long users = app.count("dau?date=" + OLD);
        ageing.settle(app);
        List<Path> before = Ageing.files(app);

        app.record("0", OLD);
        ageing.settle(app);

        assertEquals(10, before.size());
        assertEquals(
                List.of(before.get(0)),
                before.stream().filter(file -> !Files.exists(file)).toList());
        assertEquals(users + 1, app.count("dau?date=" + OLD));
    }
}
