package io.rollcall.feature.signin;

import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppSettings.MakeUpActivity;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.DayNumbers;
import io.rollcall.platform.time.Moment;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a sign-in happens.
 *
 * @param date the day that is signed for, in the user's zone
 * @param eventDay the app's day on which it counts as an event
 * @param today the user's day when it was asked for
 */
record SignInTime(LocalDate date, LocalDate eventDay, LocalDate today) {
    private static final int BYTES = 12;

    static SignInTime of(App app, @Nullable Moment time, @Nullable ZoneId zone, Instant now) {
        AppCalendar users = calendar(app, zone);
        LocalDate today = users.dayOf(now);
        LocalDate appToday = app.calendar().dayOf(now);
        if (time == null) {
            return new SignInTime(today, appToday, today);
        }
        LocalDate eventDay =
                time instanceof Moment.Day day ? day.date() : app.calendar().dayOf(users.instantOf(time));
        LocalDate date = users.dayOf(time);
        boolean countsToday = eventDay.isAfter(appToday)
                || (date.isBefore(today) && app.settings().makeUpActivity() == MakeUpActivity.TODAY);
        return new SignInTime(date, countsToday ? appToday : eventDay, today);
    }

    /** The app's calendar, in a user's zone if one is given. */
    static AppCalendar calendar(App app, @Nullable ZoneId zone) {
        return zone == null ? app.calendar() : app.calendar().in(zone);
    }

    /** The day that it is in a user's zone, or else in the app's. */
    static LocalDate today(App app, @Nullable ZoneId zone, Instant now) {
        return calendar(app, zone).dayOf(now);
    }

    boolean isMakeUp() {
        return date.isBefore(today);
    }

    /** Why the day cannot be signed for, if it cannot. */
    Optional<BadInput> flaw(int makeUpDays) {
        long back = ChronoUnit.DAYS.between(date, today);
        if (back < 0) {
            return Optional.of(new BadInput(
                    "%s is in the future, since today is %s; leave time and date out, or give the user's own timeZone"
                            .formatted(date, today)));
        }
        if (back > makeUpDays) {
            return Optional.of(new BadInput(
                    "%s is too far back, since the app's makeUpDays is %d; sign in for %s or later, or raise makeUpDays"
                            .formatted(date, makeUpDays, today.minusDays(makeUpDays))));
        }
        return Optional.empty();
    }

    /** As sign-in.lua reads it, and as it is kept with an {@code Idempotency-Key}. */
    byte[] pack() {
        return ByteBuffer.allocate(BYTES)
                .putShort((short) date.getYear())
                .putShort((short) date.getDayOfYear())
                .putInt(DayNumbers.of(eventDay))
                .putInt(DayNumbers.of(today))
                .array();
    }

    static SignInTime unpack(ByteBuffer packed) {
        return new SignInTime(
                LocalDate.ofYearDay(packed.getShort(), packed.getShort()),
                DayNumbers.day(packed.getInt()),
                DayNumbers.day(packed.getInt()));
    }
}
