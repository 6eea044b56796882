package io.rollcall.engine.kept;

import io.rollcall.engine.archive.files.DamagedFile;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.kept.KeptRewrites.Outcome;
import io.rollcall.engine.kept.blocks.BlockCutter;
import io.rollcall.engine.kept.blocks.Copy;
import io.rollcall.engine.kept.blocks.Group;
import io.rollcall.engine.kept.blocks.IdClaims;
import io.rollcall.engine.kept.blocks.LongIntMap;
import io.rollcall.engine.kept.blocks.Origins;
import io.rollcall.engine.model.EventIds;
import io.rollcall.engine.model.EventName;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Topology;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Takes kept events out of one slice, in Redis and in the archive, while others go on arriving. Every method blocks, is for
 * the holder of the app's lease, and can be run again after a failure.
 */
@Singleton
public record KeptEdits(
        BlockStore store,
        KeptRewrites rewrites,
        KeptCompactor compactor,
        RedisCalls calls,
        Topology topology,
        Clock clock) {
    private static final Script RELEASE = new Script("engine/kept/release.lua");

    /** The bits that a moved copy's part keeps of its hash. */
    private static final long PART_BITS = (1L << 42) - 1;

    /** If the slice's rows stay, it leaves a mark that tells questions of the loss. */
    public void removeAll(SliceId id, boolean rowsStay) {
        List<StoredBlock> blocks = store.list(id);
        BlockCutter freed = freeing(id);
        try {
            for (StoredBlock block : blocks.stream().filter(StoredBlock::hasIds).toList()) {
                for (SliceCursor slice = read(id, List.of(block)); slice.next(); ) {
                    freed.add(slice.group());
                }
                freed.finish();
            }
        } catch (DamagedFile e) {
            // Deleting the day is the cure for that. Its ids run out within a week.
            freed.finish();
        }
        rewrites.begin(id, false, 0, () -> {}).replace(blocks, rowsStay ? Outcome.LOST : Outcome.REMOVED);
    }

    public void removeEvent(SliceId id, EventName event) {
        String name = event.part();
        remove(
                id,
                blocks(id, any -> true),
                (group, copy) -> group.parts().get(0).equals(name));
    }

    public void removeImport(SliceId id, String importId) {
        remove(id, blocks(id, any -> true), (group, copy) -> copy.origin().equals(importId));
    }

    public void removeUser(SliceId id, int offset) {
        remove(id, blocks(id, holding(new int[] {offset})), (group, copy) -> group.user() == offset);
    }

    /** An id is held with a fingerprint of its event. That is renewed, or a repeat with the tag would count again. */
    public void removeTag(SliceId id, String tag) {
        List<StoredBlock> blocks = blocks(id, any -> true);
        TagRemoval removal = new TagRemoval(tag);
        if (any(id, blocks, removal::changes)) {
            KeptRewrites.Rewrite rewrite = begin(id, blocks);
            BlockCutter freed = freeing(id);
            for (SliceCursor slice = read(id, blocks); slice.next(); ) {
                Group group = slice.group();
                removal.add(group, rewrite::add);
                freed.add(
                        group.with(group.copies().stream().filter(Copy::claims).toList()));
            }
            removal.finish(rewrite::add);
            freed.finish();
            rewrite.replace(blocks, Outcome.REMOVED);
        }
        // Even with no tag left: an earlier try may have failed just here.
        claim(id, StoredBlock::hasIds, Copy::claims);
    }

    /** Lets the events count whose ids were held by others, if those have been removed. */
    public void claimAgain(SliceId id) {
        claim(id, StoredBlock::hasOutdone, Copy::outdone);
    }

    /**
     * Gives some users' events to others: it copies them, waits for the replicas, and takes out just what it copied.
     *
     * @param target from an offset to the {@link Position#packed packed} position that gets its events
     */
    public void move(SliceId from, Bits users, IntToLongFunction target) {
        List<StoredBlock> blocks = blocks(from, holding(users.toArray()));
        // One master loses the copy only together with the removal that comes after it.
        KeptBuffer copies = compactor.buffer(
                from.app(),
                write -> calls.await(topology.lanes() > 1 ? write.call().irreplaceable() : write.call()));
        boolean found = false;
        for (SliceCursor slice = read(from, blocks); slice.next(); ) {
            if (users.contains(slice.user())) {
                long position = target.applyAsLong(slice.user());
                copies.add(from.day(), Position.segmentOf(position), moved(from, slice.group(), position));
                found = true;
            }
        }
        if (found) {
            copies.drain();
            calls.awaitReplicas();
            rewrite(from, blocks, (group, copy) -> users.contains(group.user()), Outcome.MOVED);
        }
    }

    /** An import's equal events all count, so those that it had under another id become another part of it. */
    private static Group moved(SliceId from, Group group, long position) {
        long source = new Position(from.segment(), group.user()).packed();
        List<Copy> copies = group.copies().stream()
                .map(copy -> Origins.isImport(copy.origin()) && !EventIds.isGiven(copy.id())
                        ? new Copy(
                                copy.origin(),
                                LongIntMap.mix(LongIntMap.mix(source) + copy.id()) & PART_BITS,
                                copy.times(),
                                false)
                        : copy)
                .toList();
        return new Group(
                Position.offsetOf(position), group.time(), group.amount(), group.hash(), group.parts(), copies);
    }

    private void remove(SliceId id, List<StoredBlock> blocks, BiPredicate<Group, Copy> goes) {
        if (any(id, blocks, group -> group.copies().stream().anyMatch(copy -> goes.test(group, copy)))) {
            rewrite(id, blocks, goes, Outcome.REMOVED);
        }
    }

    private void rewrite(SliceId id, List<StoredBlock> blocks, BiPredicate<Group, Copy> goes, Outcome outcome) {
        KeptRewrites.Rewrite rewrite = begin(id, blocks);
        BlockCutter freed = freeing(id);
        for (SliceCursor slice = read(id, blocks); slice.next(); ) {
            Group group = slice.group();
            List<Copy> left = new ArrayList<>(group.copies());
            left.removeIf(copy -> goes.test(group, copy));
            rewrite.add(group.with(left));
            if (left.size() < group.copies().size()) {
                Set<Long> held =
                        left.stream().filter(Copy::claims).map(Copy::id).collect(Collectors.toSet());
                freed.add(group.with(group.copies().stream()
                        .filter(copy -> copy.claims() && !held.contains(copy.id()))
                        .toList()));
            }
        }
        freed.finish();
        rewrite.replace(blocks, outcome);
        compactor.wrote(id);
    }

    /** Stores some copies once more, so that each takes its id if that is free. */
    private void claim(SliceId id, Predicate<StoredBlock> among, Predicate<Copy> wanted) {
        KeptBuffer again =
                compactor.buffer(id.app(), write -> calls.await(write.call().irreplaceable()));
        for (StoredBlock block : store.list(id).stream().filter(among).toList()) {
            for (SliceCursor slice = read(id, List.of(block)); slice.next(); ) {
                List<Copy> copies = slice.group().copies().stream()
                        .filter(wanted)
                        .map(copy -> copy.outdone(false))
                        .toList();
                again.add(id.day(), id.segment(), slice.group().with(copies));
            }
        }
        again.drain();
    }

    /** Frees the ids of the groups that it is given. */
    private BlockCutter freeing(SliceId id) {
        return new BlockCutter(full ->
                calls.await(id.call(RELEASE).arg(Origins.today(clock)).arg(IdClaims.of(id.day(), full.groups()))));
    }

    /** The blocks to rewrite. Those in the archive share their files, and so go together. */
    private List<StoredBlock> blocks(SliceId id, Predicate<StoredBlock> wanted) {
        List<StoredBlock> all = compactor.listFew(id, () -> {});
        boolean archived = all.stream().filter(wanted).anyMatch(StoredBlock::isArchived);
        return all.stream()
                .filter(block -> block.isArchived() ? archived : wanted.test(block))
                .toList();
    }

    /** @param users in rising order */
    private static Predicate<StoredBlock> holding(int[] users) {
        return block -> {
            int found = Arrays.binarySearch(users, block.firstUser());
            return found >= 0 || (~found < users.length && users[~found] <= block.lastUser());
        };
    }

    private boolean any(SliceId id, List<StoredBlock> blocks, Predicate<Group> changes) {
        for (SliceCursor slice = read(id, blocks); slice.next(); ) {
            if (changes.test(slice.group())) {
                return true;
            }
        }
        return false;
    }

    private KeptRewrites.Rewrite begin(SliceId id, List<StoredBlock> blocks) {
        return rewrites.begin(id, blocks.stream().anyMatch(StoredBlock::isArchived), 0, () -> {});
    }

    private SliceCursor read(SliceId id, List<StoredBlock> blocks) {
        return new SliceCursor(store, id, blocks, null, null);
    }
}
