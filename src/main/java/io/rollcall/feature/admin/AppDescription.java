package io.rollcall.feature.admin;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.rollcall.platform.app.AppSettings;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An app, and what it holds.
 *
 * @param users all whom the app knows
 * @param tags each tag's values
 * @param traits each trait's values, with those that nobody has any more
 * @param bytes by kind
 * @param measuredAt when {@code users} and {@code bytes} were taken
 */
public record AppDescription(
        String name,
        @JsonUnwrapped AppSettings settings,
        long users,
        @Nullable LocalDate firstDay,
        @Nullable LocalDate lastDay,
        List<String> events,
        Map<String, List<String>> tags,
        Map<String, List<String>> traits,
        Map<String, Long> bytes,
        Instant measuredAt) {}
