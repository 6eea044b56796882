package io.rollcall.engine.traits;

import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Codes;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Mergeable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Traits as sets of users, and what becomes of them when a user is erased or merged. Methods and their functions block. */
@Singleton
public record Traits(TraitCodes codes, TraitPages pages, Bitmaps bitmaps) implements Erasable, Mergeable {
    /** Gives the users of any segment who have one of some values. An unknown name or value matches nobody. */
    public IntFunction<Bits> having(App app, String name, Collection<String> values) {
        Trait trait = codes.find(app, name).orElse(null);
        if (trait == null) {
            return segment -> Bits.empty();
        }
        List<Integer> wanted = codes.known(trait, values).values().stream()
                .filter(code -> code > 0)
                .toList();
        return segment -> {
            Codes held = pages.read(trait, segment);
            Union users = new Union();
            wanted.forEach(code -> users.add(held.having(code)));
            return users.bits();
        };
    }

    /** A refusal for the name, or for each of the values, that the app has never seen. */
    public List<NotFound> unknown(App app, String name, Collection<String> values) {
        return codes.find(app, name)
                .map(trait -> ListUtils.removeAll(
                                values, codes.known(trait, values).keySet())
                        .stream()
                        .map(value -> TraitCodes.unknown(app, name + ":" + value))
                        .toList())
                .orElseGet(() -> List.of(TraitCodes.unknown(app, name)));
    }

    /** Gives the users of any segment who have any trait. */
    public IntFunction<Bits> holders(App app) {
        List<Trait> all = codes.all(app);
        return segment -> {
            Union users = new Union();
            all.forEach(trait -> users.add(pages.read(trait, segment).any()));
            return users.bits();
        };
    }

    /** A group for each value. */
    public UserGroups groups(App app, String name) {
        Trait trait = codes.get(app, name);
        return new UserGroups(codes.values(trait), segment -> pages.read(trait, segment));
    }

    /** One user's traits, by name. */
    public SortedMap<String, String> of(App app, Position user) {
        SortedMap<String, String> traits = new TreeMap<>();
        codesOf(app, user)
                .forEach(code -> codes.value(code)
                        .ifPresent(value -> traits.put(code.trait().name(), value)));
        return traits;
    }

    /** The name goes after the users' codes, so that a deletion that fails halfway can be asked for again. */
    public void delete(App app, String name) {
        Trait trait = codes.get(app, name);
        pages.delete(trait, bitmaps.segments(app));
        codes.delete(trait);
        // Writes may have been on their way.
        pages.delete(trait, bitmaps.segments(app));
    }

    /** Nothing says which values the user had earlier, so all go that nobody else has. */
    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        if (position == null) {
            return;
        }
        for (Trait trait : codes.all(app)) {
            codes.retire(trait, among -> unused(trait, among, position));
            pages.forgetChange(trait, position);
        }
        codesOf(app, position).forEach(code -> pages.clear(code.trait(), CodeBatch.of(position, code.number())));
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        return Map.of("traits", position == null ? Map.of() : of(app, position));
    }

    @Override
    public void merge(App app, List<Merge> merges) {
        List<Position> visitors = merges.stream().map(Merge::visitor).toList();
        for (Trait trait : codes.all(app)) {
            Map<Position, Integer> held = pages.read(trait, visitors);
            CodeBatch given = new CodeBatch();
            CodeBatch taken = new CodeBatch();
            for (Merge merge : merges) {
                Integer code = held.get(merge.visitor());
                if (code != null) {
                    given.add(merge.user(), code);
                    taken.add(merge.visitor(), code);
                }
            }
            pages.write(trait, given, true);
            pages.clear(trait, taken);
        }
    }

    private List<Trait.Code> codesOf(App app, Position user) {
        return codes.all(app).stream()
                .flatMap(trait ->
                        pages.read(trait, List.of(user)).values().stream().map(code -> new Trait.Code(trait, code)))
                .toList();
    }

    /** Those of some codes that nobody has, except perhaps one user. */
    private Set<Integer> unused(Trait trait, Set<Integer> among, Position user) {
        Set<Integer> left = new HashSet<>(among);
        bitmaps.segments(trait.app()).stream()
                .takeWhile(next -> !left.isEmpty())
                .forEach(segment -> {
                    Codes held = pages.read(trait, segment);
                    int[] users = held.counts(
                            held.any().minus(segment == user.segment() ? Bits.of(user.offset()) : Bits.empty()));
                    left.removeIf(code -> code < users.length && users[code] > 0);
                });
        return left;
    }
}
