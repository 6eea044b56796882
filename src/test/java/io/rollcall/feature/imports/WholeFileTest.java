package io.rollcall.feature.imports;

import static io.rollcall.feature.imports.OrdinaryFilesTest.dau;
import static io.rollcall.feature.imports.OrdinaryFilesTest.send;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.quarkus.test.junit.DisabledOnIntegrationTest;
import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.testing.SampleFiles;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a file gives does not depend on where in it something first shows, and one that fails gives nothing. */
@QuarkusTest
class WholeFileTest {
    private TestApp app;

    @BeforeEach
    void createApp() {
        app = TestApp.create();
    }

    /** So many rows wait that they go to a temporary file. */
    @Test
    void lastDateSettlesTheOrderOfAllBeforeIt() {
        var file = "user,date,event\n" + rows(12_000, "%d,03/03/2026,a") + rows(90_000, "%d,04/03/2026,b");

        var report = ok(send(app, file + "1,13/03/2026,c\n", ""));

        assertEquals(0, report.<Integer>path("rejected"));
        assertEquals(List.of(12_000, 90_000, 1), dau(app, 3, 4, 13));
        assertEquals(90_000, app.count("dau?date=2026-03-04&event=b"));
    }

    @Test
    void orderThatNoDateSettlesIsAskedFor() {
        var file = "user,date\n" + rows(12_000, "%d,03/03/2026") + rows(5, "%d,04/03/2026");

        var refusal = send(app, file, "");

        assertProblem(refusal, 400, "line 12002", "'04/03/2026'", "dateOrder=DMY");
        assertEquals(List.of(Map.of("parameter", "dateOrder", "choices", List.of("DMY", "MDY"))), refusal.path("ask"));
        assertNull(app.get("").path("firstDay"));
        ok(send(app, file, "dateOrder=dmy"));
        assertEquals(List.of(12_000, 5), dau(app, 3, 4));
    }

    @Test
    void datesInBothOrdersAreAskedAboutHoweverFarApart() {
        var file = "user,date\n" + rows(20_000, "%d,13/03/2026") + "1,03/14/2026\n";

        assertProblem(send(app, file, ""), 400, "line 2 ", "line 20002", "dateOrder");

        assertEquals(1, ok(send(app, file, "dateOrder=DMY")).<Integer>path("rejected"));
    }

    @Test
    void tooManyBadRowsAreRefusedWhereverTheyStand() {
        var file = "user,date,event\n" + rows(12_000, "%d,2026-03-04,buy") + rows(1_000, "%d,soon,buy");

        assertProblem(send(app, file, ""), 400, "1000 of the 13000", "maxBadPercent=8");

        assertEquals(List.of(0), dau(app, 4));
        assertEquals(List.of(), app.get("").path("events"));
    }

    @Test
    void fileThatBreaksOffLeavesOnlyWhatWasThereBefore() {
        app.record("1", LocalDate.of(2026, 3, 4));
        var text = "user,time\n" + rows(60_000, "u%d,2026-03-04");
        var packed = UploadTest.gzip(text);

        assertProblem(send(app, Arrays.copyOf(packed, packed.length * 3 / 4), ""), 400, "gzip", "Nothing was imported");
        assertProblem(send(app, text + "\"open", ""), 400, "line 60002", "Nothing was imported");

        assertEquals(List.of(1), dau(app, 4));
        assertEquals(List.of("failed", "failed"), ImportHistoryTest.states(app));
        assertEquals(true, ImportHistoryTest.exact(app));
    }

    @ParameterizedTest
    @ValueSource(strings = {"3,2026-0", "3,\"2026", "3"})
    void previewOfAFilesStartDoesNotBlameItsLastRow(String end) {
        var start = "user,time\n1,2026-03-04\n2,2026-03-04\n" + end;

        var report = ok(send(app, start, "dryRun=true&cut=true")).jsonPath();

        assertEquals(List.of(2, 0), ImportsTest.fields(report, "accepted", "rejected"));
        assertProblem(send(app, start, "dryRun=true"), 400);
        assertProblem(send(app, start, "cut=true"), 400, "dryRun");
    }

    @Test
    void fieldThatFirstStandsLateInJsonIsRead() {
        var file = rows(12_000, "{\"user\": %d, \"time\": \"2026-03-04\"}")
                + "{\"user\": 1, \"time\": \"2026-03-04\", \"eventName\": \"buy\", \"amount\": 5, \"os\": \"ios\"}\n";

        var report = ok(send(app, file, "tag=os")).jsonPath();

        assertEquals(List.of(12_001, "amount"), ImportsTest.fields(report, "accepted", "chosen.amount"));
        assertEquals(1, app.count("dau?date=2026-03-04&event=buy&tag=os:ios"));
        assertProblem(send(app, file, "tag=browser"), 400, "'browser' is not a column");
    }

    @Test
    void betterUserColumnThatComesLateIsAskedAbout() {
        var file = rows(12_000, "{\"device_id\": \"d%d\", \"time\": \"2026-03-04\"}")
                + "{\"user_id\": 1, \"device_id\": \"d1\", \"time\": \"2026-03-04\"}\n";

        assertEquals(List.of("user_id", "device_id"), send(app, file, "").path("ask[0].choices"));

        ok(send(app, file, "user=user_id"));
        assertEquals(List.of(1), dau(app, 4));
    }

    @ParameterizedTest
    @ValueSource(strings = {"event=3&tag=4", "event=action&tag=os:4", "event=action&tag=os"})
    void columnsOfAZipsFilesAreMatchedByName(String query) {
        var zip = Zips.zip(
                "a.csv", "user,time,action,os\n1,2026-03-04,buy,ios\n",
                "b.csv", "time,user,os,action\n2026-03-04,2,ios,buy\n");

        ok(send(app, zip, query));

        assertEquals(2, app.count("dau?date=2026-03-04&event=buy&tag=os:ios"));
    }

    @ParameterizedTest
    @ValueSource(ints = {2_049, 16_384})
    void userMayStandInTheLastOfManyColumns(int columns) {
        var others = IntStream.range(2, columns).mapToObj(i -> "column" + i).collect(joining(","));
        var file = "time," + others + ",user\n" + rows(3, "2026-03-04," + "x,".repeat(columns - 2) + "%d");

        ok(send(app, file, ""));

        assertEquals(List.of(3), dau(app, 4));
    }

    @Test
    @DisabledOnIntegrationTest("moves the clock")
    void rowsOlderThanKeepDaysAreSkippedAndSaySo() {
        TestClock.set("2026-03-10T12:00:00Z");
        ok(app.put("", "{\"keepDays\": 31}"));

        var report =
                ok(send(app, "user,time\nada,2025-03-04\nbob,2026-03-04\n", "")).jsonPath();

        assertEquals(List.of(1, 1, "2026-03-04"), ImportsTest.fields(report, "accepted", "skipped", "firstDay"));
        assertThat(report.getList("warnings", String.class), hasItem(containsString("keepDays")));
    }

    @Test
    void rowsWithNoUserAreCountedInAWarningThatNamesABetterColumn() {
        var report = ok(send(app, SampleFiles.read("mostly-empty-user-column.csv"), ""));

        assertThat(report.path("warnings[0]"), allOf(containsString("3 rows"), containsString("'session_id'")));
    }

    @Test
    void questionOffersTheLikeliestColumnFirst() {
        var file = "site,order,session_id,day\nw,1,s1,2026-03-04\nw,2,s1,2026-03-04\nw,3,s2,2026-03-04\n";

        assertEquals(List.of("session_id", "order", "site"), send(app, file, "").path("ask[0].choices"));
    }

    /** For each number from 1, a line. */
    static String rows(int count, String format) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> format.replace("%d", "" + number) + "\n")
                .collect(joining());
    }
}
