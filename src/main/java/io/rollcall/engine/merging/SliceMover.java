package io.rollcall.engine.merging;

import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.days.DayWrites;
import io.rollcall.engine.days.Leases;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.SliceHead;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.deletion.SliceEditor;
import io.rollcall.engine.kept.KeptEdits;
import io.rollcall.engine.people.Links;
import io.rollcall.engine.rows.CombinationNumbers;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.rows.RowCursor;
import io.rollcall.engine.rows.RowEdit;
import io.rollcall.engine.rows.Rows;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Topology;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.ListUtils;

/** Moves linked ids' kept events and rows out of one slice, into the same day's slices of their users. */
@Singleton
record SliceMover(
        SliceEditor editor,
        KeptEdits kept,
        Leases leases,
        DayWrites writes,
        Compactor compactor,
        Links links,
        RedisCalls calls,
        Topology topology) {
    private static final int CALLS_AT_ONCE = 8;

    /** Blocks. The check runs before each write. */
    void move(SliceId from, Moves moves, Runnable check) {
        // The rows go last, since they are how a later try finds this day.
        try (Leases.Lease lease = leases.await(from.app().incarnation())) {
            kept.move(from, moves.offsets(), offset -> moves.userOf(offset).packed());
            lease.requireUnbroken();
        }
        check.run();
        editor.edit(from, RowEdit.erasing(moves.offsets()), isIrreplaceable(), (head, pieces) -> {
            Map<Integer, Rows> copies = copies(from.app(), pieces, moves);
            if (!copies.isEmpty()) {
                write(head, copies, check);
            }
        });
    }

    /** One server that loses a move has the backlog as it was before. In a Cluster, the backlog lies on another master. */
    private boolean isIrreplaceable() {
        return topology.lanes() > 1;
    }

    /** By the users' segments. */
    private Map<Integer, Rows> copies(App app, Collection<Piece> pieces, Moves moves) {
        Bits offsets = moves.offsets();
        CombinationNumbers numbers = new CombinationNumbers();
        Map<Integer, Rows> copies = new HashMap<>();
        List<UserId> followed = new ArrayList<>();
        for (Piece piece : pieces) {
            Bits moving = piece.users().and(offsets);
            if (moving.isEmpty()) {
                continue;
            }
            followed.addAll(moves.newlyFound(moving));
            for (RowCursor row = piece.rows(); row.next(); ) {
                int combination = numbers.of(row.key());
                row.forEach(offset -> {
                    if (offsets.contains(offset)) {
                        Position user = moves.userOf(offset);
                        copies.computeIfAbsent(user.segment(), segment -> new Rows(numbers))
                                .add(combination, user.offset());
                    }
                });
            }
        }
        links.awaitFollow(app, followed, Links.ELSEWHERE);
        return copies;
    }

    private void write(SliceHead from, Map<Integer, Rows> copies, Runnable check) {
        List<Call> adding = new ArrayList<>();
        copies.forEach((segment, rows) -> {
            SliceId to = new SliceId(from.id().app(), from.id().day(), segment);
            rows.pack()
                    .forEach(piece ->
                            adding.addAll(writes.adding(to, piece, from.flags() & SegmentDays.SINGLE_TAGS, true)));
            compactor.wrote(to, true);
        });
        if (isIrreplaceable()) {
            adding.forEach(Call::irreplaceable);
        }
        for (List<Call> some : ListUtils.partition(adding, CALLS_AT_ONCE)) {
            check.run();
            calls.awaitAll(some);
        }
        calls.awaitReplicas();
        check.run();
    }
}
