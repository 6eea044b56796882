package io.rollcall.feature.imports;

import static io.rollcall.feature.imports.OrdinaryFilesTest.dau;
import static io.rollcall.feature.imports.OrdinaryFilesTest.send;
import static io.rollcall.testing.TestApp.ok;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.testing.SampleFiles;
import io.rollcall.testing.TestApp;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each vendor's export gives the people, names and times that the vendor would show. */
@QuarkusTest
class ExportsTest {
    @ParameterizedTest
    @CsvSource({
        "segment-identify-rows.jsonl, UTC, order, 1, 0",
        "posthog-export.csv, UTC, order, 1, 0",
        "segment-warehouse.csv, Asia/Shanghai, Order Completed, 1, 1",
        "amplitude-in-capitals.csv, Asia/Shanghai, open, 1, 1"
    })
    void exportGivesItsUsers(String name, String zone, String event, int second, int third) {
        var app = TestApp.create("{\"timeZone\": \"%s\"}".formatted(zone));

        ok(send(app, SampleFiles.read(name), ""));

        assertEquals(List.of(second, third), dau(app, 2, 3));
        assertEquals(second, app.count("dau?date=2026-03-02&event={event}", event));
    }

    @Test
    void segmentsPagesAreNamedAsOnTheLiveRoute() {
        var app = TestApp.create();

        var report = ok(send(app, """
                {"type": "page", "name": "Home", "userId": "ann", "messageId": "1", "timestamp": "2026-03-02T10:00:00Z"}
                {"type": "group", "userId": "ben", "messageId": "2", "timestamp": "2026-03-02T10:00:00Z"}
                """, ""));

        assertEquals(List.of("page"), app.get("").path("events"));
        assertThat(report.path("warnings[0]"), containsString("only describe a person"));
    }

    @ParameterizedTest
    @CsvSource({"email, 0", "path, 1", "name, 1"})
    void segmentsTableOfIdentifiesIsNoActivity(String column, int users) {
        var app = TestApp.create();
        var file = "id,user_id,received_at,original_timestamp,timestamp,%s\nm1,7,%s,%2$s,%2$s,x\n";

        ok(send(app, file.formatted(column, "2026-03-02 10:00:00"), ""));

        assertEquals(List.of(users), dau(app, 2));
    }

    /** 20:00 on the 2nd by the epoch, which as an instant is the 3rd in Shanghai. */
    @ParameterizedTest
    @CsvSource({"'', 0, 1", "timeZone=Asia/Shanghai, 1, 0"})
    void mixpanelsEpochsAreLocalIfTheImportNamesAZone(String query, int second, int third) {
        var app = TestApp.create("{\"timeZone\": \"Asia/Shanghai\"}");

        ok(send(app, "{\"event\": \"Open\", \"properties\": {\"time\": 1772481600, \"distinct_id\": \"7\"}}", query));

        assertEquals(List.of(second, third), dau(app, 2, 3));
    }

    @Test
    void otherFilesEpochsAreNeverLocal() {
        var app = TestApp.create("{\"timeZone\": \"Asia/Shanghai\"}");

        ok(send(app, "user,time\n7,1772481600\n", "timeZone=Asia/Shanghai"));

        assertEquals(List.of(0, 1), dau(app, 2, 3));
    }
}
