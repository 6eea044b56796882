package io.rollcall.feature.analysis.sets;

import static io.rollcall.platform.errors.Refusal.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rollcall.engine.query.ComputedSet;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Defined;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.errors.Text;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import jakarta.inject.Singleton;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Saves and deletes audiences, keeping them free of cycles, and opens them for other questions. Every method blocks. */
@Singleton
record SavedAudiences(AudienceStore store, Expressions expressions, QueryPlanner plans)
        implements ComputedSet, Erasable {
    private static final int MAX_NAME_BYTES = 128;
    private static final int MAX = 1000;

    /** One must fit a record of a backup. */
    private static final int MAX_BYTES = 1_000_000;

    /** A change reads them all. */
    private static final int MAX_BYTES_IN_ALL = 16_000_000;

    /** Gives the JSON that is stored. It may name events, tags and flags that the app has yet to see. */
    Defined<String> save(App app, String name, JsonNode expression) {
        Text.bounded("the audience's name", name, MAX_NAME_BYTES);
        String sent = expression.toString();
        if (bytes(sent) > MAX_BYTES) {
            throw new TooLarge("the expression has %d bytes, and an audience at most %d; keep so many users in a flag"
                    .formatted(bytes(sent), MAX_BYTES));
        }
        dropUnset(expression);
        String text = expression.toString();
        boolean created = store.change(app, name, all -> {
            plans.checkNames(app, expressions.saved(app, name, sent));
            Map<String, String> after = new HashMap<>(all);
            after.put(name, text);
            if (after.size() > MAX
                    || after.values().stream().mapToLong(SavedAudiences::bytes).sum() > MAX_BYTES_IN_ALL) {
                throw new Conflict("an app has at most %d audiences, of %d bytes in all; delete one to make room for %s"
                        .formatted(MAX, MAX_BYTES_IN_ALL, quote(name)));
            }
            return Optional.of(text);
        });
        return new Defined<>(text, created);
    }

    /** Says what an audience names that the app has yet to see. */
    List<String> warnings(App app, String name, String saved) {
        return plans.warnings(app, expressions.saved(app, name, saved));
    }

    /** Generated clients send null or an empty list for each field that was not set. */
    private static void dropUnset(JsonNode node) {
        if (node instanceof ObjectNode set) {
            set.properties()
                    .removeIf(field -> field.getValue().isNull()
                            || (isEmptyList(field.getValue()) && !field.getKey().equals("users")));
            // Alone, an empty list of users is the set of nobody.
            if (set.size() > 1 && isEmptyList(set.path("users"))) {
                set.remove("users");
            }
        }
        // Below trait, the names are the app's own.
        node.forEach(child -> {
            if (!child.equals(node.get("trait"))) {
                dropUnset(child);
            }
        });
    }

    private static boolean isEmptyList(JsonNode node) {
        return node.isArray() && node.isEmpty();
    }

    void delete(App app, String name) {
        store.change(app, name, all -> {
            if (!all.containsKey(name)) {
                throw AudienceStore.unknown(name);
            }
            all.forEach((other, saved) -> {
                if (outsideTraits(store.tree(saved), "audience").stream()
                        .anyMatch(used -> !used.isNull() && used.asText().equals(name))) {
                    throw new Conflict("audience %s is used by audience %s; change or delete that one first"
                            .formatted(quote(name), quote(other)));
                }
            });
            return Optional.empty();
        });
    }

    @Override
    public String kind() {
        return "audience";
    }

    @Override
    public Opened open(App app, List<String> terms) {
        String name = terms.get(0);
        return plans.planFilter(app, expressions.saved(app, name, store.get(app, name)));
    }

    @Override
    public boolean goesByText() {
        return true;
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        SortedMap<String, String> naming = store.all(app);
        naming.values().removeIf(saved -> without(saved, user).equals(saved));
        return Map.of("audiences", naming.keySet());
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        store.all(app).forEach((name, saved) -> {
            if (!without(saved, user).equals(saved)) {
                store.change(
                        app, name, all -> Optional.ofNullable(all.get(name)).map(now -> without(now, user)));
            }
        });
    }

    private String without(String saved, UserId user) {
        JsonNode expression = store.tree(saved);
        for (JsonNode users : outsideTraits(expression, "users")) {
            for (Iterator<JsonNode> ids = users.elements(); ids.hasNext(); ) {
                if (UserId.parse(ids.next().asText()).equals(user)) {
                    ids.remove();
                }
            }
        }
        return expression.toString();
    }

    /** The values of a field, wherever it is not the name of a trait. */
    private static List<JsonNode> outsideTraits(JsonNode expression, String field) {
        Set<JsonNode> traits = Collections.newSetFromMap(new IdentityHashMap<>());
        traits.addAll(expression.findValues("trait"));
        return expression.findParents(field).stream()
                .filter(parent -> !traits.contains(parent))
                .map(parent -> parent.path(field))
                .toList();
    }

    private static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }
}
