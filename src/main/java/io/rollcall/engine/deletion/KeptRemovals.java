package io.rollcall.engine.deletion;

import io.rollcall.engine.days.Leases;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.kept.KeptCursor;
import io.rollcall.engine.kept.KeptEdits;
import io.rollcall.engine.kept.KeptIndex;
import io.rollcall.engine.kept.KeptIndexes;
import io.rollcall.engine.kept.KeptReader;
import io.rollcall.engine.kept.blocks.Labeller;
import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.Removal;
import io.rollcall.engine.model.Tag;
import io.rollcall.engine.rows.CombinationNumbers;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Does to an app's kept events what a removal or an erasure does to its rows. Every method blocks, and can be repeated. */
@Singleton
public final class KeptRemovals implements Erasable {
    private final KeptIndexes indexes;
    private final KeptReader reader;
    private final KeptEdits edits;
    private final Leases leases;
    private final RedisCalls calls;

    KeptRemovals(KeptIndexes indexes, KeptReader reader, KeptEdits edits, Leases leases, RedisCalls calls) {
        this.indexes = indexes;
        this.reader = reader;
        this.edits = edits;
        this.leases = leases;
        this.calls = calls;
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        if (position != null) {
            KeptIndex index = indexes.stored(app, List.of(position.segment()), Days.ALL);
            each(index, Days.ALL, slice -> edits.removeUser(slice, position.offset()));
            calls.replicated().await().indefinitely();
        }
    }

    /** Call it after the rows have gone. */
    void remove(App app, Removal removal) {
        KeptIndex index = indexes.stored(app, Days.ALL);
        if (removal instanceof Removal.OfTag tag) {
            each(index, Days.ALL, slice -> edits.removeTag(slice, tag.key()));
        } else if (removal instanceof Removal.OfImport undone) {
            each(index, undone.days(), slice -> edits.removeImport(slice, undone.id()));
            index.segments().forEach(segment -> indexes.forgetLosses(app, segment, undone.days(), undone.id()));
            
        } else if (removal instanceof Removal.OfDays days && days.event() != null) {
            each(index, days.days(), slice -> edits.removeEvent(slice, days.event()));
        } else {
            each(index, removal.days(), slice -> edits.removeAll(slice, false));
            index.segments().forEach(segment -> indexes.forgetLosses(app, segment, removal.days(), null));
        }
        if (!(removal instanceof Removal.OfTag)) {
            index.slices(Days.ALL, day -> day.unsettled() > 0).forEach(slice -> inTurn(slice, edits::claimAgain));
        }
    }

    /** Takes the names and tag values of guests' events, which no row has, out of a set. */
    void strikeOffGuests(App app, Set<String> names) {
        Labeller striking = new Labeller(parts -> {
            parts.forEach(names::remove);
            return Labeller.SKIP;
        });
        KeptIndex index = indexes.stored(app, List.of(KeptIndex.GUESTS), Days.ALL);
        reader.sums(index, KeptIndex.GUESTS, Days.ALL, striking, (day, sums) -> {});
    }

    private void each(KeptIndex index, Days days, Consumer<SliceId> edit) {
        index.slices(days, KeptIndex.KeptDay::hasEvents).forEach(slice -> inTurn(slice, edit));
    }

    private void inTurn(SliceId slice, Consumer<SliceId> edit) {
        try (Leases.Lease lease = leases.await(slice.app().incarnation())) {
            edit.accept(slice);
        }
    }
}
