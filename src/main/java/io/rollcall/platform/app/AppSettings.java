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
 * An app's settings, in the form that requests and Redis both hold. What an earlier release stored lacks some. Those
 * have their defaults, except that {@code countAnonymous} and {@code keepEvents} stay off.
 *
 * @param tagsFrom for each tag, the path of its field in an SDK's event, such as {@code context.os.name}
 * @param noUser ids that mean "no user", each in its one spelling
 * @param keepEventDays null to keep events for as long as their days
 * @param amountFrom the path of the amount in an SDK's event, or null for the vendor's own
 * @param origins of the pages that may send events, as a browser writes them; {@code *} is any
 * @param traitsFrom the traits to take from an SDK's messages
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
        Boolean refuseBlacklisted,
        @Nullable Integer makeUpsPerMonth,
        boolean keepEvents,
        @Nullable Integer keepEventDays,
        @Nullable String amountFrom,
        List<String> origins,
        List<String> traitsFrom) {

    public static final AppSettings DEFAULTS = new AppSettings(
            "UTC",
            "MONDAY",
            "00:00",
            new DirectIds(0, (1 << 27) - 1),
            62,
            null,
            0,
            300,
            Map.of(),
            true,
            NoUser.USUAL,
            MakeUpActivity.TODAY,
            true,
            null,
            true,
            null,
            null,
            List.of(),
            List.of());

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
        makeUpActivity = requireNonNullElse(makeUpActivity, MakeUpActivity.TODAY);
        refuseBlacklisted = requireNonNullElse(refuseBlacklisted, true);
        origins = List.copyOf(requireNonNullElse(origins, List.of()));
        traitsFrom = List.copyOf(requireNonNullElse(traitsFrom, List.of()));
        timeZone = Times.zone("timeZone", timeZone).getId();
        weekStart = weekday(weekStart).name();
        dayStart = timeOfDay(dayStart).toString();
        require("hotDays", hotDays, 1, MAX_DAYS, "");
        require("makeUpDays", makeUpDays, 0, 366, "");
        require("presenceSeconds", presenceSeconds, 1, 7 * 86_400, "");
        if (keepDays != null) {
            require("keepDays", keepDays, 31, MAX_DAYS, " (a calendar month's MAU needs 31), or null to keep all");
        }
        if (keepEventDays != null) {
            require("keepEventDays", keepEventDays, 1, MAX_DAYS, ", or null to keep events as long as their days");
        }
        if (makeUpsPerMonth != null) {
            require("makeUpsPerMonth", makeUpsPerMonth, 0, 366, ", or null for no limit");
        }
    }

    /** The settings of an app that an earlier release made with these, and with no others. */
    public static AppSettings upgraded(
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
                MakeUpActivity.TODAY,
                true,
                null,
                false,
                null,
                null,
                List.of(),
                List.of());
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
