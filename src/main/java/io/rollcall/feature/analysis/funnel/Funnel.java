package io.rollcall.feature.analysis.funnel;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * How many users reached each step.
 *
 * @param by the same for each value that a tag of the first step had
 * @param points the same for those who began in each period
 * @param partial those who began last still have time, or the app's data ends before they do
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Funnel(
        List<Reached> steps,
        @Nullable Map<String, Group> by,
        @Nullable List<Point> points,
        LocalDate from,
        LocalDate to,
        String timeZone,
        boolean partial,
        boolean exact,
        List<String> warnings) {
    /**
     * Where the order of some events is unknown, the true number lies from {@code atLeast} to {@code users}.
     *
     * @param medianSeconds from the step before, among the users for whom both times are known
     */
    @Schema(name = "FunnelCount")
    public record Reached(
            long users, long atLeast, @JsonInclude @Nullable BigDecimal medianSeconds) {}

    @Schema(name = "FunnelGroup")
    public record Group(List<Reached> steps) {}

    @Schema(name = "FunnelPoint")
    public record Point(LocalDate from, LocalDate to, List<Reached> steps, boolean partial) {}
}
