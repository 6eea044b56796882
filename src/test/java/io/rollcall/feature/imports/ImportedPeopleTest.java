package io.rollcall.feature.imports;

import static io.rollcall.feature.imports.OrdinaryFilesTest.send;
import static io.rollcall.feature.imports.WholeFileTest.rows;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.testing.SampleFiles;
import io.rollcall.testing.Settled;
import io.rollcall.testing.TestApp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The people in a file that has anonymous ids. */
@QuarkusTest
class ImportedPeopleTest {
    private static final String GA4 =
            "{%s\"user_pseudo_id\": \"%s\", \"event_name\": \"open\", \"event_timestamp\": \"1772618400000000\"}";

    /** BigQuery leaves null fields out. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void ga4sPeopleDoNotDependOnTheOrderOfItsRows(boolean knownFirst) {
        var app = TestApp.create();
        var visitors = rows(8_000, GA4.formatted("", "p%d"));
        var known = rows(3, GA4.formatted("\"user_id\": \"ann\", ", "p%d"));

        ok(send(app, knownFirst ? known + visitors : visitors + known, ""));
        ok(send(app, rows(5, GA4.formatted("", "p%d")), ""));

        assertEquals(7_998, Settled.count(app, "dau?date=2026-03-04"));
    }

    /** In each, a visitor becomes ann, and one other visitor stays anonymous. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "user,anonymous_id,time\n,a,2026-03-04\nann,a,2026-03-04\n,ann,2026-03-04",
                "user_id,domain_userid,time\n,a,2026-03-04\nann,a,2026-03-04\n,b,2026-03-04",
                """
                user_id,device_id,amplitude_id,event_type,event_time
                ,a,1,open,2026-03-04 10:00:00
                ann,a,2,$identify,2026-03-04 11:00:00
                ann,c,2,open,2026-03-04 11:00:00
                ,b,3,open,2026-03-04 11:00:00
                """,
                """
                {"type": "page", "anonymousId": "a", "timestamp": "2026-03-04T10:00:00Z"}
                {"type": "page", "anonymousId": "b", "timestamp": "2026-03-04T10:00:00Z"}
                {"type": "page", "userId": "old", "timestamp": "2026-03-04T10:00:00Z"}
                {"type": "identify", "anonymousId": "a", "userId": "ann", "timestamp": "2026-03-04T11:00:00Z"}
                {"type": "alias", "previousId": "old", "userId": "ann", "timestamp": "2026-03-04T11:00:00Z"}
                """,
                """
                {"event": "$pageview", "distinct_id": "a", "timestamp": "2026-03-04T10:00:00Z"}
                {"event": "$pageview", "distinct_id": "b", "timestamp": "2026-03-04T10:00:00Z", \
                "properties": {"$is_identified": false}}
                {"event": "$identify", "distinct_id": "ann", "timestamp": "2026-03-04T11:00:00Z", \
                "properties": {"$anon_distinct_id": "a"}}
                {"event": "buy", "distinct_id": "ann", "timestamp": "2026-03-04T12:00:00Z"}
                """,
                """
                {"event": "Open", "properties": {"time": 1772618400, "distinct_id": "$device:a", "$device_id": "a"}}
                {"event": "Open", "properties": {"time": 1772618400, "distinct_id": "$device:b", "$device_id": "b"}}
                {"event": "Buy", "properties": {"time": 1772618460, "distinct_id": "ann", "$device_id": "a", \
                "$user_id": "ann"}}
                """
            })
    void visitorWhoLogsInIsOnePerson(String file) {
        var app = TestApp.create();

        ok(send(app, file, ""));

        assertEquals(2, Settled.count(app, "dau?date=2026-03-04"));
    }

    @Test
    void anonymousColumnMayBeNamedOrTurnedOff() {
        var file = "user,cookie,anonymous_id,time\n,a,x,2026-03-04\nann,a,y,2026-03-04\n,b,z,2026-03-04\n";
        var named = TestApp.create();
        var off = TestApp.create();

        ok(send(named, file, "anonymous=cookie"));
        ok(send(off, file, "anonymous=none"));

        assertEquals(2, Settled.count(named, "dau?date=2026-03-04"));
        assertEquals(1, Settled.count(off, "dau?date=2026-03-04"));
    }

    @Test
    void appThatCountsNoVisitorsIsAskedWhatToCountInAFileOfThem() {
        var app = TestApp.create("{\"countAnonymous\": false}");

        var refusal = send(app, SampleFiles.read("ga4-no-user-id.jsonl"), "");

        assertProblem(refusal, 400, "countAnonymous", "user_pseudo_id");
    }
}
