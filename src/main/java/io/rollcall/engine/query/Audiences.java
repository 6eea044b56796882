package io.rollcall.engine.query;

import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.bitmap.NamedSets;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.traits.Traits;
import io.rollcall.engine.traits.UserGroups;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.NotFound;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Finds the sets that a request narrows its question by. Every method blocks. */
@Singleton
public final class Audiences {
    private static final String TRAIT = "trait:";

    private final NamedSets namedSets;
    private final Bitmaps bitmaps;
    private final Traits traits;

    // Looked up late, since a saved audience is itself made of such sets.
    private final Instance<ComputedSet> computed;

    Audiences(NamedSets namedSets, Bitmaps bitmaps, Traits traits, Instance<ComputedSet> computed) {
        this.namedSets = namedSets;
        this.bitmaps = bitmaps;
        this.traits = traits;
        this.computed = computed;
    }

    /** The caller closes it. */
    public Audience of(App app, Audience.Names names) {
        List<IntFunction<Bits>> having = new ArrayList<>();
        if (names.flag() != null) {
            List<Bitmap> flagged = namedSets.bitmaps(app, "flag", names.flag());
            having.add(segment -> bitmaps.union(app, flagged, segment));
        }
        names.traits().forEach((name, values) -> {
            for (NotFound unknown : traits.unknown(app, name, values)) {
                throw unknown;
            }
            having.add(traits.having(app, name, values));
        });
        return new Audience(
                having,
                Optional.ofNullable(names.audience()).map(name -> open(app, "audience", List.of(name))),
                Optional.ofNullable(names.exclude()).map(name -> open(app, "audience", List.of(name))));
    }

    /** The groups of a request's {@code by}, if it names a trait, as {@code trait:plan} does. */
    public Optional<UserGroups> groups(App app, @Nullable String by) {
        return by != null && by.startsWith(TRAIT)
                ? Optional.of(traits.groups(app, by.substring(TRAIT.length())))
                : Optional.empty();
    }

    /** Opens a set of the {@link ComputedSet} of a kind. */
    public ComputedSet.Opened open(App app, String kind, List<String> terms) {
        return computed.stream()
                .filter(source -> source.kind().equals(kind))
                .findFirst()
                .orElseThrow()
                .open(app, terms);
    }
}
