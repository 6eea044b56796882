package io.rollcall.feature.imports;

import static io.restassured.RestAssured.config;
import static io.restassured.config.EncoderConfig.encoderConfig;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.quarkus.test.junit.QuarkusTest;
import io.restassured.http.ContentType;
import io.restassured.path.json.JsonPath;
import io.restassured.response.Response;
import io.rollcall.testing.TestApp;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class ImportsTest {
    private TestApp app;

    @BeforeEach
    void createApp() {
        app = TestApp.create();
    }

    @ParameterizedTest
    @ValueSource(strings = {"text/csv", "application/json", "application/x-www-form-urlencoded", "application/gzip"})
    void anyContentTypeWillDo(String type) {
        var file = UploadTest.gzip("user,time\n1,2024-03-04\nada,2024-03-04\n1,2024-03-05\nNULL,2024-03-06\n");
        var asBytes = config().encoderConfig(encoderConfig().encodeContentTypeAs(type, ContentType.BINARY));

        var report = ok(app.request()
                        .config(asBytes)
                        .contentType(type)
                        .body(file)
                        .post("imports"))
                .jsonPath();

        assertEquals(List.of(4, 3, 1, 0), fields(report, "rows", "accepted", "skipped", "rejected"));
        assertEquals(List.of("2024-03-04", "2024-03-05"), fields(report, "firstDay", "lastDay"));
        assertEquals(2, app.count("dau?date=2024-03-04"));
    }

    @Test
    void longIdsInJsonStayApart() {
        var file = List.of("33383002443812481", "4063432321", "653247040368672768", "653247040368672769").stream()
                .map(id -> "{\"user\": %s, \"time\": \"2024-03-04\"}\n".formatted(id))
                .collect(joining());

        ok(send(file, ""));

        assertEquals(4, app.count("dau?date=2024-03-04"));
    }

    @Test
    void eventsAndTagsComeFromColumns() {
        var file = "uid,day,Action,OS,plan\n1,2024-03-04,buy,ios,pro\n2,2024-03-04,buy,web,\n3,2024-03-04,,ios,pro\n";

        ok(send(file, "?event=action&tag=os&tag=tier:5"));

        assertEquals(3, app.count("dau?date=2024-03-04"));
        assertEquals(2, app.count("dau?date=2024-03-04&event=buy"));
        assertEquals(2, app.count("dau?date=2024-03-04&tag=tier:pro"));
        assertEquals(1, app.count("dau?date=2024-03-04&event=buy&tag=os:ios"));
    }

    @Test
    void ownEventsKeepTheirNamesAndTags() {
        ok(send("""
                {"user": 1, "time": "2024-03-04"}
                {"user": 2, "time": "2024-03-04", "event": "buy", "tags": {"os": "ios"}}
                """, ""));

        assertEquals(1, app.count("dau?date=2024-03-04&event=buy&tag=os:ios"));
    }

    @Test
    void oneEventNameServesAllRows() {
        ok(send("1,2024-03-04\n2,2024-03-04\n", "?eventName=buy"));

        assertEquals(2, app.count("dau?date=2024-03-04&event=buy"));
    }

    @Test
    void timesWithNoOffsetAreInTheGivenZone() {
        ok(send("user,date,time\n1,2024-03-04,08:59\n2,2024-03-04,09:00\n3,2024-03-04,\n", "?timeZone=Asia/Tokyo"));

        assertEquals(1, app.count("dau?date=2024-03-03"));
        assertEquals(2, app.count("dau?date=2024-03-04"));
    }

    @Test
    void otherCharsetsGiveTheSameUsers() {
        var file = "user,time\nRené,2024-03-04\nRenè,2024-03-04\n";

        assertProblem(send(file.getBytes(ISO_8859_1), ""), 400, "line 2", "charset");
        assertProblem(send(file.getBytes(UTF_16LE), ""), 400, "charset");
        ok(send(file.getBytes(ISO_8859_1), "?charset=windows-1252"));
        ok(send(("\ufeff" + file).getBytes(UTF_16LE), ""));
        ok(send(file, ""));

        assertEquals(2, app.count("dau?date=2024-03-04"));
    }

    @Test
    void aFewBadRowsAreListedAndTheRestKept() {
        var bad = "1.03293E+19,2024-03-04,\n7,soon,\n8,2999-01-01,\n1,234,2024-03-04,x\n";
        var file = "Report\n\nuser,time,note\n0,2024-03-04,\"two\r\nlines\"\n\n" + bad + rows(399, "2024-03-04");

        var report = ok(send(file, "")).jsonPath();

        assertEquals(List.of(7, 8, 9, 10), report.getList("errors.line"));
        assertEquals(400, app.count("dau?date=2024-03-04"));
    }

    @Test
    void overOnePercentOfBadRowsWritesNothing() {
        var response = send("user,time\n" + rows(98, "2024-03-04") + "1.03293E+19,2024-03-04\n", "");

        assertProblem(response, 400, "1 of", "line 100", "'1.03293E+19'", "spreadsheet");
        assertEquals(List.of(100), response.jsonPath().getList("errors.line"));
        assertNull(app.get("").path("firstDay"));
    }

    @Test
    void dryRunPreviewsAndWritesNothing() {
        var report = ok(send("OS;User ID;Date\nios;7;2024-03-04\n", "?dryRun=true&tag=os&eventName=buy"))
                .jsonPath();

        assertEquals(1, report.getInt("accepted"));
        assertEquals(List.of("OS", "User ID", "Date"), report.getList("columns"));
        assertEquals(
                List.of("User ID", "Date", List.of("OS")), fields(report, "chosen.user", "chosen.time", "chosen.tags"));
        assertEquals(List.of(List.of("ios", "7", "2024-03-04")), report.getList("sample"));
        assertNull(app.get("").path("firstDay"));
        assertEquals(List.of(), app.get("").path("events"));
    }

    @Test
    void missingColumnComesWithAPreview() {
        var file = "buyer,shop,date\n7,8,2024-03-04\n";

        var response = send(file, "");

        assertProblem(response, 400, "user=", "'buyer', 'shop', 'date'");
        assertEquals(List.of("user"), response.path("ask.parameter"));
        assertEquals("date", response.path("chosen.time"));
        assertEquals(List.of(List.of("7", "8", "2024-03-04")), response.path("sample"));
        assertProblem(send(file, "?user=byuer"), 400, "'byuer'");
        ok(send(file, "?user=1"));
    }

    @Test
    void brokenFilesAndParametersNameTheirCause() {
        Map.of(
                        "", "empty",
                        "user,time\n", "no row",
                        "PK\3\4....", ".xlsx",
                        "[{\"user\": 1, \"time\": \"2024-03-04\"},\n{", "line 2",
                        "user,time\n1,45322\n2,2024-01-13\n", "serial",
                        "user,time\n1,2024-03-04\n\"2,2024-03-04\n3,2024-03-04\n", "line 3",
                        "{\"user\": 1, \"time\": \"2024-03-04\"}\n\n{\"user\": 2,\n", "line 3",
                        "{\"user\": 1, \"time\": \"2024-03-04\"}\n{\"user\": [2], \"time\": \"2024-03-04\"}", "line 2")
                .forEach((file, cause) -> assertProblem(send(file, ""), 400, cause));
        Map.of(
                        "charset=klingon", "'klingon'",
                        "timeZone=Mars", "'Mars'",
                        "dateOrder=YDM", "'YDM'",
                        "event=1&eventName=x", "eventName",
                        "tag=os", "'os'")
                .forEach((query, cause) -> assertProblem(send("1,2024-03-04\n", "?" + query), 400, cause));
        assertProblem(TestApp.unused().request().body("1,2024-03-04\n").post("imports"), 404);
        assertNull(app.get("").path("firstDay"));
    }

    @Test
    void overlongLineIsRefusedWithItsNumber() {
        var line = "x".repeat(1024 * 1024) + ",2024-03-04\n";

        assertProblem(send("user,time\n1,2024-03-04\n" + line, ""), 413, "line 3");
        assertProblem(send("user,time\n" + rows(20_000, "2024-03-04") + line, ""), 413, "line 20002");
    }

    static List<Object> fields(JsonPath report, String... names) {
        return Arrays.stream(names).map(report::<Object>get).toList();
    }

    private static String rows(int count, String time) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(user -> user + "," + time + "\n")
                .collect(joining());
    }

    private Response send(String file, String query) {
        return send(file.getBytes(UTF_8), query);
    }

    private Response send(byte[] file, String query) {
        return app.request().contentType("application/octet-stream").body(file).post("imports" + query);
    }
}
