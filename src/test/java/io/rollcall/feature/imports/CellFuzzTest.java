package io.rollcall.feature.imports;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.feature.imports.rows.UserCell;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.files.times.DateOrder;
import io.rollcall.platform.files.times.DayFinder;
import io.rollcall.platform.files.times.TimeScanner;
import io.rollcall.platform.files.times.TimeScanner.Kind;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Moment;
import io.rollcall.platform.time.Times;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Clock;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Run longer with {@code -Dfuzz.rounds=N}, and on other input with {@code -Dfuzz.seed=N}. */
class CellFuzzTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 20_000);
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2060-01-01T00:00:00Z"), ZoneOffset.UTC);
    private static final String NOISE = "0123456789012345-/.,:+ TZzEe\"=#\\Namp\u00a0\u0000\ud83d٣";
    private static final List<ZoneId> ZONES = Stream.of(
                    "UTC",
                    "Asia/Kathmandu",
                    "America/St_Johns",
                    "Pacific/Apia",
                    "Australia/Lord_Howe",
                    "America/Havana")
            .map(ZoneId::of)
            .toList();
    private static final List<DateTimeFormatter> WITH_OFFSET = formats(
            "uuuu-MM-dd'T'HH:mm:ss.SSSXXX",
            "uuuuMMdd'T'HHmmssXX",
            "EEE, d MMM uuuu HH:mm:ss xx",
            "d/M/uuuu h:mm:ss a xxx");
    private static final List<DateTimeFormatter> WITHOUT_OFFSET =
            formats("uuuu-MM-dd HH:mm:ss", "dd.MM.uu H:mm:ss", "MMMM d, uuuu h:mm:ss a", "uuuuMMddHHmmss");

    private final Random random = new Random(Long.getLong("fuzz.seed", 1));
    private final TimeScanner scanner = new TimeScanner(DateOrder.DMY);

    @Test
    void writtenTimesFallOnTheCalendarsDay() {
        for (int round = 0; round < ROUNDS; round += 2_000) {
            var dayStart =
                    random.nextBoolean() ? LocalTime.MIDNIGHT : LocalTime.of(random.nextInt(4), random.nextInt(60));
            var calendar = new AppCalendar(any(ZONES), DayOfWeek.MONDAY, dayStart);
            var fileZone = any(ZONES);
            var finder = new DayFinder(calendar, fileZone, CLOCK);
            var change = calendar.zone().getRules().nextTransition(instant());
            var near = change == null ? instant() : change.getInstant();
            for (int i = 0; i < 2_000; i++) {
                var time = (i % 2 == 0 ? instant() : near.plusSeconds(random.nextInt(-9_000, 9_000))).atZone(fileZone);
                var exact = any(WITH_OFFSET).format(time);
                var local = any(WITHOUT_OFFSET).format(time);
                var wallClock = time.withEarlierOffsetAtOverlap().toInstant();

                assertEquals(
                        calendar.dayOf(time.toInstant()), finder.dayOf(scanner.scan(exact), scanner.value()), exact);
                assertEquals(calendar.dayOf(wallClock), finder.dayOf(scanner.scan(local), scanner.value()), local);
            }
        }
    }

    @Test
    void damagedTimesAreRefusedOrReadAsAnEventsTimeWouldBe() {
        var calendar = new AppCalendar(ZoneOffset.UTC, DayOfWeek.MONDAY, LocalTime.MIDNIGHT);
        var finder = new DayFinder(calendar, ZoneOffset.UTC, CLOCK);
        int compared = 0;
        for (int round = 0; round < ROUNDS; round++) {
            var formats = random.nextBoolean() ? WITH_OFFSET : WITHOUT_OFFSET;
            var text = damaged(any(formats).format(instant().atZone(any(ZONES))));
            var kind = scanner.scan(text);
            try {
                if (kind != Kind.INVALID) {
                    var day = finder.dayOf(kind, scanner.value());
                    Moment moment = Times.moment("time", text);
                    // An event's time of only digits is always an epoch time.
                    if (text.contains("-")) {
                        assertEquals(calendar.dayOf(moment), day, text);
                        compared++;
                    }
                }
            } catch (BadInput refused) {
                assertNotEquals("", refused.detail());
            }
        }
        assertTrue(compared > ROUNDS / 200, "compared only " + compared);
    }

    @Test
    void idsKeepTheirIdentity() {
        for (int round = 0; round < ROUNDS; round++) {
            var number = new BigInteger(random.nextInt(1, 90), random).toString();
            var uuid = new UUID(random.nextLong(), random.nextLong()).toString();

            assertEquals(number, id(number + any(List.of("", ".0", ".00", ",0"))));
            assertEquals(uuid, id(uuid.toUpperCase(Locale.ROOT)));

            var text = damaged(any(List.of(number, number + ".0", "1.5E+" + round % 30, uuid)));
            try {
                var id = id(text);
                var lower = text.toLowerCase(Locale.ROOT);
                assertTrue(id == null || lower.contains(id.toLowerCase(Locale.ROOT)) || sameNumber(text, id), text);
                assertTrue(id == null || UserId.parse(id).text().equals(id), text);
            } catch (BadInput refused) {
                assertTrue(refused.detail().contains("user"), refused.detail());
            }
        }
    }

    private static String id(String cell) {
        var id = UserCell.id("user", cell);
        return id.isEmpty() ? null : UserId.parse(id).text();
    }

    private static boolean sameNumber(String cell, String id) {
        return new BigDecimal(cell.replace(',', '.')).compareTo(new BigDecimal(id)) == 0;
    }

    private String damaged(String text) {
        var damaged = new StringBuilder(text);
        for (int edits = random.nextInt(1, 4); edits > 0 && damaged.length() > 0; edits--) {
            int at = random.nextInt(damaged.length());
            char noise = NOISE.charAt(random.nextInt(NOISE.length()));
            switch (random.nextInt(4)) {
                case 0 -> damaged.insert(at, noise);
                case 1 -> damaged.deleteCharAt(at);
                case 2 -> damaged.setLength(at);
                default -> damaged.setCharAt(at, noise);
            }
        }
        return damaged.toString();
    }

    private Instant instant() {
        return Instant.ofEpochSecond(random.nextLong(950_000_000L, 2_500_000_000L));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<DateTimeFormatter> formats(String... patterns) {
        return Stream.of(patterns)
                .map(pattern -> DateTimeFormatter.ofPattern(pattern, Locale.US))
                .toList();
    }
}
