package io.rollcall.feature.analysis;

import static io.rollcall.testing.TestApp.assertProblem;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.Response;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.TestApp;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class TotalsTest {
    private static final String DAY = "totals?from=2026-03-02&to=2026-03-02";

    private TestApp app;

    @BeforeEach
    void createApp() {
        app = TestApp.create();
    }

    @Test
    void currenciesAreNeverAddedUp() {
        send(
                "'user': 1, 'amount': 0.1, 'currency': 'eur'",
                "'user': 2, 'amount': '0.2', 'currency': 'EUR'",
                "'user': 2, 'amount': -5, 'currency': 'USD'",
                "'amount': 7");

        TestApp.assertProblem(app.delete("tags/currency"), 409, "added up");
        assertThat(
                ok(app.get(DAY)).asString(),
                containsString(
                        json("'events':4,'users':2,'amount':null,'byCurrency':{'(none)':7,'EUR':0.3,'USD':-5}")));
        assertThat(
                ok(app.get(DAY + "&tag=currency:EUR")).asString(),
                containsString(json("'amount':0.3,'currency':'EUR'")));
        assertEquals(
                List.of(
                        "from,events,users,amount,amount (none),amount EUR,amount USD,partial,exact",
                        "2026-03-02,4,2,,7,0.3,-5,false,true"),
                ok(app.get(DAY + "&format=csv")).asString().lines().toList());
    }

    @Test
    void currenciesStayApartInAnAppWithNoRoomForNames() {
        send(IntStream.range(0, 5000)
                .mapToObj(value -> IntStream.range(0, 10)
                        .mapToObj(tag -> "'t%d': %d".formatted(tag, value))
                        .collect(joining(",", "'user': 1, 'tags': {", "}")))
                .toArray(String[]::new));

        send(
                "'user': 1, 'event': 'buy', 'amount': 1, 'currency': 'EUR'",
                "'user': 1, 'event': 'buy', 'amount': 200, 'currency': 'JPY'");

        assertThat(
                ok(app.get(DAY + "&event=(other)")).asString(),
                containsString(json("'amount':null,'byCurrency':{'EUR':1,'JPY':200}")));
    }

    @Test
    void daysThatWereNotKeptAreExactOnceDeletedAndSentAgain() {
        String order = "'user': 1, 'event': 'buy', 'amount': 3";
        ok(app.put("", "{\"keepEvents\": false}"));
        send(order, "'amount': 4");
        ok(app.put("", "{\"keepEvents\": true}"));
        send(order, "'amount': 4");
        assertEquals(false, ok(app.get(DAY)).path("exact"));

        ok(app.delete("days?from=2026-03-02&to=2026-03-02"));
        send(order, "'amount': 4");

        Response again = ok(app.get(DAY));
        assertEquals(List.of(7, true), List.of(again.path("amount"), again.path("exact")));
    }

    @Test
    void sumPastWhatALongHoldsIsExact() {
        send(IntStream.range(0, 30)
                .mapToObj("'user': %d, 'amount': '999999999999.999999'"::formatted)
                .toArray(String[]::new));

        assertThat(ok(app.get(DAY)).asString(), containsString(json("'amount':29999999999999.99997,")));
    }

    @Test
    void guestsCountUnlessTheQuestionNamesWhomItIsAbout() {
        send("'user': 1, 'amount': 1", "'user': 2, 'amount': 2", "'amount': 4");
        app.put("audiences/staff", "{\"users\": [1]}");

        assertEquals(6, ok(app.get(DAY + "&exclude=staff")).<Integer>path("amount"));
        assertEquals(1, ok(app.get(DAY + "&audience=staff")).<Integer>path("amount"));
    }

    @Test
    void activityThatWasNotKeptIsOwnedUpTo() {
        ok(app.put("", "{\"keepEvents\": false}"));
        send("'user': 1, 'event': 'buy', 'amount': 3");
        assertProblem(app.get(DAY), 409, "keepEvents");
        assertProblem(app.get("users/1/events"), 409, "keepEvents");

        ok(app.put("", "{\"keepEvents\": true}"));
        send("'user': 2, 'event': 'buy', 'amount': 4", "'user': 2, 'event': 'view'", "'user': 3");

        Response bought = ok(app.get(DAY + "&event=buy"));
        assertEquals(List.of(4, false), List.of(bought.path("amount"), bought.path("exact")));
        assertThat(bought.path("warnings[0]"), containsString("not kept"));
        assertEquals(true, ok(app.get(DAY + "&event=view")).path("exact"));
        assertEquals(false, ok(app.get("users/3/events")).path("exact"));
        assertEquals(true, ok(app.get("users/2/events")).path("exact"));
    }

    @Test
    void eventWithOnlyADateIsInNoHour() {
        app.record("ada", LocalDate.of(2026, 3, 2), "view");
        assertProblem(app.get(DAY + "&period=hour"), 409, "period=day");
        assertEquals("2026-03-02", ok(app.get("users/ada/events")).path("events[0].time"));

        send("'user': 1, 'event': 'view'");

        Response hours = ok(app.get(DAY + "&period=hour"));
        assertEquals(
                List.of(2, 1, false),
                List.of(hours.path("events"), hours.path("points.events.sum()"), hours.path("exact")));
        assertEquals(true, ok(app.get(DAY + "&period=day")).path("exact"));
    }

    @Test
    void dayOnWhichTheClocksGoBackHas25Hours() {
        var berlin = TestApp.create("{\"timeZone\": \"Europe/Berlin\"}");

        List<String> hours = ok(berlin.get("totals?from=2025-10-26&to=2025-10-26&period=hour"))
                .path("points.from");

        assertEquals(25, hours.size());
        assertEquals(List.of("2025-10-26T02:00:00+02:00", "2025-10-26T02:00:00+01:00"), hours.subList(2, 4));
    }

    @Test
    void groupsThatOutgrowOneReadingAreAllCounted() {
        String rows = IntStream.range(0, 250 * 1100)
                .mapToObj(n -> "%d,2026-03-02,view,city%d\n".formatted(1_048_000 - n, n % 250))
                .collect(joining("", "user,date,event,city\n", ""));
        ok(app.request().body(rows.getBytes(UTF_8)).post("imports?tag=city"));

        JsonNode answer =
                QuickClient.of(app).send("GET " + DAY + "&by=city&period=day").json();

        assertEquals(250 * 1100, answer.required("users").asInt());
        assertEquals(Collections.nCopies(500, "1100"), answer.required("by").findValuesAsText("users"));
    }

    @Test
    void cohortsAndSetsKeepCurrenciesApartToo() {
        send("'user': 1, 'amount': 60, 'currency': 'EUR'", "'user': 1, 'amount': 50, 'currency': 'USD'");
        String cohorts = "retention?from=2026-03-02&to=2026-03-02&amounts=true";

        assertThat(
                ok(app.get(cohorts)).asString(),
                containsString(json("'partial':false,'byCurrency':{'EUR':[60],'USD':[50]}")));
        assertEquals(List.of(50), ok(app.get(cohorts + "&currency=usd")).path("cohorts[0].amounts"));
        assertThat(ok(app.get(cohorts + "&format=csv")).asString(), containsString("amount0 EUR,amount0 USD"));
        assertProblem(app.post("query", json("{'active': {'minAmount': 100}}")), 409, "[EUR, USD]");
        assertEquals(
                1,
                ok(app.post("query", json("{'active': {'minAmount': 60, 'tag': 'currency:EUR'}}")))
                        .<Integer>path("count"));
    }

    @Test
    void setByTotalsFollowsARepeatedEventAndOwnsUpToWhatWasNotKept() {
        String twice = json("{'active': {'event': 'buy', 'minTimes': 2}}");
        send("'user': 1, 'event': 'buy', 'amount': 1");
        assertEquals(0, ok(app.post("query", twice)).<Integer>path("count"));
        send(Collections.nCopies(12, "'user': 1, 'event': 'buy', 'amount': 999999999999")
                .toArray(String[]::new));
        assertEquals(
                json("{'count':1,'exact':true}"), ok(app.post("query", twice)).asString());
        assertEquals(
                1,
                ok(app.post("query", json("{'active': {'minAmount': 999999999999}}")))
                        .<Integer>path("count"));
        app.put("audiences/loyal", twice);
        assertEquals(1, app.count("dau?date=2026-03-02&audience=loyal"));

        ok(app.put("", "{\"keepEvents\": false}"));
        send("'user': 2, 'event': 'buy'");

        assertEquals(false, ok(app.post("query", twice)).path("exact"));
        assertEquals(
                false,
                ok(app.get("retention?from=2026-03-02&to=2026-03-02&amounts=true"))
                        .path("exact"));
        assertProblem(app.get("dau?date=2026-03-02&audience=loyal"), 409, "minTimes", "keepEvents");
    }

    @Test
    void mistakesAreNamed() {
        assertProblem(app.get("totals"), 400, "from");
        assertProblem(app.get(DAY + "&period=year"), 400, "hour, day, week, month");
        assertProblem(app.get(DAY + "&event=by"), 404, "'by'");
        assertProblem(app.get("totals?from=2000-01-01&period=hour"), 400, "longer period");
        assertProblem(app.get("users/ada/events?cursor=x"), 400, "cursor");
    }

    @Test
    void currencyJoinsAnEventsOtherTagsUnlessOneContradictsIt() {
        send(
                "'user': 1, 'amount': 3, 'currency': 'EUR', 'tags': {'os': 'ios', 'currency': 'eur'}",
                "'user': 2, 'amount': 4, 'currency': 'EUR', 'tags': {'os': 'web'}");

        assertThat(ok(app.get(DAY + "&tag=os:ios")).asString(), containsString(json("'amount':3,'currency':'EUR'")));
        assertProblem(
                app.post("events", json("{'user': 1, 'currency': 'EUR', 'tags': {'currency': 'USD'}}")),
                400,
                "give only one");
    }

    @Test
    void setWithMinTimesAndMinDaysNeedsBoth() {
        send("'user': 1, 'event': 'buy'", "'user': 1, 'event': 'buy', 'amount': 1");
        ok(app.post("events", json("""
            [{'user': 1, 'event': 'buy', 'time': '2026-03-02T11:00:00Z'}, {'user': 2, 'event': 'buy', 'time': '2026-03-01T10:00:00Z'},
             {'user': 2, 'event': 'buy', 'time': '2026-03-02T10:00:00Z'}, {'user': 3, 'event': 'buy', 'time': '2026-03-01T10:00:00Z'},
             {'user': 3, 'event': 'buy', 'time': '2026-03-02T10:00:00Z'}, {'user': 3, 'event': 'buy', 'time': '2026-03-02T11:00:00Z'}]""")));

        var both = json("{'active': {'from': '2026-03-01', 'to': '2026-03-02', 'minTimes': 3, 'minDays': 2}}");

        assertEquals(List.of("3"), ok(app.post("query/members", both)).path("users"));
    }

    @Test
    void cohortsSpendingIsSplitByATraitOrByTheEvent() {
        send("'user': 1, 'event': 'buy', 'amount': 3", "'user': 2, 'event': 'renew', 'amount': 4");
        ok(app.patch("users/1/traits", json("{'plan': 'pro'}")));
        String table = "retention?from=2026-03-02&to=2026-03-02&amounts=true&by=";

        var byPlan = ok(app.get(table + "trait:plan"));
        var byEvent = ok(app.get(table + "event"));

        assertEquals(List.of(3), byPlan.path("by.pro.cohorts[0].amounts"));
        assertEquals(List.of(4), byPlan.path("by.'(none)'.cohorts[0].amounts"));
        assertEquals(List.of(4), byEvent.path("by.renew.cohorts[0].amounts"));
    }

    private void send(String... events) {
        String all = Arrays.stream(events)
                .map("{'time': '2026-03-02T10:00:00Z', %s}"::formatted)
                .collect(joining(",", "[", "]"));
        assertEquals(events.length, ok(app.post("events", json(all))).<Integer>path("accepted"));
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }
}
