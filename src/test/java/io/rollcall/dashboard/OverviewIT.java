package io.rollcall.dashboard;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.hasItem;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class OverviewIT extends InBrowser {
    private final TestApp app = TestApp.create(service);

    @Test
    void dateTypedKeyByKeyIsTheDateThatWasTyped() {
        record(app, 1, 3, MONDAY, "open");
        record(app, 1, 7, LocalDate.of(2024, 11, 15), "open");
        record(app, 1, 1, LocalDate.of(2025, 1, 2), "open");
        open(app, "&from=2024-03-04&to=2024-03-04");
        browser.expect("#dau .figure", "3");

        browser.type("[name=to]", "1");
        "1152024".chars().forEach(digit -> browser.press(Character.toString(digit)));

        browser.expectValues("[name=to]", "2024-11-15");
        browser.expect("#dau .figure", "7");
        assertThat(browser.url(), containsString("to=2024-11-15"));

        browser.back();
        browser.expectValues("[name=to]", "2024-03-04");
    }

    @Test
    void dayThatDoesNotExistShowsNoFiguresOfAnother() {
        record(app, 1, 3, LocalDate.of(2024, 11, 3), "open");
        record(app, 1, 7, LocalDate.of(2024, 11, 30), "open");
        open(app, "");
        browser.expect("#dau .figure", "7");

        browser.type("[name=to]", "1131");
        browser.expect("#range-message", "To is not complete, or there is no such day.");
        browser.choose("event", "open");
        browser.expect("#range-message", "To is not complete, or there is no such day.");
        browser.expectShown(".figure");

        browser.pressButton(".filters", "14 days");
        browser.expectValues("[type=date]", "2024-11-17", "2024-11-30");
        browser.expect("#range-message, #dau .figure", "", "7");
    }

    @Test
    void dayUnderWayIsLeftOutOfAveragesAndHasNoDormantUsers() throws IOException {
        record(app, 1, 10, today().minusDays(2), "open");
        record(app, 1, 10, today().minusDays(1), "open");
        record(app, 1, 1, today(), "open");

        open(app, "");

        browser.expect("#ratio :is(.badge, .figure)", "100.0%");
        browser.expectPart("#stickiness .caption", "10 users, active on 100.0% of days");
        browser.expectPart("#lifecycle .legend", "Returning 1 Resurrected 0 New 0 Dormant not yet known");
        assertThat(browser.download("#retention", "CSV"), hasItem(endsWith(",10,100.0%,100.0%,10.0%*")));
    }

    @Test
    void usersWhoSignedUpComeBackWithAnyEvent() {
        record(app, 1, 10, MONDAY, "sign-up");
        record(app, 1, 4, MONDAY.plusDays(1), "open");
        record(app, 4, 5, MONDAY.plusDays(1), "pay");
        open(app, "");

        browser.choose("event", "sign-up");
        browser.expect("#retention .all", "All cohorts 10 100.0% 50.0%");
        browser.choose("returnEvent", "pay");
        browser.expect("#retention .all", "All cohorts 10 0.0% 20.0%");
    }

    @Test
    void splitKeepsUsersWithoutTheTagAndItsFiguresFitAPhone() throws IOException {
        String campaign = "=" + "x".repeat(100);
        record(app, 1, 4, MONDAY, "open", "source", campaign);
        record(app, 5, 5, MONDAY, "open");
        record(app, 4, 5, MONDAY.plusDays(1), "open");

        browser.onPhone(() -> {
            open(app, "&to=2024-03-04");
            browser.choose("by", "source");
            browser.expect("#trend .legend", "Mar 4, 2024 " + campaign + " 4 (none) 1");
            browser.choose("cohortBy", "By first source");
            browser.expect("#retention tbody th", "All cohorts", campaign, "(none)");
            browser.expectInSight("#retention td");
        });

        assertEquals(
                List.of(
                        "First source,Users,Day 0,Day 1",
                        "All cohorts,5,100.0%,40.0%",
                        "'" + campaign + ",4,100.0%,25.0%",
                        "(none),1,100.0%,100.0%"),
                browser.download("#retention", "CSV"));
    }

    @Test
    void failureToReadTheEarlierFigureIsNotTakenForItsAbsence() {
        record(app, 1, 10, MONDAY.minusDays(7), "open");
        record(app, 1, 15, MONDAY, "open");
        open(app, "");
        browser.expect("#dau b", "▲ 50.0%");

        browser.run("""
                const real = fetch;
                window.fetch = async (url, options) =>
                    url.includes('dau?date=2024-02-26') ? new Response('', {status: 503}) : real(url, options);""");
        browser.click("#refresh");

        browser.expect("#dau .body p", "15", "The earlier figure could not be read. Refresh to try again");
    }

    @Test
    void filtersGoAlongToAnotherViewAndBack() {
        record(app, 1, 9, MONDAY.minusDays(20), "open", "os", "ios");
        record(app, 1, 3, MONDAY, "open", "os", "ios");
        record(app, 3, 4, MONDAY, "pay");
        open(app, "");
        browser.choose("event", "pay");
        browser.choose("by", "os");
        browser.pressButton(".filters", "14 days");

        browser.pressButton("nav", "Funnels");
        browser.expect("h1", "Funnels");
        browser.expectValues("[type=date], [name=by]", "2024-02-20", "2024-03-04", "");
        browser.pressButton("nav", "Overview");

        browser.expectValues("[name=event], [name=from], [name=by]", "pay", "2024-02-20", "os");
        browser.expect("#dau .figure", "2");
    }

    @Test
    void backwardsRangeIsExplainedAndOutlivesTheNextFilter() {
        record(app, 1, 3, MONDAY, "open");
        open(app, "");

        browser.type("[name=to]", "02012024");
        browser.expect("#range-message", "From (Mar 4, 2024) is after To (Feb 1, 2024). Change one of them.");
        browser.choose("event", "open");

        assertThat(browser.url(), allOf(containsString("event=open"), containsString("to=2024-02-01")));
        browser.expectValues("[type=date]", "2024-03-04", "2024-02-01");
        browser.type("[name=from]", "01012024");
        browser.expect("#range-message", "");
        browser.expect(COUNTS, "0", "0", "0");
    }

    @Test
    void figuresStopAtToday() {
        LocalDate today = today();
        record(app, 1, 9, today.minusDays(1), "open");
        record(app, 1, 5, today, "open");
        record(app, 1, 1, today.plusDays(1), "open");

        open(app, "&to=" + today.plusDays(20) + "&from=" + today.minusDays(1));
        browser.expectPart("#range-message", "The figures stop at today");
        browser.expect("#dau .figure", "5");
        browser.expectPart("#lifecycle .legend", "Returning 5");
        browser.expect("#retention thead th", "Cohort", "Users", "Day 0", "Day 1");

        open(app, "");
        browser.expectValues("[name=to]", today.toString());
        browser.expect("#dau .figure", "5");
    }

    @Test
    void allCohortsSaysWhatEachCountIsOutOf() {
        record(app, 1, 10, MONDAY, "open");
        record(app, 7, 40, MONDAY.plusDays(1), "open");
        open(app, "");

        browser.type("[name=show]", Keys.ARROW_DOWN);

        browser.expect("#retention .all", "All cohorts 40 40 of 40 4 of 10");
        browser.expect("#ratio :is(h2, .figure)", "DAU/MAU", "55.0%");
    }

    @Test
    void retentionByFirstTouchReachesDay30() {
        record(app, 1, 10, MONDAY, "open", "source", "ads");
        record(app, 11, 14, MONDAY, "open", "source", "friend");
        record(app, 10, 13, MONDAY.plusDays(30), "open");
        open(app, "&to=2024-03-04");

        browser.type("[name=periods]", "3");
        browser.type("[name=cohortBy]", Keys.END);
        browser.expect(
                "#retention tr > :is(:first-child, :last-child)",
                "First source",
                "Day 30",
                "All cohorts",
                "28.6%",
                "ads",
                "10.0%",
                "friend",
                "75.0%");

        browser.type("[name=cohortBy]", Keys.HOME);
        browser.tick("cohortTag", "source:ads");
        browser.expect("#retention .all > :is(:nth-child(2), :last-child)", "10", "10.0%");
    }

    @Test
    void dayUnderWayHasNoArrowAndNoWindowBeforeTheDataIsCompared() {
        record(app, 1, 10, today().minusDays(8), "open");
        record(app, 1, 15, today().minusDays(1), "open");
        record(app, 1, 2, today(), "open");

        open(app, "");
        browser.expectPart("#dau .body .quiet", ": 15, up 50.0% on ");
        browser.expect("#dau b");
        browser.expect("#wau .body .quiet", "No earlier figure to compare with");

        open(app, "&to=" + today().minusDays(1));
        browser.expect("#dau b", "▲ 50.0%");
    }

    @Test
    void rangeButtonKeepsThePeriodAndEachQuestionHasItsOwnFile() {
        record(app, 1, 3, MONDAY.minusDays(40), "open");
        record(app, 1, 3, MONDAY, "pay");
        open(app, "&period=month");

        browser.pressButton(".filters", "14 days");
        browser.expectValues("[name=from], [name=period]", "2024-02-20", "month");

        browser.pressButton("#trend", "DAU CSV");
        browser.downloaded(app.name() + "-dau-2024-02-20-2024-03-04.csv");
        browser.choose("event", "pay");
        browser.pressButton("#trend", "DAU CSV");
        browser.downloaded(app.name() + "-dau-2024-02-20-2024-03-04-event=pay.csv");
    }
}
