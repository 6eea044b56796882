package io.rollcall.feature.signin;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a sign-in.
 *
 * @param first whether this call was the user's first for that day
 * @param previousStreak the streak just before this call
 * @param streak as of today, also when a past day is made up
 * @param makeUpsLeft this month, if the app has a quota
 */
public record SignIn(
        LocalDate date,
        boolean first,
        int previousStreak,
        int streak,
        int longestStreak,
        int totalDays,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer makeUpsLeft) {
    /** From what sign-in.lua answers. */
    static SignIn unpack(byte[] answer) {
        ByteBuffer packed = ByteBuffer.wrap(answer);
        SignInTime when = SignInTime.unpack(packed);
        boolean hasQuota = packed.remaining() % Attendance.PACKED_YEAR_BYTES != 0;
        Integer makeUpsLeft = hasQuota ? Integer.valueOf(packed.getShort()) : null;
        Attendance days = Attendance.unpack(packed, when.date());
        boolean first = !days.has(when.date());
        int previousStreak = days.streak(when.today());
        days.add(when.date());
        return new SignIn(
                when.date(),
                first,
                previousStreak,
                days.streak(when.today()),
                days.longestStreak(),
                days.totalDays(),
                makeUpsLeft);
    }
}
