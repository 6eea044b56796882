package io.rollcall.engine.traits;

import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Codes;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/** Reads and writes users' codes. {@code pages.lua} has their layout. Every method blocks, and a write waits for a replica. */
@Singleton
public record TraitPages(RedisCalls calls) {
    private static final Script READ = new Script("engine/traits/read.lua");
    private static final Script WRITE = Script.irreplaceable("engine/traits/write.lua");
    private static final Script CHANGE = Script.irreplaceable("engine/traits/change.lua");
    private static final Script CLEAR = Script.irreplaceable("engine/traits/clear.lua");
    private static final Script OVERLAY = Script.irreplaceable("engine/traits/overlay.lua");
    /** As in pages.lua. */
    private static final int MAX_LISTED = 1024;

    private static final int MAX_PLANES = 16;
    private static final int USERS_A_CALL = 256;
    private static final int CALLS_AT_ONCE = 8;

    /** A {@link TraitChange} as it is stored. */
    public record Change(Position user, int code, boolean once, long at) {}

    /** Whether some bytes from a backup can be a page. */
    public static boolean isPage(byte[] page) {
        if (page.length >= CodeBatch.PLANE_BYTES) {
            return page.length % CodeBatch.PLANE_BYTES == 0 && page.length <= MAX_PLANES * CodeBatch.PLANE_BYTES;
        }
        return page.length % CodeBatch.ENTRY_BYTES == 0
                && IntStream.range(0, page.length / CodeBatch.ENTRY_BYTES)
                        .allMatch(n -> CodeBatch.offset(page, n) < CodeBatch.PAGE_USERS);
    }

    /** The codes of a segment's users. */
    public Codes read(Trait trait, int segment) {
        Response pages = calls.await(onPages(Command.MGET, trait, segment).bulk());
        Codes.Builder codes = new Codes.Builder();
        List<ByteBuffer> planes = new ArrayList<>();
        for (int page = CodeBatch.PAGES - 1; page >= 0; page--) {
            byte[] bytes =
                    pages.get(page) == null ? new byte[0] : pages.get(page).toBytes();
            for (int n = 0; n < bytes.length / CodeBatch.PLANE_BYTES; n++) {
                if (n == planes.size()) {
                    planes.add(ByteBuffer.allocate((page + 1) * CodeBatch.PLANE_BYTES));
                }
                planes.get(n)
                        .put(page * CodeBatch.PLANE_BYTES, bytes, n * CodeBatch.PLANE_BYTES, CodeBatch.PLANE_BYTES);
            }
            int listed = bytes.length < CodeBatch.PLANE_BYTES ? bytes.length / CodeBatch.ENTRY_BYTES : 0;
            for (int n = 0; n < listed; n++) {
                codes.add(page * CodeBatch.PAGE_USERS + CodeBatch.offset(bytes, n), CodeBatch.code(bytes, n));
            }
        }
        for (int n = 0; n < planes.size(); n++) {
            codes.add(Bits.fromRedis(planes.get(n)), 1 << n);
        }
        return codes.build();
    }

    /** The codes of those of some users who have one. */
    public Map<Position, Integer> read(Trait trait, Collection<Position> users) {
        CodeBatch batch = new CodeBatch();
        users.forEach(user -> batch.add(user, 0));
        Map<Position, Integer> found = new HashMap<>();
        for (CodeBatch.Page page : batch.pages()) {
            entriesOf(page).forEach(entries -> {
                Response codes = calls.await(call(READ, trait, page).arg(entries));
                for (int n = 0; n < codes.size(); n++) {
                    int offset = page.number * CodeBatch.PAGE_USERS + CodeBatch.offset(entries, n);
                    found.put(new Position(page.segment, offset), codes.get(n).toInteger());
                }
            });
        }
        found.values().removeIf(code -> code == 0);
        return found;
    }

    /** Gives users their codes or, with {@code once}, only those who have none. */
    public void write(Trait trait, CodeBatch batch, boolean once) {
        send(batch, page -> {
            Stream<Call> writes = once || page.size() <= MAX_LISTED
                    ? entriesOf(page)
                            .map(entries ->
                                    call(WRITE, trait, page).arg(entries).arg(once ? 1 : 0))
                    : Stream.of(overlay(trait, page));
            return writes.map(call -> call.arg(trait.app().prefix(Position.partitionOf(page.segment)))
                    .arg(page.segment));
        });
    }

    /**
     * Makes some changes in their order. Their times are noted if the trait is one that SDKs set.
     *
     * @param held whether they waited for Redis, and so give way to later ones
     * @param forgetBefore a time before which no instance holds a change
     */
    public void change(Trait trait, List<Change> changes, boolean held, long forgetBefore) {
        boolean noted = held || trait.isSetBySdks();
        changes.stream()
                .collect(Collectors.groupingBy(change ->
                        trait.pageKey(change.user().segment(), change.user().offset() / CodeBatch.PAGE_USERS)))
                .forEach((page, own) -> ListUtils.partition(own, USERS_A_CALL).forEach(some -> {
                    int segment = some.get(0).user().segment();
                    Call call = CHANGE.on(Position.partitionOf(segment))
                            .arg(page)
                            .arg(trait.app().prefix(Position.partitionOf(segment)))
                            .arg(segment)
                            .arg(noted ? trait.changesKey(segment) : "")
                            .arg(held ? 1 : 0)
                            .arg(forgetBefore);
                    some.forEach(change -> call.arg(change.user().offset())
                            .arg(change.code())
                            .arg(change.once() ? 1 : 0)
                            .arg(change.at()));
                    calls.await(call);
                }));
        calls.awaitReplicas();
    }

    /** Forgets when a user's trait last changed. */
    void forgetChange(Trait trait, Position user) {
        calls.await(Call.to(user.partition(), Command.ZREM)
                .arg(trait.changesKey(user.segment()))
                .arg(user.offset())
                .arg(user.offset() + "!"));
    }

    /** Takes codes from the users who still have them, even at {@code maxmemory}. */
    void clear(Trait trait, CodeBatch batch) {
        send(
                batch,
                page -> entriesOf(page).map(entries -> call(CLEAR, trait, page).arg(entries)));
    }

    void delete(Trait trait, List<Integer> segments) {
        segments.forEach(segment -> calls.await(onPages(Command.UNLINK, trait, segment)
                .arg(trait.changesKey(segment))
                .irreplaceable()));
        calls.awaitReplicas();
    }

    /** A page's calls go one after another, so that they keep their order when one is redirected. */
    private void send(CodeBatch batch, Function<CodeBatch.Page, Stream<Call>> callsOf) {
        for (List<CodeBatch.Page> some : ListUtils.partition(List.copyOf(batch.pages()), CALLS_AT_ONCE)) {
            List<Iterator<Call>> left = new ArrayList<>(
                    some.stream().map(page -> callsOf.apply(page).iterator()).toList());
            for (; !left.isEmpty(); left.removeIf(page -> !page.hasNext())) {
                calls.awaitAll(left.stream().map(Iterator::next).toList());
            }
        }
        calls.awaitReplicas();
    }

    private static Call overlay(Trait trait, CodeBatch.Page page) {
        byte[] planes = page.planes();
        return call(OVERLAY, trait, page)
                .arg(Arrays.copyOf(planes, CodeBatch.PLANE_BYTES))
                .arg(Arrays.copyOfRange(planes, CodeBatch.PLANE_BYTES, planes.length));
    }

    private static Stream<byte[]> entriesOf(CodeBatch.Page page) {
        return IntStream.iterate(0, from -> from < page.size(), from -> from + USERS_A_CALL)
                .mapToObj(from -> page.entries(from, USERS_A_CALL));
    }

    private static Call call(Script script, Trait trait, CodeBatch.Page page) {
        Call call = script.on(Position.partitionOf(page.segment)).arg(trait.pageKey(page.segment, page.number));
        return page.size() > 1 ? call.bulk() : call;
    }

    private static Call onPages(Command command, Trait trait, int segment) {
        Call call = Call.to(Position.partitionOf(segment), command);
        IntStream.range(0, CodeBatch.PAGES).forEach(page -> call.arg(trait.pageKey(segment, page)));
        return call;
    }
}
