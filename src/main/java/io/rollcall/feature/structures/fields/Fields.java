package io.rollcall.feature.structures.fields;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.feature.structures.Definition;
import io.rollcall.feature.structures.Definitions;
import io.rollcall.feature.structures.Kind;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Defined;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.errors.NotFound;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;

/** The definitions of an app's fields. Methods that return no {@link Uni} block. */
@Singleton
record Fields(Definitions definitions) {
    /** One script reads or writes all of a user's fields, so their number bounds its time. */
    private static final Kind<Packing> KIND = new Kind<>("field", Packing.class, 128);

    record Field(String name, int bits, boolean signed, String overflow, long min, long max) {
        static Field of(Definition<Packing> field) {
            Packing packing = field.spec();
            return new Field(
                    field.name(),
                    packing.bits(),
                    packing.signed(),
                    packing.overflow().spelling(),
                    packing.min(),
                    packing.max());
        }
    }

    /** A request that names no overflow leaves a field the one that it has. */
    Defined<Field> define(String app, String name, Packing wanted, boolean namesOverflow) {
        return definitions
                .define(app, KIND, name, before -> {
                    Packing packing = before.orElse(wanted);
                    if (packing.bits() != wanted.bits()
                            || packing.signed() != wanted.signed()
                            || (namesOverflow && packing.overflow() != wanted.overflow())) {
                        throw new Conflict(("field %s has bits %d, signed %s and overflow %s, which cannot change;"
                                        + " delete it first, or use another name")
                                .formatted(
                                        quote(name),
                                        packing.bits(),
                                        packing.signed(),
                                        packing.overflow().spelling()));
                    }
                    return packing;
                })
                .map(Field::of);
    }

    Uni<Definition<Packing>> find(String app, String name) {
        return definitions.find(app, KIND, name);
    }

    Definition<Packing> get(App app, String name) {
        return definitions.get(app, KIND, name);
    }

    static NotFound unknown(String name) {
        return KIND.unknown(name);
    }

    List<Definition<Packing>> all(App app) {
        return definitions.all(app, KIND);
    }

    List<Field> list(String app) {
        return definitions.all(app, KIND).stream().map(Field::of).toList();
    }

    void delete(String app, String name) {
        definitions.delete(app, KIND, name);
    }
}
