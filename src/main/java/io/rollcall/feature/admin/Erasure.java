package io.rollcall.feature.admin;

import io.quarkus.arc.All;
import io.rollcall.engine.archive.DayUpgrade;
import io.rollcall.engine.days.Leases;
import io.rollcall.engine.deletion.ErasedUser;
import io.rollcall.engine.deletion.ErasureLog;
import io.rollcall.engine.deletion.LinkRemovals;
import io.rollcall.engine.deletion.RestoredErasure;
import io.rollcall.engine.deletion.Tombstones;
import io.rollcall.engine.people.MergeBacklog;
import io.rollcall.engine.people.Person;
import io.rollcall.engine.people.Persons;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.ids.Bans;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows all that an app stores about one person, under any of their ids, or removes it. */
@Singleton
record Erasure(
        Tombstones tombstones,
        Dictionary dictionary,
        DayUpgrade upgrade,
        Revisions revisions,
        Bans bans,
        Persons persons,
        LinkRemovals links,
        LateWrites lateWrites,
        MergeBacklog merges,
        Leases leases,
        @All List<Erasable> holders) {
    /** Blocks. It takes either kind of id. Of what the person has none, nothing is said. */
    Map<String, @Nullable Object> describe(App app, UserId id) {
        Person person = meant(app, id);
        Map<String, @Nullable Object> held = new TreeMap<>(heldOn(app, person.user()));
        Map<String, Object> others = new TreeMap<>();
        idsOf(person, id).stream()
                .skip(1)
                .filter(other -> !(other instanceof UserId.Anonymous))
                .forEach(other -> others.put(other.text(), heldOn(app, other)));
        others.values().removeIf(Erasure::isNothing);
        held.put("otherIds", others);
        held.put("anonymousIds", person.anonymousIds());
        held.values().removeIf(Erasure::isNothing);
        held.put("user", person.userId());
        return held;
    }

    /** Blocks, and says whether the person had a ban. It takes either kind of id, and can be repeated after a failure. */
    boolean erase(App app, UserId id, boolean keepBan) {
        try (Leases.Lease merging = leases.await(MergeBacklog.lease(app))) {
            Person person = meant(app, id);
            List<UserId> ids = idsOf(person, id);
            ids.forEach(each -> tombstones.forUser(app, each, position(app, each), keepBan));
            boolean settled = merges.state(app).isSettled();
            boolean banned = false;
            for (UserId each : ids) {
                // That spares a user with many links a search of the archive for each.
                boolean emptied = settled
                        && each instanceof UserId.Anonymous
                        && person.linked().contains(each);
                banned |= remove(app, each, keepBan, emptied);
            }
            return banned;
        }
    }

    /** The same for one id, whose erasure has its tombstone already. */
    boolean remove(App app, UserId user, boolean keepBan) {
        try (Leases.Lease merging = leases.await(MergeBacklog.lease(app))) {
            return remove(app, user, keepBan, false);
        }
    }

    void restored(@Observes RestoredErasure erased) {
        remove(erased.draft(), erased.user(), erased.keepBan());
    }

    /**
     * Anyone with an ingest key can link an anonymous id that is spelled like a user's to someone else. So an id means its
     * user while the app holds anything on them, and also once they are erased, since the request may be repeated.
     */
    private Person meant(App app, UserId id) {
        Person person = persons.of(app, id);
        if (id instanceof UserId.Anonymous
                || person.user().equals(id)
                || person.linked().contains(id)) {
            return person;
        }
        List<ErasedUser> erased =
                tombstones.erasures(app, 0).stream().map(ErasureLog.Line::user).toList();
        Set<String> digests = erased.stream().map(ErasedUser::digest).collect(Collectors.toSet());
        String digest = ErasedUser.digestOf(id);
        boolean wasUser = erased.stream()
                .anyMatch(user -> user.position() != null && user.digest().equals(digest));
        // Erasing a visitor leaves a note for the direct id of that spelling too.
        boolean wasVisitor =
                digests.contains(ErasedUser.digestOf(new UserId.Anonymous(id))) && id instanceof UserId.Numeric;
        boolean begun = digests.contains(ErasedUser.digestOf(person.user()));
        boolean held = position(app, id) != null && !heldOn(app, id).isEmpty();
        return held || (wasUser && !wasVisitor && !begun) ? new Person(id, List.of()) : person;
    }

    /** The id goes last: until then it leads to the user's bits. */
    private boolean remove(App app, UserId user, boolean keepBan, boolean emptied) {
        upgrade.finish(app);
        try (Revisions.Deletion deletion = revisions.deleting(app)) {
            // Until the tombstone was left, an event on its way could still give the user a position.
            Position position = position(app, user);
            holdersOf(user).forEach(holder -> holder.erase(app, user, emptied ? null : position));
            links.removeLinkOf(app, user);
            if (position != null) {
                dictionary.forget(app, user, position).await().indefinitely();
                // A direct id keeps its position, so a late event there is simply a new user's.
                if (!emptied && !Position.isDirect(position.segment())) {
                    lateWrites.sweep(app, position);
                }
            }
            return !(user instanceof UserId.Anonymous) && (keepBan ? bans.keep(app, user) : bans.lift(app, user));
        }
    }

    /**
     * The user comes first, and the id that was asked for last, so that it leads to whatever a failure leaves. That id is
     * always among them as a user's too: one who was never active may still have a ban or a sign-in.
     */
    private static List<UserId> idsOf(Person person, UserId asked) {
        return Stream.of(
                        Stream.of(person.user()),
                        person.linked().stream()
                                .sorted(Comparator.comparing(id -> id.text().equals(asked.text()))),
                        Stream.of(asked))
                .flatMap(ids -> ids)
                .distinct()
                .toList();
    }

    private Map<String, Object> heldOn(App app, UserId user) {
        Position position = position(app, user);
        Map<String, Object> held = new TreeMap<>();
        holdersOf(user).forEach(holder -> held.putAll(holder.describe(app, user, position)));
        held.values().removeIf(Erasure::isNothing);
        return held;
    }

    private Stream<Erasable> holdersOf(UserId user) {
        return holders.stream().filter(holder -> !(user instanceof UserId.Anonymous && holder.goesByText()));
    }

    static boolean isNothing(@Nullable Object member) {
        return member instanceof Map<?, ?> map ? map.isEmpty() : member instanceof Collection<?> all && all.isEmpty();
    }

    private @Nullable Position position(App app, UserId user) {
        return dictionary.find(app, user).await().indefinitely().orElse(null);
    }
}
