package io.rollcall.feature.admin;

import static io.rollcall.platform.errors.Refusal.quote;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.rollcall.engine.model.Tag;
import io.rollcall.engine.traits.TraitChange;
import io.rollcall.platform.app.AppSettings;
import io.rollcall.platform.app.AppSettings.MakeUpActivity;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Text;
import io.rollcall.platform.ids.UserId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A change to an app's settings, in which a field that is left out stays as it is. The settings for which null is a
 * value are held as they were written.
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

        @Nullable Boolean refuseBlacklisted,

        @Schema(implementation = Integer.class, nullable = true) @Nullable
        JsonNode makeUpsPerMonth,

        @Nullable Boolean keepEvents,

        @Schema(implementation = Integer.class, nullable = true) @Nullable
        JsonNode keepEventDays,

        @Schema(implementation = String.class, nullable = true) @Nullable
        JsonNode amountFrom,

        @Nullable List<String> origins,
        @Nullable List<String> traitsFrom) {

    private static final int MAX_LISTED = 100;
    private static final int MAX_PATH_BYTES = 256;
    private static final Pattern ORIGIN = Pattern.compile("\\*|[a-z][a-z0-9+.-]*://[a-z0-9._:\\[\\]-]+");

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
                keepDays == null ? old.keepDays() : number("keepDays", keepDays),
                requireNonNullElse(makeUpDays, old.makeUpDays()),
                requireNonNullElse(presenceSeconds, old.presenceSeconds()),
                tagsFrom == null ? old.tagsFrom() : checked(tagsFrom),
                requireNonNullElse(countAnonymous, old.countAnonymous()),
                noUser == null
                        ? old.noUser()
                        : listed("noUser", noUser, id -> UserId.parse(id).text()),
                makeUpActivity == null ? old.makeUpActivity() : makeUp(makeUpActivity),
                requireNonNullElse(refuseBlacklisted, old.refuseBlacklisted()),
                makeUpsPerMonth == null ? old.makeUpsPerMonth() : number("makeUpsPerMonth", makeUpsPerMonth),
                requireNonNullElse(keepEvents, old.keepEvents()),
                keepEventDays == null ? old.keepEventDays() : number("keepEventDays", keepEventDays),
                amountFrom == null ? old.amountFrom() : amountPath(amountFrom),
                origins == null ? old.origins() : listed("origins", origins, SettingsPatch::origin),
                traitsFrom == null ? old.traitsFrom() : listed("traitsFrom", traitsFrom, SettingsPatch::trait));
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
            requirePath("the field of tag %s in tagsFrom".formatted(quote(tag)), path);
        });
        return tagsFrom;
    }

    private static @Nullable String amountPath(JsonNode given) {
        if (given.isNull()) {
            return null;
        }
        if (!given.isTextual()) {
            throw new BadInput("amountFrom is %s; give a path such as \"properties.price\", or null"
                    .formatted(quote(given.toString())));
        }
        requirePath("amountFrom", given.textValue());
        return given.textValue();
    }

    private static void requirePath(String what, String path) {
        Text.bounded(what, path, MAX_PATH_BYTES);
        if (Arrays.stream(path.split("\\.", -1)).anyMatch(String::isBlank)) {
            throw new BadInput("%s is %s, which names no field; write it like properties.platform or context.os.name"
                    .formatted(what, quote(path)));
        }
    }

    /** Each item once, in its one spelling. Blank ones mean nothing, and are dropped. */
    private static List<String> listed(String setting, List<String> items, UnaryOperator<String> spelling) {
        if (items.size() > MAX_LISTED) {
            throw new BadInput("%s has %d items; list at most %d".formatted(setting, items.size(), MAX_LISTED));
        }
        return items.stream()
                .filter(item -> !item.isBlank())
                .map(item -> spelling.apply(item.strip()))
                .distinct()
                .toList();
    }

    /** As a browser sends it: in lower case, with no slash at the end and no default port. */
    private static String origin(String given) {
        String origin = Text.bounded("an origin", given, MAX_PATH_BYTES)
                .toLowerCase(Locale.ROOT)
                .replaceFirst("/$", "")
                .replaceFirst("^(https://.*):443$|^(http://.*):80$", "$1$2");
        if (!ORIGIN.matcher(origin).matches()) {
            throw new BadInput("%s in origins is no origin; write it like https://shop.example, with no path, or *"
                    .formatted(quote(given)));
        }
        return origin;
    }

    private static String trait(String name) {
        return TraitChange.checkedName(Text.bounded("a name in traitsFrom", name, MAX_PATH_BYTES));
    }

    private static @Nullable Integer number(String setting, JsonNode given) {
        if (given.isNull()) {
            return null;
        }
        if (!given.isInt()) {
            throw new BadInput(
                    "%s is %s; give a whole number, or null for no limit".formatted(setting, quote(given.toString())));
        }
        return given.intValue();
    }
}
