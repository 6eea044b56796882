package io.rollcall.engine.model;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppDeleted;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.redis.Script;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.collections4.ListUtils;

/**
 * An app's event names and tag values, each spelt as its {@link Combination#parts part} of a combination. Their number is
 * limited, since every list and split shows them all. An event past the limit still counts, under {@link #OTHER}.
 */
@Singleton
public final class Vocabulary {
    public static final String OTHER = "(other)";

    private static final Script ADMIT = new Script("engine/model/admit.lua");
    private static final Script CHANGE = new Script("engine/model/change-names.lua");
    private static final int NAMES_AT_ONCE = 256;

    private final RedisCalls calls;
    private final Revisions revisions;
    private final int limit;
    private final Map<String, KnownNames> known = new ConcurrentHashMap<>();

    Vocabulary(RedisCalls calls, Revisions revisions, Limits limits) {
        this.calls = calls;
        this.revisions = revisions;
        limit = limits.names();
    }

    public Warnings warnings() {
        return new Warnings(limit);
    }

    /** Says, with no call to Redis, whether a combination is known to be within the limits. */
    public Predicate<Combination> fitting(App app) {
        KnownNames names = known(app);
        return combination -> combination.names().isEmpty() || names.fits(combination);
    }

    /**
     * Takes as many new names as there is room for, and gives what each combination is to be stored as. In an outage this
     * instance goes by the names that it has seen, so the limit can be passed then.
     */
    public Uni<Map<Combination, Combination>> admit(App app, Collection<Combination> wanted) {
        KnownNames names = known(app);
        List<String> fresh = wanted.stream()
                .flatMap(combination -> combination.names().stream())
                .distinct()
                .filter(names::mayTake)
                .toList();
        Uni<Void> done = Uni.createFrom().voidItem();
        for (List<String> some : ListUtils.partition(fresh, NAMES_AT_ONCE)) {
            done = done.chain(
                    () -> admit(app, some.stream().filter(names::mayTake).toList(), names));
        }
        return done.map(admitted -> wanted.stream().collect(Collectors.toMap(given -> given, names::fit, (a, b) -> a)));
    }

    /** As {@link #admit} in an outage, with no call to Redis. */
    public Map<Combination, Combination> admitLocally(App app, Collection<Combination> wanted) {
        KnownNames names = known(app);
        wanted.forEach(combination -> names.addWhileRoom(combination.names()));
        return wanted.stream().collect(Collectors.toMap(given -> given, names::fit, (a, b) -> a));
    }

    /** All of an app's names. Blocks. */
    public SortedSet<String> names(App app) {
        NavigableSet<String> all = new TreeSet<>();
        Consumer<String> add = name -> all.add(Names.composedPart(name));
        calls.scanSet(key(app), add);
        calls.scanSet(version1Key(app), name -> Combination.parse(name).names().forEach(add));
        return all;
    }

    /** The values that a tag has, in order. Blocks. */
    public List<Tag> values(App app, String key) {
        String start = "," + App.escape(Names.composed(key)) + "=";
        return names(app).subSet(start, start + Character.MAX_VALUE).stream()
                .map(Tag::ofPart)
                .sorted(Comparator.comparing(Tag::value))
                .toList();
    }

    /** Refuses a filter with an event or tag that never occurred, since that is most likely a typo. Blocks. */
    public void require(App app, EventFilter filter) {
        for (NotFound unknown : unknown(app, filter)) {
            throw unknown;
        }
    }

    /** A refusal for each of them. Blocks. */
    public List<NotFound> unknown(App app, EventFilter filter) {
        Map<String, String> asked = new LinkedHashMap<>();
        filter.events().forEach(event -> asked.put(event.part(), "event " + quote(event.text())));
        filter.tags().forEach(tag -> asked.put(tag.part(), "tag " + quote(tag.text())));
        if (asked.isEmpty()
                || calls.await(Call.of(Command.SMISMEMBER, key(app)).args(asked.keySet())).stream()
                        .allMatch(Response::toBoolean)) {
            return List.of();
        }
        asked.keySet().removeAll(names(app));
        return asked.values().stream()
                .map(missing -> new NotFound("app %s has no %s; GET /v1/apps/%s lists its events and tags"
                        .formatted(quote(app.name()), missing, app.name())))
                .toList();
    }

    /** Adds the names of rows that have been written, whatever the limit. Blocks. */
    public void add(App app, Collection<String> names) {
        change(app, names, true);
    }

    /** Frees the places of names that no row has any more. Instances learn of it by the next revision. Blocks. */
    public void remove(App app, Collection<String> names) {
        Set<String> spellings = new HashSet<>(names);
        Set<String> gone = Set.copyOf(names);
        calls.scanSet(key(app), stored -> {
            if (gone.contains(Names.composedPart(stored))) {
                spellings.add(stored);
            }
        });
        change(app, spellings, false);
        known.remove(app.incarnation());
    }

    /** Where version 1 kept the names, which count until its days have been converted. */
    public static String version1Key(App app) {
        return app.key(Partitions.HOME, "names");
    }

    void deleted(@Observes AppDeleted deleted) {
        known.remove(deleted.app().incarnation());
    }

    private Uni<Void> admit(App app, List<String> fresh, KnownNames names) {
        if (fresh.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        return calls.send(ADMIT.on(Partitions.HOME)
                        .arg(app.prefix(Partitions.HOME))
                        .arg(limit)
                        .arg((long) KnownNames.GROUPS_IN_ALL * limit)
                        .args(fresh))
                .chain(taken -> {
                    taken.forEach(name -> names.add(name.toString()));
                    // With all the names in hand, no later one that finds no room needs a call.
                    return taken.size() == fresh.size() ? Uni.createFrom().voidItem() : scan(key(app), "0", names::add);
                })
                .onFailure(RedisDown.class)
                .recoverWithUni(() -> Uni.createFrom().voidItem().invoke(() -> names.addWhileRoom(fresh)));
    }

    private void change(App app, Collection<String> names, boolean adding) {
        for (List<String> some : ListUtils.partition(List.copyOf(names), NAMES_AT_ONCE)) {
            calls.await(CHANGE.on(Partitions.HOME)
                    .arg(app.prefix(Partitions.HOME))
                    .arg(adding ? 1 : 0)
                    .args(some)
                    .bulk());
        }
    }

    private Uni<Void> scan(String key, String cursor, Consumer<String> reader) {
        return calls.send(Call.of(Command.SSCAN, key)
                        .arg(cursor)
                        .arg("COUNT")
                        .arg(1000)
                        .bulk())
                .chain(page -> {
                    page.get(1).forEach(name -> reader.accept(name.toString()));
                    String next = page.get(0).toString();
                    return next.equals("0") ? Uni.createFrom().voidItem() : scan(key, next, reader);
                });
    }

    private KnownNames known(App app) {
        String revision = revisions.of(app).stamp();
        KnownNames names = known.get(app.incarnation());
        if (names == null || !names.revision().equals(revision)) {
            names = new KnownNames(limit, revision);
            known.put(app.incarnation(), names);
        }
        return names;
    }

    private static String key(App app) {
        return app.key(Partitions.HOME, "vocabulary");
    }
}
