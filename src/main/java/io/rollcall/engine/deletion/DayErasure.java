package io.rollcall.engine.deletion;

import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.days.Slice;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.DayReader;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.rows.RowCursor;
import io.rollcall.engine.rows.RowEdit;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Removes a user from every day, in Redis and in the archive, and from those who were seen before. Each archived file that
 * held them has been replaced when it returns, and is deleted after {@code rollcall.archive.grace}. With the archive out of
 * reach it fails, and can be called again.
 */
@Singleton
public record DayErasure(DayIndexes indexes, DayReader reader, SliceReader slices, SliceEditor editor, RedisCalls calls)
        implements Erasable {
    /** Something that a user did on a day, once or more. The day is unknown if it has expired. */
    @RegisterForReflection
    record Activity(@Nullable LocalDate day, @Nullable String event, Map<String, String> tags) {}

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        if (position == null) {
            return Map.of();
        }
        DayIndex index = indexes.of(app, EventFilter.ANY, Days.ALL);
        List<Activity> activity = new ArrayList<>();
        for (LocalDate day : reader.daysOf(index, position, LocalDate.MAX)) {
            activity.addAll(activity(new SliceId(app, day, position.segment()), position.offset()));
        }
        SliceId expired = new SliceId(app, Days.BEFORE_ALL, position.segment());
        return Map.of("activity", activity, "expiredActivity", activity(expired, position.offset()));
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        if (position == null) {
            return;
        }
        DayIndex index = indexes.of(app, EventFilter.ANY, Days.ALL);
        List<LocalDate> days = new ArrayList<>(reader.daysOf(index, position, LocalDate.MAX));
        // Last, since a day may expire meanwhile.
        if (!index.of(position.segment())
                        .within(Days.of(Days.BEFORE_ALL))
                        .days()
                        .isEmpty()
                || app.settings().keepDays() != null) {
            days.add(Days.BEFORE_ALL);
        }
        days.forEach(day -> editor.edit(new SliceId(app, day, position.segment()), RowEdit.erasing(position.offset())));
        calls.awaitReplicas();
    }

    private List<Activity> activity(SliceId id, int offset) {
        Slice slice = slices.read(id, Wanted.ALL_ROWS);
        Set<Combination> own = new TreeSet<>();
        for (Piece piece : slice.pieces()) {
            RowCursor row = piece.rows();
            while (row.next()) {
                Union users = new Union();
                row.addTo(users);
                if (users.bits().contains(offset)) {
                    own.add(Combination.parse(row.key()).from(null).kept(false));
                }
            }
        }
        // A day's bitmap of everyone reads as a plain event.
        if (own.size() > 1) {
            own.remove(Combination.PLAIN);
        }
        LocalDate day = id.day().equals(Days.BEFORE_ALL) ? null : id.day();
        return own.stream()
                .map(done -> new Activity(
                        day, done.event() == null ? null : done.event().text(), done.tagsByName()))
                .toList();
    }
}
