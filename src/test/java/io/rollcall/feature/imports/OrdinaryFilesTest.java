package io.rollcall.feature.imports;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.Response;
import io.rollcall.testing.SampleFiles;
import io.rollcall.testing.TestApp;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files in the shapes that people really have, each sent as it is. Their days are in March 2026. */
@QuarkusTest
class OrdinaryFilesTest {
    @ParameterizedTest
    @CsvSource({
        "row-id-taken-as-user.csv, '', 2, 1",
        "mixpanel-raw.jsonl, '', 3, 0",
        "ga4-no-user-id.jsonl, user=user_pseudo_id, 3, 0",
        "ga4-no-user-id.jsonl, '', 3, 0",
        "iis.log, user=c-ip, 3, 0",
        "iis.log, user=cs-username, 2, 0",
        "placeholder-ids.csv, '', 1, 0",
        "placeholder-events.jsonl, '', 1, 0",
        "access-combined.log, user=1, 2, 1",
        "access-combined.log, user=3, 1, 1",
        "date-and-hour.csv, '', 2, 1",
        "joined-days.jsonl, '', 2, 2",
        "psql-table.txt, '', 2, 0",
        "total-row.csv, '', 2, 0",
        "date-serials.csv, '', 2, 0",
        "array-with-nan.json, '', 2, 0",
        "logins.xlsx, '', 2, 0",
        "logins.zip, '', 2, 0",
        "long-event-name.csv, '', 2, 0",
        "gbk.csv, charset=GBK, 2, 0"
    })
    void fileGivesItsUsers(String name, String query, int fourth, int fifth) {
        var app = TestApp.create();

        var report = ok(send(app, SampleFiles.read(name), query));

        assertEquals(0, report.<Integer>path("rejected"));
        assertEquals(List.of(fourth, fifth), dau(app, 4, 5));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "access-combined.log | user=3 (such as | user | 1",
                "iis.log | user=cs-username | user | c-ip",
                "gbk.csv | not UTF-8 | charset | GB18030"
            })
    void openQuestionIsAsked(String name, String cause, String parameter, String choice) {
        var app = TestApp.create();

        var response = send(app, SampleFiles.read(name), "");

        assertProblem(response, 400, cause);
        assertEquals(List.of(parameter), response.path("ask.parameter"));
        assertThat(response.jsonPath().getList("ask[0].choices", String.class), hasItem(choice));
        assertNull(app.get("").path("firstDay"));
    }

    @ParameterizedTest
    @CsvSource({"insert-dump.sql, is SQL", "logins.parquet, duckdb -c"})
    void otherFormatIsNamed(String name, String cause) {
        assertProblem(send(TestApp.create(), SampleFiles.read(name), ""), 400, cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"login_date,login_time", "Order Date,Order Time", "date,start_time", "Datum,Uhrzeit"})
    void timeOfDayCompletesItsDate(String names) {
        var app = TestApp.create("{\"timeZone\": \"Asia/Shanghai\"}");
        var file = new String(SampleFiles.read("date-and-time.csv"), UTF_8).replace("login_date,login_time", names);

        ok(send(app, file, "timeZone=UTC"));

        assertEquals(List.of(2, 1), dau(app, 4, 5));
    }

    @Test
    void offsetInACellOfItsOwnCompletesItsTime() {
        var app = TestApp.create();

        ok(send(app, SampleFiles.read("offset-in-own-cell.log"), "user=1"));

        assertEquals(List.of(1, 1), dau(app, 24, 25));
    }

    /** Each is at 23:30 UTC on the 4th, which is the 5th in Shanghai. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "#Fields: date time user\n2026-03-04 23:30:00 ada\n",
                "{\"amplitude_id\": 5, \"user_id\": \"ada\", \"event_time\": \"2026-03-04 23:30:00.123000\"}\n",
                "user,time_utc\nada,2026-03-04 23:30\n",
                "user,time,utc_offset\nada,2026-03-04 12:30,-11:00\n",
                "user,date,hour,tz\nada,2026-03-04,23,UTC\n",
                "ada 3/4/2026 6:30 PM -0500\n"
            })
    void fileThatSaysItsZoneIsBelieved(String file) {
        var app = TestApp.create("{\"timeZone\": \"Asia/Shanghai\"}");

        ok(send(app, file, "dateOrder=MDY"));

        assertEquals(List.of(0, 1), dau(app, 4, 5));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"1970-01-01 00:00:00", "1969-12-31T19:00:00-05:00", "0", "0000-00-00 00:00:00", "1900-01-01"})
    void timeThatWasNeverSetIsReported(String zero) {
        var app = TestApp.create();
        var file = new String(SampleFiles.read("epoch-zero.csv"), UTF_8).replace("1970-01-01 00:00:00", zero);

        var report = ok(send(app, file, "")).jsonPath();

        assertEquals(List.of(4), report.getList("errors.line"));
        assertEquals("2026-03-04", app.get("").path("firstDay"));
        assertEquals(2, ok(app.get("retention?from=2026-03-04&to=2026-03-04")).<Integer>path("cohorts[0].size"));
    }

    @Test
    void placeholdersAreNoUsersAsEventsEither() {
        var app = TestApp.create();

        ok(app.post("events", new String(SampleFiles.read("placeholder-events.jsonl"), UTF_8)));

        assertEquals(List.of(1), dau(app, 4));
    }

    @Test
    void appSaysWhichIdsAreNoUser() {
        var app = TestApp.create("{\"noUser\": [\"0\", \"17\", \"guest\"]}");

        var report = ok(send(app, "user,time\n0,2026-03-04\n17.0,2026-03-04\nguest,2026-03-04\nNA,2026-03-04\n", ""));

        assertEquals(List.of(1, 3), ImportsTest.fields(report.jsonPath(), "accepted", "skipped"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,who,time\n1,ann,2026-03-04\n2,ann,2026-03-04\n",
                "member_id,player_id,time\n1,7,2026-03-04\n1,8,2026-03-04\n"
            })
    void twoColumnsThatCouldBeTheUserAreAskedAbout(String file) {
        var response = send(TestApp.create(), file, "");

        assertProblem(response, 400, "user=");
        assertEquals(2, response.jsonPath().getList("ask[0].choices").size());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "user_id,customer_id,time/1,7,2026-03-04/1,8,2026-03-04 | 'customer_id'",
                "userId,deviceId,time/1,a,2026-03-04/,b,2026-03-04 | 'deviceId'",
                "user,time/1,46085 | spreadsheet",
                "user,time/1,2026-03-04/Total, | line 3"
            })
    void choiceThatWasMadeUnaskedIsAWarning(String lines, String warning) {
        var report = ok(send(TestApp.create(), lines.replace('/', '\n'), ""));

        assertThat(report.jsonPath().getList("warnings", String.class), hasItem(containsString(warning)));
    }

    @Test
    void badNameSinksOnlyARowWhoseColumnWasAskedFor() {
        var app = TestApp.create();
        var file = SampleFiles.read("long-event-name.csv");

        assertProblem(send(app, file, "event=event_type"), 400, "too long");
        assertEquals(List.of(), ok(send(app, file, "event=none")).path("warnings"));
        assertEquals(List.of(), app.get("").path("events"));
        assertThat(ok(send(app, file, "")).path("warnings[0]"), containsString("line 3"));
        assertEquals(1, app.count("dau?date=2026-03-04&event=open"));
    }

    @Test
    void shareOfBadRowsIsTheSendersToChoose() {
        var app = TestApp.create();
        var file = "user,time\n1,2026-03-04\n2,2026-03-04\n3,soon\n";

        assertEquals(List.of("34"), send(app, file, "").path("ask[0].choices"));
        assertProblem(send(app, file, "maxBadPercent=33.3"), 400, "33.3%");
        assertProblem(send(app, file, "maxBadPercent=101"), 400, "0 to 100");
        assertProblem(send(app, "user,time\n3,soon\n", "maxBadPercent=100"), 400, "none of", "'soon'");
        assertEquals(2, ok(send(app, file, "maxBadPercent=34")).<Integer>path("accepted"));
    }

    @Test
    void arrayOnOneLineMayBeLongerThanALine() {
        var app = TestApp.create();
        var array = IntStream.range(0, 60_000)
                .mapToObj("{\"user\":%d,\"time\":\"2026-03-04\"}"::formatted)
                .collect(joining(",", "[", ",7]"));

        var report = ok(send(app, array, ""));

        assertEquals(60_000, app.count("dau?date=2026-03-04"));
        assertThat(report.path("errors[0].detail"), containsString("object 60001"));
        assertProblem(send(app, "[{\"user\": \"%s\"}]".formatted("x".repeat(2 << 20)), ""), 413, "one row");
    }

    @Test
    void accessLogSurvivesOddRequestsAndChangedFields() {
        var app = TestApp.create();

        ok(send(app, """
                192.0.2.1 - - [04/Mar/2026:10:00:00 +0000] "GET /\\"a\\" HTTP/1.1" 200 5 "-" "a, b; c"
                192.0.2.2 - - [04/Mar/2026:10:00:00 +0000] "GET /cut
                """, "user=1"));
        ok(send(app, """
                #Fields: date time c-ip cs-uri-stem
                2026-03-05 10:00:00 192.0.2.1 "/a
                #Fields: date time s-ip cs-uri-stem c-ip
                2026-03-05 11:00:00 192.0.2.1 /a 192.0.2.2
                """, "user=c-ip"));

        assertEquals(List.of(2, 2), dau(app, 4, 5));
        assertEquals(2, app.count("wau?date=2026-03-05"));
    }

    static List<Integer> dau(TestApp app, int... daysOfMarch) {
        return Arrays.stream(daysOfMarch)
                .mapToObj(day -> (int) app.count("dau?date={day}", LocalDate.of(2026, 3, day)))
                .toList();
    }

    static Response send(TestApp app, String file, String query) {
        return send(app, file.getBytes(UTF_8), query);
    }

    static Response send(TestApp app, byte[] file, String query) {
        return app.request()
                .contentType("application/octet-stream")
                .body(file)
                .post(query.isEmpty() ? "imports" : "imports?" + query);
    }
}
