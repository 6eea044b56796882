package io.rollcall.feature.imports;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.testing.TestApp;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class FileShapesTest {
    /** User 17 on 4 March, and user ada on 15 March. */
    private static final List<String> FILES = List.of(
            "user,time\n17,2024-03-04\nada,2024-03-15",
            "\ufeffUser ID,Event Date\r\n17.0,2024-03-04\r\n\r\n  \r\nada,2024-03-15\r\n,\r\n",
            "user,time\r17,3/4/24\rada,3/15/24\r",
            "sep=;\nBetrag;user_id;Datum\n1,5;17,0;04.03.2024\n2,5;ada;15.03.2024\n",
            "note\tuid\tts\n\"Hi\" there\t17\t1709546400\n\"5 inch\tada\t1710496800000\n",
            "User activity by day\n\n  user  date\n    17  20240304\n   ada  20240315\n",
            "user time city\n17 2024-03-04 10:00:00 Rome\nada 2024-03-15 11:00:00 Oslo\n",
            "17,2024-03-04T10:00:00Z\nada,2024-03-15T10:00:00Z\n",
            "2024-03-04 10:00 17\n2024-03-15 11:00 ada\n",
            "\"Q1\" report\nExported,2024-04-01\n\nid,time\n17,2024-03-04\nada,2024-03-15\n",
            "Who,,When\ncustomer,\"long\nnote\",day,\n=\"17\",\"a,b\",4 Mar 2024,\nada,,\"Mar 15, 2024\",\n",
            "city, user, time\n\"Rome, IT\", \"17\" , 2024-03-04\nOslo, ada\u00a0, \"2024-03-15\"\n",
            " id | user | time\n 1 | 17 | 2024-03-04\n 2 | ada | 2024-03-15\n",
            "{\"time\": 1709546400, \"user\": 17}\r\n\r\n{\"user\": \"ada\", \"x\": [{}], \"time\": \"2024-03-15\"}",
            "user,time\n17,2024-03-04\nuser,time\n# 18,2024-03-04\nada,2024-03-15\nGrand Total,2\n-- end\n",
            "```json\n// logins\n[{\"user\": 17, \"ts\": 1709546400},\n{\"user\": \"ada\", \"ts\": 1710496800}]\n```\n",
            "user,time,items\n17,2024-03-04,\"[\n{\"\"sku\"\": 1}\n]\"\nada,2024-03-15,\n",
            "# user,time\n17,45355\nada,45366.5\n",
            "```\n| user | time |\n|:--|--:|\n| 17 | 2024-03-04 |\n| ada | 2024-03-15 |\n```\n",
            """
            mysql> select id, user, time, note from logins;
            +------+------------+-------+
            | user | time       | note  |
            +------+------------+-------+
            | 17   | 2024-03-04 | "a" b |
            | ada  | 2024-03-15 | NULL  |
            +------+------------+-------+
            2 rows in set (0.00 sec)
            """,
            """
            ┌─────────┬────────────┐
            │  user   │    time    │
            │ varchar │    date    │
            ├─────────┼────────────┤
            │ 17      │ 2024-03-04 │
            │ ada     │ 2024-03-15 │
            └─────────┴────────────┘
            """,
            """
            city     user time
            -------- ---- -------------------
            New York   17 2024-03-04 10:00:00
                      ada 2024-03-15 10:00:00

            (2 rows affected)
            """,
            "[2024-03-04 10:00:00] 17\n# a note\n[2024-03-15 10:00:00] ada\n",
            "{\"user\": 17, \"time\": 1709546400}{\"user\": \"ada\", \"time\": 1710496800}",
            "{\n \"user\": 17,\n \"items\": [{}],\n \"ts\": 1709546400\n}\n{\"user\": \"ada\", \"ts\": 1710496800}",
            """
            {"next": null, "results": [
              {"uuid": "a", "distinct_id": "tab", "person_id": "17", "timestamp": "2024-03-04T10:00:00Z"},
              {"uuid": "b", "distinct_id": "ada@", "person_id": "ada", "timestamp": "2024-03-15T10:00:00Z"}
            ], "more": [1, {}]}
            """,
            """
            {"userId": {"$numberLong": "17"}, "createdAt": {"$date": "2024-03-04T10:00:00Z"}}
            {"userId": "ada", "createdAt": {"$date": {"$numberLong": "1710496800000"}}}
            """,
            """
            {"properties": {"distinct_id": "17", "time": 1709546400}}
            {"properties": {"distinct_id": "ada", "time": 1710496800}}
            """);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"user\": 17, \"time\": \"2024-03-04\", \"Event\": \"buy\"}",
                "{\"user\": 17, \"time\": \"2024-03-04\", \"event_type\": \"buy\"}",
                "user,time,Event Name\n17,2024-03-04,buy"
            })
    void eventNamesAreFoundUnderTheirUsualHeadings(String file) {
        var app = TestApp.create();

        ok(app.post("imports", file));

        assertEquals(1, app.count("dau?date=2024-03-04&event=buy"));
    }

    @Test
    void linesThatCurlHasJoinedAreNamedAsTheCause() {
        var app = TestApp.create();

        assertProblem(app.post("imports", "Customer;Date17;30.01.202618;31.01.2026"), 400, "--data-binary");
        assertProblem(app.post("imports", "user,time"), 400, "--data-binary");
        var feed = app.request().body("192.0.2.1\t7192.0.2.2\t5").put("blacklist/feeds/joined");
        assertThat(ok(feed).asString(), containsString("--data-binary"));
    }

    @Test
    void everyShapeGivesTheSameTwoUsers() {
        var app = TestApp.create();
        for (var file : FILES) {
            var response = app.request().body(file.getBytes(UTF_8)).post("imports");
            assertEquals(200, response.statusCode(), () -> file + response.asString());
            var report = response.jsonPath();

            assertEquals(
                    List.of(2, 2, "2024-03-04", "2024-03-15"),
                    ImportsTest.fields(report, "rows", "accepted", "firstDay", "lastDay"),
                    file);
            assertEquals(2, app.count("mau?date=2024-03-15"), file);
        }
    }
}
