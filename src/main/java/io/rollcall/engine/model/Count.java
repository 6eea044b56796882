package io.rollcall.engine.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.platform.app.App;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The users in a window, as callers get it.
 *
 * @param partial the window's last day has not ended, or lies after the app's last day with data
 * @param exact false while some instance holds events that Redis lacks
 * @param by the same count for each value of a tag or, for two tags, a map of those for each value of the first
 * @param low with {@code high}, the 99% interval of a count that was estimated from a sample
 * @param missingPeers how many instances did not add their samples to the estimate
 */
@RegisterForReflection
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Count(
        long count,
        LocalDate from,
        LocalDate to,
        String timeZone,
        boolean partial,
        boolean exact,
        @Nullable Map<String, Object> by,
        @Nullable Long low,
        @Nullable Long high,
        @Nullable Double sampleRate,
        @Nullable Integer missingPeers,
        @Nullable List<String> warnings) {

    /** A count that Redis gave. */
    public static Count of(
            App app, Days window, long users, boolean partial, boolean exact, @Nullable Map<String, Object> by) {
        String zone = app.settings().timeZone();
        return new Count(users, window.first(), window.last(), zone, partial, exact, by, null, null, null, null, null);
    }
}
