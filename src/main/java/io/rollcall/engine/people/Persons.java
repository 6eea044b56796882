package io.rollcall.engine.people;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.DayReader;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.PackedIds;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Days;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.commons.collections4.ListUtils;

/** Works out who is meant by an id that may be a user's or an anonymous one. Every method blocks. */
@Singleton
public record Persons(Links links, Dictionary dictionary, DayIndexes indexes, DayReader reader) {
    private static final int FOUND_AT_ONCE = 256;

    /** The user of that id if the app knows one, or else the person who has it as an anonymous id. */
    public Person of(App app, UserId id) {
        UserId anonymous = id instanceof UserId.Anonymous ? id : new UserId.Anonymous(id);
        Map<UserId, UserId> users = links.usersOf(app, List.of(id, anonymous));
        UserId user = users.getOrDefault(id, id);
        List<UserId> linked = links.idsOf(app, user);
        boolean isAnonymousToo =
                users.containsKey(anonymous) || !find(app, List.of(anonymous)).isEmpty();
        if (!linked.isEmpty()
                || !isAnonymousToo
                || !known(app, find(app, List.of(id))).isEmpty()) {
            return new Person(user, linked);
        }
        UserId other = users.getOrDefault(anonymous, anonymous);
        return new Person(other, links.idsOf(app, other));
    }

    /**
     * Applies each link's {@linkplain IdLink.Reach reach}, and gives the plain links that they come to: none for one that is
     * refused, and two for one that merges a user.
     */
    public List<IdLink> decide(App app, List<IdLink> given) {
        Map<UserId, Position> asUsers = find(
                app,
                given.stream()
                        .filter(link -> link.reach() != IdLink.Reach.VISITOR)
                        .map(link -> asUser(link.from()))
                        .distinct()
                        .toList());
        Set<UserId> known = known(app, asUsers);
        Set<UserId> seenAnonymous = find(
                        app, known.stream().<UserId>map(UserId.Anonymous::new).toList())
                .keySet();
        // User 17 and visitor 17 are two people, but a UUID is one person's: an earlier release stored visitors as
        // users.
        asUsers.keySet()
                .removeIf(id -> !seenAnonymous.contains(new UserId.Anonymous(id)) || PackedIds.isUuid(id.text()));
        Set<UserId> seenAsBoth = active(app, asUsers);
        Function<IdLink, List<IdLink>> outcome = link -> {
            IdLink plain = new IdLink(link.from(), link.user());
            UserId other = asUser(link.from());
            if (link.reach() == IdLink.Reach.VISITOR || !known.contains(other) || other.equals(link.user())) {
                return List.of(plain);
            } else if (link.reach() == IdLink.Reach.UNLESS_USER) {
                return seenAnonymous.contains(link.from()) ? List.of(plain) : List.of();
            } else if (seenAsBoth.contains(other)) {
                return List.of(plain);
            } else if (!links.idsOf(app, other).isEmpty()) {
                return seenAnonymous.contains(link.from()) ? List.of(plain) : List.of();
            }
            return List.of(new IdLink(other, link.user()), plain);
        };
        return given.stream().map(outcome).flatMap(List::stream).toList();
    }

    /** Gives the users of any segment who were ever active. */
    IntFunction<Bits> everActive(App app) {
        DayIndex index = indexes.of(app, EventFilter.ANY, Days.ALL);
        return segment -> reader.seenBefore(index, segment, Days.ALL.last().plusDays(1));
    }

    private static UserId asUser(UserId id) {
        return id instanceof UserId.Anonymous visitor ? visitor.id() : id;
    }

    /** Every direct id has a position, so only its activity tells. */
    private Set<UserId> known(App app, Map<UserId, Position> found) {
        Map<UserId, Position> direct = new HashMap<>(found);
        direct.values().removeIf(position -> !Position.isDirect(position.segment()));
        Set<UserId> known = new HashSet<>(found.keySet());
        known.removeAll(direct.keySet());
        known.addAll(active(app, direct));
        return known;
    }

    private Set<UserId> active(App app, Map<UserId, Position> users) {
        Set<UserId> active = new HashSet<>();
        if (!users.isEmpty()) {
            IntFunction<Bits> everActive = everActive(app);
            users.entrySet().stream()
                    .collect(Collectors.groupingBy(user -> user.getValue().segment()))
                    .forEach((segment, some) -> {
                        Bits seen = everActive.apply(segment);
                        some.stream()
                                .filter(user -> seen.contains(user.getValue().offset()))
                                .forEach(user -> active.add(user.getKey()));
                    });
        }
        return active;
    }

    /** The positions of those ids that have one. */
    public Map<UserId, Position> find(App app, List<UserId> ids) {
        Map<UserId, Position> found = new HashMap<>();
        for (List<UserId> some : ListUtils.partition(ids, FOUND_AT_ONCE)) {
            List<Optional<Position>> positions = Uni.join()
                    .all(some.stream().map(id -> dictionary.find(app, id)).toList())
                    .andFailFast()
                    .await()
                    .indefinitely();
            for (int i = 0; i < some.size(); i++) {
                UserId id = some.get(i);
                positions.get(i).ifPresent(position -> found.put(id, position));
            }
        }
        return found;
    }
}
