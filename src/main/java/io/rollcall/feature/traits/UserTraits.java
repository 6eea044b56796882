package io.rollcall.feature.traits;

import static io.rollcall.platform.errors.Refusal.quote;

import com.fasterxml.jackson.databind.JsonNode;
import io.rollcall.engine.people.Persons;
import io.rollcall.engine.traits.TraitChange;
import io.rollcall.engine.traits.TraitCodes;
import io.rollcall.engine.traits.Traits;
import io.rollcall.engine.traits.changes.TraitBacklog;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One user's traits. Both methods block. */
@Singleton
record UserTraits(Traits traits, TraitCodes codes, TraitBacklog backlog, Persons persons) {
    /** Those of the user with this id or else, if it is a visitor's or was merged, of that person. */
    Map<String, String> of(App app, UserId id) {
        Map<String, String> own = held(app, id);
        return own.isEmpty() ? held(app, persons.of(app, id).user()) : own;
    }

    /** Gives the user's traits afterwards. */
    Map<String, String> change(App app, UserId user, JsonNode values) {
        if (!values.isObject()) {
            throw new BadInput("the body is no JSON object; send traits like {\"plan\": \"pro\"}");
        }
        List<TraitChange> changes = values.propertyStream()
                .map(entry -> new TraitChange(user, entry.getKey(), text(entry.getKey(), entry.getValue()), false))
                .toList();
        if (changes.size() > TraitCodes.MAX_TRAITS) {
            throw new BadInput("the body names %d traits, and an app has at most %d"
                    .formatted(changes.size(), TraitCodes.MAX_TRAITS));
        }
        Map<String, List<String>> set = new HashMap<>();
        changes.forEach(change ->
                Optional.ofNullable(change.value()).ifPresent(value -> set.put(change.name(), List.of(value))));
        codes.objection(app, set).ifPresent(why -> {
            throw new Conflict(why + ". Nothing was changed");
        });
        for (String full : backlog.write(app, changes)) {
            throw new Conflict(TraitCodes.noRoom(full));
        }
        return of(app, user);
    }

    private Map<String, String> held(App app, UserId user) {
        Position position = persons.find(app, List.of(user)).get(user);
        return position == null ? Map.of() : traits.of(app, position);
    }

    private static @Nullable String text(String name, JsonNode value) {
        if (value.isContainerNode()) {
            throw new BadInput(
                    "trait %s is an object or array; give one value, or null to remove it".formatted(quote(name)));
        }
        return value.isNull() ? null : value.asText();
    }
}
