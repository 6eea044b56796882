package io.rollcall.feature.flags;

import static io.rollcall.platform.errors.Refusal.quote;
import static java.util.Objects.requireNonNullElse;

import io.rollcall.platform.errors.BadInput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Flags to set and to clear for one user. */
@Schema(examples = "{\"set\": [\"member\"], \"clear\": [\"trial\"]}")
public record FlagPatch(
        @Nullable List<String> set, @Nullable List<String> clear) {
    /** True for each flag to set, and false for each to clear. */
    Map<Flag, Boolean> changes() {
        Map<Flag, Boolean> changes = new HashMap<>();
        for (String name : requireNonNullElse(set, List.<String>of())) {
            changes.put(new Flag(name), true);
        }
        for (String name : requireNonNullElse(clear, List.<String>of())) {
            if (Boolean.TRUE.equals(changes.put(new Flag(name), false))) {
                throw new BadInput("flag %s is in both set and clear; leave it in one".formatted(quote(name)));
            }
        }
        return changes;
    }
}
