package io.rollcall.feature.signin;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The users with the most sign-ins.
 *
 * @param own the user who was asked about, unless their value is 0
 */
public record Leaderboard(List<Leader> leaders, @Nullable Leader own, Instant asOf) {
    /** Users with the same value share a rank, and the next ranks are left out: 1, 1, 3. */
    public record Leader(String user, int value, long rank) {}

    /** What users are ranked by. */
    enum By {
        STREAK,
        LONGEST_STREAK,
        TOTAL_DAYS;

        int of(Attendance days, LocalDate today) {
            return switch (this) {
                case STREAK -> days.streak(today);
                case LONGEST_STREAK -> days.longestStreak();
                case TOTAL_DAYS -> days.totalDays();
            };
        }
    }
}
