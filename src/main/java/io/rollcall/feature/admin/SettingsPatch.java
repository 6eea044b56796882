package io.rollcall.feature.admin;

import static io.rollcall.platform.errors.Refusal.quote;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.rollcall.engine.model.Tag;
import io.rollcall.platform.app.AppSettings;
import io.rollcall.platform.app.AppSettings.MakeUpActivity;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Text;
import io.rollcall.platform.ids.UserId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A change to an app's settings, in which a field that is left out stays as it is.
 *
 * @param keepDays as it was written, since null is a value here: keep every day
 */
public record SettingsPatch(
        @Nullable String timeZone,
        @Nullable String weekStart,
        @Nullable String dayStart,
        @Nullable DirectRange directIds,
        @Nullable Integer hotDays,

        @Schema(implementation = Integer.class, nullable = true) @Nullable
        JsonNode keepDays,

        @Nullable Integer makeUpDays,
        @Nullable Integer presenceSeconds,
        @Nullable Map<String, String> tagsFrom,
        @Nullable Boolean countAnonymous,
        @Nullable List<String> noUser,

        @Schema(enumeration = {"thatDay", "today"}) @Nullable
        String makeUpActivity,

        @Nullable Boolean refuseBlacklisted) {

    private static final int MAX_NO_USER = 100;
    private static final int MAX_PATH_BYTES = 256;

    public record DirectRange(@Nullable Long from, @Nullable Long to) {
        AppSettings.DirectIds applyTo(AppSettings.DirectIds old) {
            return new AppSettings.DirectIds(requireNonNullElse(from, old.from()), requireNonNullElse(to, old.to()));
        }
    }

    AppSettings applyTo(AppSettings old) {
        return new AppSettings(
                requireNonNullElse(timeZone, old.timeZone()),
                requireNonNullElse(weekStart, old.weekStart()),
                requireNonNullElse(dayStart, old.dayStart()),
                directIds == null ? old.directIds() : directIds.applyTo(old.directIds()),
                requireNonNullElse(hotDays, old.hotDays()),
                keepDays == null ? old.keepDays() : days(keepDays),
                requireNonNullElse(makeUpDays, old.makeUpDays()),
                requireNonNullElse(presenceSeconds, old.presenceSeconds()),
                tagsFrom == null ? old.tagsFrom() : checked(tagsFrom),
                requireNonNullElse(countAnonymous, old.countAnonymous()),
                noUser == null ? old.noUser() : spellings(noUser),
                makeUpActivity == null ? old.makeUpActivity() : makeUp(makeUpActivity),
                requireNonNullElse(refuseBlacklisted, old.refuseBlacklisted()));
    }

    private static MakeUpActivity makeUp(String text) {
        return switch (text) {
            case "thatDay" -> MakeUpActivity.THAT_DAY;
            case "today" -> MakeUpActivity.TODAY;
            default -> throw new BadInput("makeUpActivity %s is unknown; use thatDay or today".formatted(quote(text)));
        };
    }

    private static Map<String, String> checked(Map<String, String> tagsFrom) {
        if (tagsFrom.size() > Tag.MAX_PER_EVENT) {
            throw new BadInput(
                    "tagsFrom has %d tags; an event has at most %d".formatted(tagsFrom.size(), Tag.MAX_PER_EVENT));
        }
        tagsFrom.forEach((tag, path) -> {
            var unused = new Tag(tag, "any value");
            Text.bounded("the field of tag %s in tagsFrom".formatted(quote(tag)), path, MAX_PATH_BYTES);
            if (Arrays.stream(path.split("\\.", -1)).anyMatch(String::isBlank)) {
                throw new BadInput("%s in tagsFrom names no field; write it like properties.platform or context.os.name"
                        .formatted(quote(path)));
            }
        });
        return tagsFrom;
    }

    /** A blank id is never a user, so it need not be listed. */
    private static List<String> spellings(List<String> ids) {
        if (ids.size() > MAX_NO_USER) {
            throw new BadInput("noUser has %d ids; list at most %d".formatted(ids.size(), MAX_NO_USER));
        }
        return ids.stream()
                .filter(id -> !id.isBlank())
                .map(id -> UserId.parse(id).text())
                .toList();
    }

    private static @Nullable Integer days(JsonNode given) {
        if (given.isNull()) {
            return null;
        }
        if (!given.isInt()) {
            throw new BadInput("keepDays is %s; give a whole number of days, or null to keep all"
                    .formatted(quote(given.toString())));
        }
        return given.intValue();
    }
}
