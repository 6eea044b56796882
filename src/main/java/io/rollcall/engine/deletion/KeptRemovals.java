package io.rollcall.engine.deletion;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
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
import io.rollcall.engine.model.EventName;
import io.rollcall.engine.model.Removal;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Does to an app's kept events what a removal or an erasure does to its rows. Every method blocks, and can be repeated. */
@Singleton
public record KeptRemovals(KeptIndexes indexes, KeptReader reader, KeptEdits edits, Leases leases, RedisCalls calls)
        implements Erasable {
    /** A user's document has their latest events up to this many, and says if there are more. */
    private static final int MAX_DESCRIBED = 50_000;

    /** @param count how many equal events there are, if more than one */
    @RegisterForReflection
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Described(
            String time,
            @Nullable String event,
            Map<String, String> tags,
            @Nullable BigDecimal amount,
            @Nullable Integer count) {}

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        if (position != null) {
            KeptIndex index = indexes.stored(app, List.of(position.segment()), Days.ALL);
            each(index, Days.ALL, slice -> edits.removeUser(slice, position.offset()));
            calls.awaitReplicas();
        }
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        if (position == null) {
            return Map.of();
        }
        KeptIndex index = indexes.stored(app, List.of(position.segment()), Days.ALL);
        Deque<Described> events = new ArrayDeque<>();
        long left = 0;
        for (LocalDate day : index.days(position.segment(), Days.ALL)) {
            List<List<String>> kinds = new ArrayList<>();
            Labeller listing = new Labeller(parts -> {
                kinds.add(parts);
                return kinds.size() - 1;
            });
            for (KeptCursor event = reader.near(index, position, Days.of(day), listing); event.next(); ) {
                if (event.user() == position.offset()) {
                    events.add(described(event, Combination.parse(String.join("", kinds.get(event.label())))));
                    left += events.size() > MAX_DESCRIBED
                            ? Objects.requireNonNullElse(events.remove().count(), 1)
                            : 0;
                }
            }
        }
        return left == 0 ? Map.of("events", events) : Map.of("events", events, "earlierEvents", left);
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
            EventName event = days.event();
            each(index, days.days(), slice -> edits.removeEvent(slice, event));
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
        // With all skipped, one step goes to the end.
        reader.byDay(index, KeptIndex.GUESTS, Days.ALL, striking).next();
    }

    private static Described described(KeptCursor event, Combination combination) {
        EventName name = combination.event();
        return new Described(
                event.hasTime()
                        ? Instant.ofEpochMilli(event.millis()).toString()
                        : event.day().toString(),
                name == null ? null : name.text(),
                combination.tagsByName(),
                event.amount() == Amounts.NONE ? null : Amounts.decimal(event.amount()),
                event.count() == 1 ? null : event.count());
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
