package io.rollcall.platform.time;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.errors.BadInput;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the dates, times and zones of requests. Each method takes the parameter's name, for its message. */
public final class Times {
    /** As seconds this is the year 5138, and as milliseconds 1973. */
    private static final long FIRST_MILLIS = 100_000_000_000L;

    private static final Pattern EPOCH = Pattern.compile("(\\d{9,14})(?:\\.(\\d+))?");

    // A blank before the offset is the plus sign of a URL that was not encoded. Java's ZonedDateTime puts the
    // zone's name after the offset.
    private static final Pattern ISO = Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)"
            + "(?:[Tt ](\\d\\d):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?"
            + "(?:(?:([Zz])|([-+ ])(\\d\\d(?::?\\d\\d)?))(?:\\[[\\w/+:-]{1,64}])?)?)?");
    private static final Pattern LOST_PLUS = Pattern.compile(" (?=\\d)");

    private Times() {}

    public static LocalDate date(String name, String text) {
        try {
            return inRange(name, text, LocalDate.parse(text.strip()));
        } catch (DateTimeException e) {
            throw new BadInput("%s %s is not a date; write it like 2026-12-25".formatted(name, quote(text)));
        }
    }

    public static Moment moment(String name, String text) {
        String time = text.strip();
        Moment usual = UtcTimes.parse(time);
        if (usual != null) {
            return usual;
        }
        Matcher iso = ISO.matcher(time);
        if (iso.matches()) {
            try {
                return iso(name, iso);
            } catch (DateTimeException e) {
                throw new BadInput("%s %s does not exist: %s".formatted(name, quote(text), e.getMessage()));
            }
        }
        Matcher epoch = EPOCH.matcher(time);
        if (epoch.matches()) {
            long number = Long.parseLong(epoch.group(1));
            return new Moment.Exact(
                    number < FIRST_MILLIS
                            ? Instant.ofEpochSecond(number, nanos(epoch.group(2)))
                            : Instant.ofEpochMilli(number));
        }
        throw new BadInput(("%s %s is not a time; write it like 2026-12-25T18:30:00Z or 2026-12-25,"
                        + " or as epoch seconds or milliseconds (9 to 14 digits)")
                .formatted(name, quote(text)));
    }

    public static ZoneId zone(String name, String text) {
        try {
            return ZoneId.of(LOST_PLUS.matcher(text).replaceFirst("+").strip());
        } catch (DateTimeException e) {
            throw new BadInput("%s %s is not a time zone; use a name like Europe/Amsterdam, or an offset like +08:00"
                    .formatted(name, quote(text)));
        }
    }

    private static Moment iso(String name, Matcher iso) {
        LocalDate date = inRange(name, iso.group(), LocalDate.of(number(iso, 1), number(iso, 2), number(iso, 3)));
        if (iso.start(4) < 0) {
            return new Moment.Day(date);
        }
        int second = number(iso, 6);
        LocalDateTime time =
                date.atTime(number(iso, 4), number(iso, 5), second == 60 ? 59 : second, nanos(iso.group(7)));
        if (iso.start(8) < 0 && iso.start(9) < 0) {
            return new Moment.Local(time);
        }
        ZoneOffset offset =
                iso.start(8) >= 0 ? ZoneOffset.UTC : ZoneOffset.of(iso.group(9).replace(' ', '+') + iso.group(10));
        return new Moment.Exact(OffsetDateTime.of(time, offset).toInstant());
    }

    /** The whole milliseconds in the digits after a second's decimal mark. */
    private static int nanos(@Nullable String fraction) {
        return fraction == null ? 0 : 1_000_000 * Integer.parseInt(fraction + "00", 0, 3, 10);
    }

    private static int number(Matcher iso, int group) {
        return Integer.parseInt(Objects.requireNonNullElse(iso.group(group), "0"));
    }

    /** The date that some text stands for, unless no event can lie on it. */
    public static LocalDate inRange(String name, String text, LocalDate date) {
        if (!Days.ALL.contains(date)) {
            throw new BadInput("%s %s is out of range; use a day from %s to %s"
                    .formatted(name, quote(text), Days.ALL.first(), Days.ALL.last()));
        }
        return date;
    }
}
