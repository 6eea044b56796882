package io.rollcall.feature.structures.fields;

import io.rollcall.feature.structures.Definition;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import jakarta.inject.Singleton;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All of one user's fields together. Every method blocks. */
@Singleton
record UserFields(Apps apps, Fields fields, Dictionary dictionary, FieldCells cells) implements Erasable {
    Map<String, Long> get(String appName, UserId user) {
        App app = apps.get(appName);
        return read(fields.all(app), dictionary.find(app, user).await().indefinitely());
    }

    /** Sets all of the values or none, and answers all of the user's fields. */
    Map<String, Long> set(String appName, UserId user, Map<String, Long> values) {
        if (values.isEmpty()) {
            return get(appName, user);
        }
        App app = apps.get(appName);
        Map<String, Definition<Packing>> known = new LinkedHashMap<>();
        fields.all(app).forEach(field -> known.put(field.name(), field));
        Map<Definition<Packing>, Long> wanted = new HashMap<>();
        values.forEach((name, value) -> {
            Definition<Packing> field = known.get(name);
            if (field == null) {
                throw Fields.unknown(name);
            }
            Cell.requireFit(field, "the value", value);
            wanted.put(field, value);
        });
        Position position = dictionary.assign(app, user).await().indefinitely();
        Map<Cell, Long> writes = new HashMap<>();
        wanted.forEach((field, value) -> writes.put(new Cell(field, position), value));
        cells.write(writes).await().indefinitely();
        return read(List.copyOf(known.values()), Optional.of(position));
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        Map<String, Long> values = read(fields.all(app), Optional.ofNullable(position));
        values.values().removeIf(value -> value == 0);
        return Map.of("fields", values);
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        List<Definition<Packing>> all = fields.all(app);
        if (position != null && !all.isEmpty()) {
            cells.erase(cellsOf(all, position));
        }
    }

    private Map<String, Long> read(List<Definition<Packing>> all, Optional<Position> position) {
        List<Long> values = position.isEmpty() || all.isEmpty()
                ? Collections.nCopies(all.size(), 0L)
                : cells.read(cellsOf(all, position.get())).await().indefinitely();
        Map<String, Long> byName = new LinkedHashMap<>();
        for (int i = 0; i < all.size(); i++) {
            byName.put(all.get(i).name(), values.get(i));
        }
        return byName;
    }

    private static List<Cell> cellsOf(List<Definition<Packing>> all, Position position) {
        return all.stream().map(field -> new Cell(field, position)).toList();
    }
}
