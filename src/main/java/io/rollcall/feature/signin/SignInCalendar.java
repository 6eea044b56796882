package io.rollcall.feature.signin;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.LocalDate;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Some days of a user's calendar. The figures are over all time, and as of today.
 *
 * @param madeUp those of the days that were make-ups
 * @param makeUpsLeft this month, if the app has a quota
 */
@Schema(name = "SignInMonth")
public record SignInCalendar(
        List<LocalDate> days,
        List<LocalDate> madeUp,
        int streak,
        int longestStreak,
        int totalDays,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer makeUpsLeft) {}
