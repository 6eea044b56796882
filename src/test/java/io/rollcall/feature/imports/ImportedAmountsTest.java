package io.rollcall.feature.imports;

import static io.rollcall.feature.imports.OrdinaryFilesTest.dau;
import static io.rollcall.feature.imports.OrdinaryFilesTest.send;
import static io.rollcall.feature.imports.WholeFileTest.rows;
import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.quarkus.test.junit.QuarkusTest;
import io.restassured.path.json.JsonPath;
import io.restassured.path.json.config.JsonPathConfig;
import io.rollcall.testing.TestApp;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Amounts, currencies and ids in files, as totals then show them. */
@QuarkusTest
class ImportedAmountsTest {
    private TestApp app;

    @BeforeEach
    void createApp() {
        app = TestApp.create();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1,234.50/$12.00/(12.00)/1,000// | '' | 2234.5",
                "1.000/1.234,50/12,00 €/NULL | '' | 2246.5",
                "1,234 | decimal=point | 1234",
                "1,234 | decimal=comma | 1.234",
                "0.1/0.2/0.0000004/0.0000005 | '' | 0.300001",
                "$1.50/€2.50 | currency=none | 4"
            })
    void amountsAddUpHoweverTheyAreWritten(String amounts, String query, String sum) {
        ok(send(app, withAmounts(amounts), query));

        assertEquals(sum, amount(app));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "5/1,234 | decimal | on line 3 may have",
                "1.5/1,234/2,5 | decimal | on line 4 is written",
                "$1.50/€2.50 | currency | different currencies"
            })
    void amountsThatLeaveADoubtAreAskedAbout(String amounts, String parameter, String cause) {
        var refusal = send(app, withAmounts(amounts), "");

        assertProblem(refusal, 400, cause);
        assertEquals(List.of(parameter), refusal.path("ask.parameter"));
        assertEquals(List.of(0), dau(app, 4));
    }

    @Test
    void lastAmountSettlesTheMarkOfAllBeforeIt() {
        ok(send(app, "user;date;amount\n" + rows(12_000, "%d;2026-03-04;1.000") + "1;2026-03-04;0,5\n", ""));

        assertEquals("12000000.5", amount(app));
    }

    @Test
    void numberThatTheFormatHoldsAsOneNeedsNoMark() {
        ok(send(app, "{\"user\": 1, \"time\": \"2026-03-04\", \"amount\": 1.234}", "decimal=comma"));

        assertEquals("1.234", amount(app));
    }

    @ParameterizedTest
    @CsvSource({"12k, not a number", "1e12, too large", "'12,50', decimal point"})
    void badAmountIsARejectedRowWithItsLineAndCause(String bad, String cause) {
        var report = ok(send(app, withAmounts("5/" + bad), "maxBadPercent=50&decimal=point"));

        assertEquals(List.of(3), report.path("errors.line"));
        assertThat(report.path("errors[0].detail"), containsString(cause));
        assertEquals("5", amount(app));
    }

    @Test
    void amountMayBeAProductAndAGuestsAddsToNoCountOfUsers() {
        var file = "user,date,Quantity,UnitPrice\n1,2026-03-04,3,2.55\n,2026-03-04,-1,0.10\n,2026-03-04,,4\n";

        var report = ok(send(app, file, "amount=Quantity*UnitPrice")).jsonPath();

        assertEquals(
                List.of(2, 1, "Quantity*UnitPrice"),
                ImportsTest.fields(report, "accepted", "skipped", "chosen.amount"));
        assertEquals(List.of(2, 1), ImportsTest.fields(totals(app), "events", "users"));
        assertEquals("7.55", amount(app));
    }

    @Test
    void currenciesComeFromAColumnOrFromBesideTheNumber() {
        ok(send(app, "user,date,revenue,currency\n1,2026-03-04,1,eur\n2,2026-03-04,2 USD,\n3,2026-03-04,4,\n", ""));
        assertEquals(
                400,
                send(app, "user,date,revenue\n4,2026-03-04,8\n", "currency=ccy").statusCode());
        ok(send(app, "user,date,revenue\n4,2026-03-04,8\n", "currency=eur"));

        assertEquals(Map.of("EUR", 9, "USD", 2, "(none)", 4), totals(app).getMap("byCurrency"));
    }

    @Test
    void repeatedIdIsOneEventButEqualRowsWithNoIdAreTwo() {
        var file = "user,time,event,event_id\n1,2026-03-04T10:00:00Z,buy,a\n1,2026-03-04T10:00:00Z,buy,a\n";
        var other = TestApp.create();

        ok(send(app, file, ""));
        ok(send(other, file, "id=none"));
        ok(send(other, file, "id=none"));

        assertEquals(
                List.of(1, 2),
                List.of(totals(app).getInt("events"), totals(other).getInt("events")));
    }

    @Test
    void idThatOnlyNumbersKindsOfEventDropsNothing() {
        var file = "user,time,event,event_id\n" + rows(9, "1,2026-03-04T10:00:00.00%dZ,buy,7");

        assertNull(ok(send(app, file, "")).path("chosen.id"));

        assertEquals(9, totals(app).getInt("events"));
    }

    @Test
    void previewShowsEveryRole() {
        var file = "event_id,user,anonymous_id,time,event,amount,currency\ne1,1,a,2026-03-04,buy,5,EUR\n";

        assertEquals(
                List.of("id", "user", "anonymous", "time", "event", "amount", "currency"),
                ok(send(app, file, "dryRun=true")).path("roles"));
    }

    @Test
    void appThatKeepsNoEventsReadsNoAmountUnasked() {
        ok(app.put("", "{\"keepEvents\": false}"));

        ok(send(app, withAmounts("large/1,234"), ""));

        assertEquals(List.of(2), dau(app, 4));
    }

    @Test
    void segmentsRevenueComesBeforeItsTotalAndARefundIsNegative() {
        var line = """
                {"type": "track", "userId": "a", "timestamp": "2026-03-04T10:00:00Z", "messageId": "%s", \
                "event": "%s", "properties": {%s, "currency": "usd"}}
                """;
        var order = line.formatted("1", "Order Completed", "\"total\": 30, \"revenue\": 25");

        ok(send(app, order + order + line.formatted("2", "Order Refunded", "\"total\": 5"), ""));

        assertEquals("20", amount(app));
    }

    @Test
    void amplitudesPriceTimesQuantityOverridesItsRevenue() {
        ok(send(app, """
                USER_ID,AMPLITUDE_ID,EVENT_TYPE,EVENT_TIME,PRICE,QUANTITY,REVENUE
                ann,1,buy,2026-03-04 10:00:00,2,3,1000
                ann,1,buy,2026-03-04 11:00:00,20,,1000
                ann,1,buy,2026-03-04 12:00:00,,,300
                """, ""));

        assertEquals("326", amount(app));
    }

    @Test
    void propertiesMayBeJsonInOneCell() {
        var views = rows(12_000, "e%d,$pageview,ann,2026-03-04 10:00:00,\"{\"\"$os\"\": \"\"iOS\"\"}\"");
        var order = "o,order,ann,2026-03-04 11:00:00,\"{\"\"revenue\"\": 1.125}\"\n";

        ok(send(app, "uuid,event,distinct_id,timestamp,properties\n" + views + order, ""));

        assertEquals("1.125", amount(app));
    }

    static String amount(TestApp app) {
        return amount(app, "from=2026-03-04&to=2026-03-04");
    }

    /** As it is written, so that no float stands between. */
    static String amount(TestApp app, String query) {
        var exact = new JsonPathConfig(JsonPathConfig.NumberReturnType.BIG_DECIMAL);
        return ok(app.get("totals?" + query)).jsonPath(exact).getString("amount");
    }

    private static JsonPath totals(TestApp app) {
        return ok(app.get("totals?from=2026-03-04&to=2026-03-04")).jsonPath();
    }

    /** A row for each amount between slashes. */
    private static String withAmounts(String amounts) {
        var cells = amounts.split("/", -1);
        return IntStream.range(0, cells.length)
                .mapToObj(i -> "%d;2026-03-04;%s\n".formatted(i + 1, cells[i]))
                .collect(joining("", "user;date;amount\n", ""));
    }
}
