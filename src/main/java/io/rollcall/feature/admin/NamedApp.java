package io.rollcall.feature.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppSettings;
import org.jspecify.annotations.Nullable;

/**
 * An app's name and settings.
 *
 * @param deletes the days that a change of {@code keepDays} deletes, if any
 * @param deletesEvents the days whose kept events a change of {@code keepEventDays} deletes, if any
 */
public record NamedApp(
        String name,
        @JsonUnwrapped AppSettings settings,
        @JsonInclude(JsonInclude.Include.NON_NULL) DayDeletion.@Nullable Undone deletes,
        @JsonInclude(JsonInclude.Include.NON_NULL) DayDeletion.@Nullable Undone deletesEvents) {
    static NamedApp of(App app) {
        return new NamedApp(app.name(), app.settings(), null, null);
    }
}
