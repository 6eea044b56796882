package io.rollcall.feature.signin;

import static io.rollcall.feature.signin.SignInTest.calendar;
import static io.rollcall.feature.signin.SignInTest.signIn;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.quarkus.test.junit.DisabledOnIntegrationTest;
import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestClock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Walks at random through the awkward weeks of the calendar, and compares every answer with a plain set of dates. */
@QuarkusTest
class StreakPropertyTest {
    private static final int STEPS = 30;
    private static final int MAKE_UP_DAYS = 5;

    @ParameterizedTest
    @CsvSource({
        "21,  Pacific/Kiritimati,  2024-12-25",
        "ada, Pacific/Pago_Pago,   2025-12-25",
        "22,  Asia/Kolkata,        2024-02-22",
        "bob, Europe/Amsterdam,    2026-03-23",
        "0,   America/Santiago,    2026-08-30",
        "cy,  Australia/Lord_Howe, 2026-03-29"
    })
    @DisabledOnIntegrationTest("moves the clock")
    void answersAgreeWithASetOfDates(String user, ZoneId zone, LocalDate start) {
        var app = TestApp.create("{\"makeUpDays\": " + MAKE_UP_DAYS + "}");
        var random = new Random(start.toEpochDay());
        var signed = new TreeSet<LocalDate>();
        var madeUp = new TreeSet<LocalDate>();
        var query = user + "?timeZone=" + zone;
        // Ten minutes past a quarter, so that the ticking clock never reaches a midnight.
        Instant now = start.atTime(0, 10).atZone(zone).toInstant();
        for (int step = 0; step < STEPS; step++) {
            now = now.plus(Duration.ofMinutes(15L * random.nextInt(random.nextInt(8) == 0 ? 300 : 90)));
            TestClock.set(now);
            var today = LocalDate.ofInstant(now, zone);
            var month = YearMonth.from(today.minusDays(random.nextInt(10)));
            assertEquals(
                    Map.of(
                            "days",
                            in(month, signed),
                            "madeUp",
                            in(month, madeUp),
                            "streak",
                            streak(signed, today),
                            "longestStreak",
                            longest(signed),
                            "totalDays",
                            signed.size()),
                    calendar(app, query + "&month=" + month).getMap(""));

            boolean makeUp = random.nextInt(3) == 0;
            var time = now.minus(Duration.ofHours(makeUp ? random.nextInt(24 * (MAKE_UP_DAYS - 1)) : 0));
            var date = LocalDate.ofInstant(time, zone);
            int previousStreak = streak(signed, today);
            boolean first = signed.add(date);
            if (first && date.isBefore(today)) {
                madeUp.add(date);
            }
            assertEquals(
                    Map.of(
                            "date",
                            date.toString(),
                            "first",
                            first,
                            "previousStreak",
                            previousStreak,
                            "streak",
                            streak(signed, today),
                            "longestStreak",
                            longest(signed),
                            "totalDays",
                            signed.size()),
                    signIn(app, makeUp ? query + "&time=" + time : query).getMap(""));
        }
    }

    private static List<String> in(YearMonth month, Set<LocalDate> days) {
        return days.stream()
                .filter(day -> YearMonth.from(day).equals(month))
                .map(LocalDate::toString)
                .toList();
    }

    private static int streak(Set<LocalDate> signed, LocalDate today) {
        return runBackFrom(signed, signed.contains(today) ? today : today.minusDays(1));
    }

    private static int longest(Set<LocalDate> signed) {
        return signed.stream().mapToInt(day -> runBackFrom(signed, day)).max().orElse(0);
    }

    private static int runBackFrom(Set<LocalDate> signed, LocalDate day) {
        return signed.contains(day) ? 1 + runBackFrom(signed, day.minusDays(1)) : 0;
    }
}
