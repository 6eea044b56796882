package io.rollcall.engine.people;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rollcall.engine.journal.IdLink;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.PackedIds;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.nio.BufferUnderflowException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.collections4.ListUtils;

/** The stored links. {@code engine/people/links.lua} has their keys and rules. Methods that return no {@link Uni} block. */
@Singleton
public record Links(RedisCalls calls, LinkedApps linkedApps) {
    /** As in links.lua. */
    public static final int MAX_A_USER = 500;

    /** A new link takes Redis about 15 µs. */
    public static final int MAX_A_CALL = 64;

    /** Stands for the import, for activity that comes from none. */
    public static final String ELSEWHERE = "-";

    private static final Script LINK = Script.irreplaceable("engine/people/link.lua");
    private static final Script FIND = new Script("engine/people/find.lua");
    private static final Script IDS_OF = new Script("engine/people/ids-of.lua");
    private static final Script REQUEUE = Script.irreplaceable("engine/people/requeue.lua");
    private static final Script UNLINK = Script.irreplaceable("engine/people/unlink.lua");
    private static final Script ENLIST = Script.irreplaceable("engine/people/enlist.lua");

    private static final int BUCKETS = 4096;
    private static final int FOUND_AT_ONCE = 256;
    private static final int CALLS_AT_ONCE = 8;

    /** A link as it is stored. See links.lua for the makers. */
    public record Stored(UserId from, UserId user, String makers) {
        private static Stored parse(byte[] from, byte[] link) {
            String makers = new String(link, ISO_8859_1).split("\\|", 2)[0];
            byte[] user = Arrays.copyOfRange(link, makers.length() + 1, link.length);
            return new Stored(PackedIds.unpack(from), PackedIds.unpack(user), makers);
        }

        /** Whether an import is among those without which there would be no such link. */
        public boolean isMadeBy(String importId) {
            return makers.contains(importId + ",");
        }

        public boolean isMadeOnlyBy(String importId) {
            return makers.replace("!", "").equals(importId + ",");
        }

        /** Whether activity from elsewhere has followed a link that only imports made. */
        public boolean wasFollowed() {
            return makers.startsWith("!");
        }
    }

    /** Adds the arguments of {@code link_all} in links.lua: three, and two for each link. */
    public static void appendTo(Call call, App app, String importId, List<IdLink> links) {
        call.arg(LinkedApps.KEY).arg(app.incarnation()).arg(importId);
        links.forEach(link -> call.arg(PackedIds.pack(link.from())).arg(PackedIds.pack(link.user())));
    }

    /** Whether some fields and values from a backup can be links. */
    public static boolean areStoredLinks(List<byte[]> pairs) {
        try {
            ListUtils.partition(pairs, 2).forEach(pair -> Stored.parse(pair.get(0), pair.get(1)));
            return true;
        } catch (IllegalArgumentException | IndexOutOfBoundsException | BufferUnderflowException e) {
            return false;
        }
    }

    /** The users of those ids that are linked. */
    public Map<UserId, UserId> usersOf(App app, Collection<UserId> ids) {
        return awaitFollow(app, ids, "");
    }

    /** The same for ids whose activity is about to follow their links, from an import or from {@link #ELSEWHERE}. */
    public Map<UserId, UserId> awaitFollow(App app, Collection<UserId> ids, String importId) {
        return follow(app, ids, importId).await().indefinitely();
    }

    /** Like {@link #awaitFollow}, for an event loop. */
    public Uni<Map<UserId, UserId>> follow(App app, Collection<UserId> ids, String importId) {
        if (ids.isEmpty() || !linkedApps.mayHave(app)) {
            return Uni.createFrom().item(Map.of());
        }
        List<UserId> asked = List.copyOf(ids);
        List<Uni<Response>> lookups = ListUtils.partition(asked, FOUND_AT_ONCE).stream()
                .map(some -> calls.send(withIds(call(FIND, app).arg(importId), some)))
                .toList();
        return Uni.join()
                .all(lookups)
                .usingConcurrencyOf(CALLS_AT_ONCE)
                .andFailFast()
                .map(replies -> {
                    Map<UserId, UserId> users = new LinkedHashMap<>();
                    Iterator<UserId> next = asked.iterator();
                    replies.stream()
                            .flatMap(Response::stream)
                            .map(Response::toBytes)
                            .forEach(user -> {
                                UserId id = next.next();
                                if (user.length > 0) {
                                    users.put(id, PackedIds.unpack(user));
                                }
                            });
                    return users;
                });
    }

    /** The ids that are linked to a user, the earliest first. */
    public List<UserId> idsOf(App app, UserId user) {
        return linkedApps.mayHave(app) ? ids(calls.await(withIds(call(IDS_OF, app), List.of(user)))) : List.of();
    }

    /** For one who has written {@link Mergeable} data under an anonymous id, which may have been linked meanwhile. */
    public void mergeAgain(App app, UserId visitor) {
        if (linkedApps.mayHave(app)) {
            calls.await(withIds(call(REQUEUE, app), List.of(visitor)));
        }
    }

    /** Begins the wait before an app's first link, so that it is over when {@link #add} is called. It does not block. */
    void expect(App app) {
        linkedApps.announce(app).onFailure().recoverWithNull().subscribe().with(announced -> {});
    }

    /** Makes an import's links, past the journal. */
    void add(App app, String importId, List<IdLink> links) {
        linkedApps.announce(app).await().indefinitely();
        inCalls(links, some -> {
            Call call = call(LINK, app).bulk();
            appendTo(call, app, importId, some);
            return call;
        });
    }

    /** Takes back an import's part in some ids' links or, with an empty id, the links whole. Gives the ids that are free. */
    public List<UserId> remove(App app, String importId, List<UserId> ids) {
        return inCalls(ids, some -> withIds(call(UNLINK, app).arg(importId), some)).stream()
                .flatMap(gone -> ids(gone).stream())
                .toList();
    }

    /** Gives all of an app's links, some at a time. While links are added, one may come twice. */
    public void scan(App app, Consumer<List<Stored>> reader) {
        for (int first = 0; first < BUCKETS; first += MAX_A_CALL) {
            Map<String, String> cursors = new LinkedHashMap<>();
            for (int bucket = first; bucket < first + MAX_A_CALL; bucket++) {
                cursors.put(app.key(Partitions.HOME, "links", "to", "%03x".formatted(bucket)), "0");
            }
            while (!cursors.isEmpty()) {
                reader.accept(nextPages(cursors));
            }
        }
    }

    /** Makes all else from the links themselves, which are all that a backup holds, and has them merged again. */
    public void restore(App app) {
        scan(app, links -> {
            if (!links.isEmpty()) {
                linkedApps.announce(app).await().indefinitely();
            }
            inCalls(links, some -> {
                Call call = call(ENLIST, app);
                some.forEach(link -> withIds(call, List.of(link.from(), link.user())));
                return call;
            });
        });
    }

    private List<Stored> nextPages(Map<String, String> cursors) {
        List<String> keys = List.copyOf(cursors.keySet());
        List<Response> pages = calls.awaitAll(keys.stream()
                .map(key -> Call.of(Command.HSCAN, key)
                        .arg(cursors.getOrDefault(key, "0"))
                        .arg("COUNT")
                        .arg(FOUND_AT_ONCE)
                        .bulk())
                .toList());
        List<Stored> links = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            cursors.put(keys.get(i), pages.get(i).get(0).toString());
            cursors.remove(keys.get(i), "0");
            Response pairs = pages.get(i).get(1);
            for (int at = 0; at < pairs.size(); at += 2) {
                links.add(
                        Stored.parse(pairs.get(at).toBytes(), pairs.get(at + 1).toBytes()));
            }
        }
        return links;
    }

    private <T> List<Response> inCalls(List<T> items, Function<List<T>, Call> call) {
        List<Response> replies = new ArrayList<>();
        for (List<List<T>> some : ListUtils.partition(ListUtils.partition(items, MAX_A_CALL), CALLS_AT_ONCE)) {
            replies.addAll(calls.awaitAll(some.stream().map(call).toList()));
        }
        return replies;
    }

    static Call call(Script script, App app) {
        return script.on(Partitions.HOME).arg(app.prefix(Partitions.HOME));
    }

    static List<UserId> ids(Response packed) {
        return packed.stream().map(id -> PackedIds.unpack(id.toBytes())).toList();
    }

    private static Call withIds(Call call, List<UserId> ids) {
        ids.forEach(id -> call.arg(PackedIds.pack(id)));
        return ids.size() > MAX_A_CALL ? call.bulk() : call;
    }
}
