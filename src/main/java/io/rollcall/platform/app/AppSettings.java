package io.rollcall.platform.app;

import static io.rollcall.platform.errors.Refusal.quote;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Times;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An app's settings, in the form that requests and Redis both hold. The last five may be missing from what is stored,
 * and then have their defaults.
 *
 * @param tagsFrom for each tag, the path of its field in an SDK's event, such as {@code context.os.name}
 * @param noUser ids that mean "no user", each in its one spelling
 */
@RegisterForReflection
public record AppSettings(
        String timeZone,
        String weekStart,
        String dayStart,
        DirectIds directIds,
        int hotDays,
        @Nullable Integer keepDays,
        int makeUpDays,
        int presenceSeconds,
        Map<String, String> tagsFrom,
        boolean countAnonymous,
        List<String> noUser,
        MakeUpActivity makeUpActivity,
        boolean refuseBlacklisted) {

    public static final AppSettings DEFAULTS =
            firstVersion("UTC", "MONDAY", "00:00", new DirectIds(0, (1 << 27) - 1), 62, null, 0, 300);

    private static final int MAX_DAYS = 36_600;

    /** The integers that are their own positions. */
    @RegisterForReflection
    public record DirectIds(long from, long to) {
        private static final long MAX = 1L << 34;

        public DirectIds {
            if (from < 0 || to < from || to - from >= MAX) {
                throw new BadInput(
                        "directIds from %d to %d is no usable range; it needs 0 <= from <= to, and at most %d ids"
                                .formatted(from, to, MAX));
            }
        }
    }

    /** The day on which a make-up sign-in makes its user active. */
    @RegisterForReflection
    public enum MakeUpActivity {
        /** The day that it makes up for. */
        @JsonProperty("thatDay")
        THAT_DAY,
        /** The day on which it is made. */
        @JsonProperty("today")
        TODAY
    }

    public AppSettings {
        tagsFrom = Collections.unmodifiableMap(new TreeMap<>(requireNonNullElse(tagsFrom, Map.of())));
        noUser = requireNonNullElse(noUser, NoUser.USUAL).stream().distinct().toList();
        makeUpActivity = requireNonNullElse(makeUpActivity, MakeUpActivity.THAT_DAY);
        timeZone = Times.zone("timeZone", timeZone).getId();
        weekStart = weekday(weekStart).name();
        dayStart = timeOfDay(dayStart).toString();
        require("hotDays", hotDays, 1, MAX_DAYS, "");
        require("makeUpDays", makeUpDays, 0, 366, "");
        require("presenceSeconds", presenceSeconds, 1, 7 * 86_400, "");
        if (keepDays != null) {
            require("keepDays", keepDays, 31, MAX_DAYS, " (a calendar month's MAU needs 31), or null to keep all");
        }
    }

    /** The settings that the first version of the store had, and the defaults of all others. */
    public static AppSettings firstVersion(
            String timeZone,
            String weekStart,
            String dayStart,
            DirectIds directIds,
            int hotDays,
            @Nullable Integer keepDays,
            int makeUpDays,
            int presenceSeconds) {
        return new AppSettings(
                timeZone,
                weekStart,
                dayStart,
                directIds,
                hotDays,
                keepDays,
                makeUpDays,
                presenceSeconds,
                Map.of(),
                false,
                NoUser.USUAL,
                MakeUpActivity.THAT_DAY,
                false);
    }

    /** These settings, with the default of each that the first version of the store lacks. */
    AppSettings inFirstVersion() {
        return firstVersion(timeZone, weekStart, dayStart, directIds, hotDays, keepDays, makeUpDays, presenceSeconds);
    }

    AppCalendar calendar() {
        return new AppCalendar(Times.zone("timeZone", timeZone), weekday(weekStart), timeOfDay(dayStart));
    }

    /** Whether data stored under these settings means the same under the others. */
    boolean storesLike(AppSettings other) {
        return timeZone.equals(other.timeZone) && dayStart.equals(other.dayStart) && directIds.equals(other.directIds);
    }

    private static DayOfWeek weekday(String text) {
        try {
            return DayOfWeek.valueOf(text.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new BadInput("weekStart %s is not a weekday; use one like MONDAY".formatted(quote(text)));
        }
    }

    private static LocalTime timeOfDay(String text) {
        try {
            return LocalTime.parse(text);
        } catch (DateTimeException e) {
            throw new BadInput("dayStart %s is not a time of day; write it like 04:00".formatted(quote(text)));
        }
    }

    private static void require(String name, int value, int least, int most, String hint) {
        if (value < least || value > most) {
            throw new BadInput("%s %d is out of range; use %d to %d%s".formatted(name, value, least, most, hint));
        }
    }
}
