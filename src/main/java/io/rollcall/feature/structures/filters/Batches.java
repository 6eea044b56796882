package io.rollcall.feature.structures.filters;

import io.rollcall.feature.structures.Definition;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.collections4.ListUtils;

/** Adds and checks a filter's items in as few calls as keep each one short. Both methods block. */
@Singleton
final class Batches {
    private static final Script ADD = Script.irreplaceable("feature/structures/filters/add.lua");
    private static final Script MERGE = Script.irreplaceable("feature/structures/filters/merge.lua");
    private static final Script CHECK = new Script("feature/structures/filters/check.lua");
    private static final int MAX_ITEMS = 100_000;
    private static final int BITS_PER_CALL = 1024;
    /** Each of them may have to turn from a set into a string. */
    private static final int SHARDS_PER_CALL = 8;

    private static final int CALLS_PER_WAVE = 32;
    /** A request of no more items than this is answered ahead of bulk work. */
    private static final int FEW_ITEMS = 8;

    private final RedisCalls calls;
    /** A wave can hold 4 MiB of shards, so only a few may be under way. */
    private final Semaphore waves = new Semaphore(4, true);

    /** A call, made when its turn comes, and what to do with its reply. */
    private record Step(Supplier<Call> call, Consumer<Response> then) {}

    Batches(RedisCalls calls) {
        this.calls = calls;
    }

    void add(Definition<Shape> filter, List<String> items) {
        List<Shard> shards = shards(filter, items);
        List<Step> steps = new ArrayList<>();
        for (Shard shard : shards.stream().filter(Shard::writtenWhole).toList()) {
            steps.add(new Step(
                    () -> filter.call(MERGE, shard.partition()).arg(shard.key()).arg(shard.mask()), filter::checked));
        }
        for (List<Shard> group :
                groups(shards.stream().filter(shard -> !shard.writtenWhole()).toList())) {
            steps.add(new Step(() -> withOffsets(ADD, group), filter::checked));
        }
        run(steps, items.size());
        if (shards.size() == 1) {
            calls.awaitReplica(shards.get(0).partition());
        } else {
            calls.awaitReplicas();
        }
    }

    boolean[] check(Definition<Shape> filter, List<String> items) {
        boolean[] present = new boolean[items.size()];
        List<Shard> shards = shards(filter, items);
        List<Shard> byOffset = new ArrayList<>(
                shards.stream().filter(shard -> !shard.readWhole()).toList());
        List<Step> whole = new ArrayList<>();
        for (Shard shard : shards.stream().filter(Shard::readWhole).toList()) {
            whole.add(new Step(() -> Call.of(Command.GET, shard.key()), stored -> {
                if (stored == null) {
                    // It is still a set, or the filter was deleted just now; the script can tell.
                    byOffset.add(shard);
                } else {
                    byte[] bytes = stored.toBytes();
                    shard.probes().forEach(probe -> present[probe.index()] = shard.holds(bytes, probe));
                }
            }));
        }
        run(whole, items.size());
        run(
                groups(byOffset).stream()
                        .map(group -> checking(filter, group, present))
                        .toList(),
                items.size());
        return present;
    }

    private static Step checking(Definition<Shape> filter, List<Shard> group, boolean[] present) {
        return new Step(() -> withOffsets(CHECK, group).arg(filter.spec().hashes()), reply -> {
            byte[] answers = filter.checked(reply).toBytes();
            int next = 0;
            for (Shard shard : group) {
                for (Probe probe : shard.probes()) {
                    present[probe.index()] = answers[next++] == '1';
                }
            }
        });
    }

    private void run(List<Step> steps, int items) {
        for (List<Step> wave : ListUtils.partition(steps, CALLS_PER_WAVE)) {
            if (items <= FEW_ITEMS) {
                send(wave, call -> call);
                continue;
            }
            waves.acquireUninterruptibly();
            try {
                send(wave, Call::bulk);
            } finally {
                waves.release();
            }
        }
    }

    private void send(List<Step> wave, Function<Call, Call> traffic) {
        List<Response> replies = calls.awaitAll(
                wave.stream().map(step -> traffic.apply(step.call().get())).toList());
        for (int i = 0; i < wave.size(); i++) {
            wave.get(i).then().accept(replies.get(i));
        }
    }

    private static List<Shard> shards(Definition<Shape> filter, List<String> items) {
        if (items.size() > MAX_ITEMS) {
            throw new TooLarge("items has %d entries; send at most %d a request".formatted(items.size(), MAX_ITEMS));
        }
        return Shard.of(filter, items);
    }

    /** Packs shards into calls, each of one partition and of a bounded size. */
    private static List<List<Shard>> groups(List<Shard> shards) {
        List<List<Shard>> groups = new ArrayList<>();
        List<Shard> group = new ArrayList<>();
        int bits = 0;
        for (Shard piece :
                shards.stream().flatMap(shard -> shard.split(BITS_PER_CALL)).toList()) {
            if (group.isEmpty()
                    || group.get(0).partition() != piece.partition()
                    || group.size() == SHARDS_PER_CALL
                    || bits + piece.bits() > BITS_PER_CALL) {
                group = new ArrayList<>();
                groups.add(group);
                bits = 0;
            }
            group.add(piece);
            bits += piece.bits();
        }
        return groups;
    }

    private static Call withOffsets(Script script, List<Shard> group) {
        Call call = group.get(0).filter().call(script, group.get(0).partition());
        group.forEach(shard -> shard.appendOffsets(call));
        return call;
    }
}
