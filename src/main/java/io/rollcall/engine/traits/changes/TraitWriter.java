package io.rollcall.engine.traits.changes;

import io.rollcall.engine.people.Links;
import io.rollcall.engine.traits.Trait;
import io.rollcall.engine.traits.TraitChange;
import io.rollcall.engine.traits.TraitCodes;
import io.rollcall.engine.traits.TraitPages;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.RedisCalls;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes traits to Redis, for whoever an id is linked to. Every method blocks. */
@Singleton
public record TraitWriter(TraitCodes codes, TraitPages pages, Dictionary dictionary, Links links, RedisCalls calls) {
    /** Makes some changes as {@link TraitPages#change} does, and names the traits that had no room for a value. */
    Set<String> write(App app, List<TraitChange> changes, boolean held, long forgetBefore) {
        Runnable sameRedis = calls.failoverCheck();
        List<UserId> given = changes.stream().map(TraitChange::user).distinct().toList();
        Map<UserId, UserId> linked = links.usersOf(app, given);
        List<UserId> ids = given.stream()
                .filter(id ->
                        app.settings().countAnonymous() || !(linked.getOrDefault(id, id) instanceof UserId.Anonymous))
                .toList();
        List<Position> found = dictionary.assignAll(
                app, ids.stream().map(id -> linked.getOrDefault(id, id)).toList());
        Map<UserId, Position> positions = new HashMap<>();
        IntStream.range(0, ids.size()).forEach(n -> positions.put(ids.get(n), found.get(n)));

        Set<String> full = new TreeSet<>();
        changes.stream()
                .filter(change -> positions.containsKey(change.user()))
                .collect(Collectors.groupingBy(TraitChange::name))
                .forEach((name, own) -> {
                    Set<String> values = own.stream()
                            .flatMap(change -> Stream.ofNullable(change.value()))
                            .collect(Collectors.toCollection(LinkedHashSet::new));
                    Map<String, Trait.Code> admitted = withCodes(
                            app,
                            name,
                            values,
                            (trait, known) -> pages.change(trait, coded(own, known, positions), held, forgetBefore));
                    if (admitted.size() < values.size()) {
                        full.add(name);
                    }
                });
        sameRedis.run();
        // A visitor may have been linked, and their traits moved, since the links were read.
        ids.stream()
                .filter(id -> id instanceof UserId.Anonymous && !linked.containsKey(id))
                .forEach(id -> links.mergeAgain(app, id));
        return full;
    }

    /** The positions of some users, or of those whom they were merged into. */
    public List<Position> positions(App app, List<UserId> users) {
        Map<UserId, UserId> linked = links.usersOf(app, users);
        return dictionary.assignAll(
                app,
                linked.isEmpty()
                        ? users
                        : users.stream().map(id -> linked.getOrDefault(id, id)).toList());
    }

    /** Has a trait written with the codes of those values that have room, again if the trait was deleted meanwhile. */
    private Map<String, Trait.Code> withCodes(
            App app, String name, Collection<String> values, BiConsumer<Trait, Map<String, Trait.Code>> writer) {
        while (true) {
            Map<String, Trait.Code> admitted = codes.admit(app, name, values);
            admitted.values().stream()
                    .map(Trait.Code::trait)
                    .findAny()
                    .or(() -> codes.find(app, name))
                    .ifPresent(trait -> writer.accept(trait, admitted));
            if (codes.confirm(admitted)) {
                return admitted;
            }
        }
    }

    /** A user whose value has no room loses the old one, which would be untrue. */
    private static List<TraitPages.Change> coded(
            List<TraitChange> changes, Map<String, Trait.Code> admitted, Map<UserId, Position> positions) {
        return changes.stream()
                .map(change -> {
                    Position user = Objects.requireNonNull(positions.get(change.user()));
                    Trait.Code code = change.value() == null ? null : admitted.get(change.value());
                    return new TraitPages.Change(user, code == null ? 0 : code.number(), change.once(), change.at());
                })
                .toList();
    }
}
