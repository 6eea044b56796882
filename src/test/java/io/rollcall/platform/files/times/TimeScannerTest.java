package io.rollcall.platform.files.times;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.platform.files.times.TimeScanner.Kind;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeScannerTest {
    private final TimeScanner scanner = new TimeScanner(null);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-01-31",
                "2024/1/31",
                "2024.01.31.",
                "20240131",
                "31/01/2024",
                "1/31/24",
                "31.01.2024",
                "31-01-2024",
                "31 Jan 2024",
                "31-JAN-24",
                "31JAN2024",
                "2024-Jan-31",
                "Jan 31, 2024",
                "Wednesday, January 31st, 2024",
                "31st January 2024",
                "2024年1月31日",
                "2024. 1. 31."
            })
    void readsADate(String text) {
        assertEquals(Kind.DATE, scanner.scan(text));
        assertEquals(LocalDate.of(2024, 1, 31), LocalDate.ofEpochDay(scanner.value()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-01-31T21:05", "2024-01-31 21:05:00.123456", "2024-01-31 21:05:00,123", "1/31/2024 9:05 PM",
                "Jan 31, 2024 at 9:05:00\u202fpm", "20240131210500", "202401312105", "20240131T210500",
                "Wed Jan 31 21:05:00 2024"
            })
    void readsAWallClockTime(String text) {
        assertEquals(Kind.LOCAL, scanner.scan(text));
        assertEquals(LocalDateTime.of(2024, 1, 31, 21, 5).toEpochSecond(ZoneOffset.UTC), scanner.value() / 1_000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-01-31T21:05:00Z",
                "2024-02-01T02:35:00+05:30",
                "2024-01-31 16:05:00-05",
                "2024-01-31 21:05:00 UTC",
                "2024-01-31T21:05Z[UTC]",
                "2024-01-31T22:05+01:00[Europe/Paris]",
                "2024-01-31T22:05:00+01:00[Europe/Paris]",
                "2024-01-31 21:05:00 +0000 UTC",
                "Wed, 31 Jan 2024 21:05:00 GMT",
                "31/Jan/2024:22:05:00 +0100",
                "Wed Jan 31 21:05:00 UTC 2024",
                "Wed Jan 31 2024 22:05:00 GMT+0100 (Central European Standard Time)",
                "1706735100",
                "1706735100.75",
                "1706735100999",
                "1706735100999999",
                "1706735100999999999"
            })
    void readsAnInstant(String text) {
        assertEquals(text.contains(":") ? Kind.INSTANT : Kind.EPOCH, scanner.scan(text));
        assertEquals(Instant.parse("2024-01-31T21:05:00Z"), Instant.ofEpochSecond(scanner.value() / 1_000));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-01-31T21:05:00.250Z",
                "2024-01-31 21:05:00,25",
                "2024-01-31T22:05:00.250999999+01:00[Europe/Paris]",
                "1/31/2024 9:05:00.250 PM",
                "20240131T210500.25Z",
                "1706735100.25",
                "1706735100250",
                "1706735100250.9",
                "1706735100250999",
                "1706735100250999999"
            })
    void keepsTheMillisecond(String text) {
        scanner.scan("2020-01-01T00:00:00.999Z");
        scanner.scan(text);
        assertEquals(Instant.parse("2024-01-31T21:05:00.250Z"), Instant.ofEpochMilli(scanner.value()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "0",
                "45322",
                "45322.5",
                "2024",
                "2024-01",
                "2023-02-29",
                "0000-00-00",
                "13/13/2024",
                "yesterday",
                "2024-01-31T24:00",
                "2024-01-31 13:00 PM",
                "2024-01-31 10:00 PST",
                "2024-01-31T10:00+25:00",
                "2024-01-31T10:00+",
                "2024-01-31x",
                "1.70674E+12",
                "10:30",
                "20240131.5",
                "1.2.3.4"
            })
    void refusesWhatIsNoTime(String text) {
        assertEquals(Kind.INVALID, scanner.scan(text));
    }

    @ParameterizedTest
    @CsvSource({
        "03/04/2024, 2024-04-03, 2024-03-04",
        "3.4.99, 1999-04-03, 1999-03-04",
        "03-04-24, 2024-04-03, 2024-03-04"
    })
    void needsAnOrderWhereDayAndMonthCouldSwap(String text, LocalDate dayFirst, LocalDate monthFirst) {
        assertEquals(Kind.AMBIGUOUS, scanner.scan(text));
        assertEquals(dayFirst, read(text, DateOrder.DMY));
        assertEquals(monthFirst, read(text, DateOrder.MDY));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-01-31 21", "2024-01-31T21", "1/31/2024 21", "2024013121"})
    void readsADateAndAnHour(String text) {
        assertEquals(Kind.LOCAL, scanner.scan(text));
        assertEquals(LocalDateTime.of(2024, 1, 31, 21, 0).toEpochSecond(ZoneOffset.UTC) * 1_000, scanner.value());
    }

    private static LocalDate read(String text, DateOrder order) {
        var ordered = new TimeScanner(order);
        assertEquals(Kind.DATE, ordered.scan(text));
        return LocalDate.ofEpochDay(ordered.value());
    }
}
