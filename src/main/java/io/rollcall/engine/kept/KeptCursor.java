package io.rollcall.engine.kept;

import io.rollcall.engine.kept.blocks.Group;
import io.rollcall.engine.kept.blocks.Labeller;
import io.rollcall.engine.model.Amounts;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Steps through kept events of one segment, without their repeats, and starts before the first. Equal events come as
 * one, with their {@link #count}. Of a user's events on a day, those with only a date come first, and the others in order
 * of time. It blocks, and needs no closing.
 */
public final class KeptCursor {
    private static final int SLICES_AHEAD = 8;

    private final Queue<SliceCursor> unopened;
    private final boolean byUser;
    private final PriorityQueue<SliceCursor> waiting = new PriorityQueue<>((a, b) -> a.user() != b.user()
            ? Integer.compare(a.user(), b.user())
            : a.id().day().compareTo(b.id().day()));
    private @Nullable SliceCursor current;
    private long epoch;

    KeptCursor(List<SliceCursor> days, boolean byUser) {
        unopened = new ArrayDeque<>(days);
        this.byUser = byUser;
        if (!byUser) {
            days.forEach(SliceCursor::readAhead);
        }
    }

    public boolean next() {
        if (current != null) {
            int user = current.user();
            if (advance(current)) {
                if (!byUser || current.user() == user) {
                    return true;
                }
                waiting.add(current);
            }
        }
        while (!unopened.isEmpty() && (byUser || waiting.isEmpty())) {
            unopened.stream().limit(SLICES_AHEAD).forEach(SliceCursor::prefetch);
            SliceCursor slice = unopened.remove();
            if (advance(slice)) {
                waiting.add(slice);
            }
        }
        current = waiting.poll();
        if (current == null) {
            return false;
        }
        epoch = Group.epochOf(day());
        return true;
    }

    /** The user's offset in the segment. */
    public int user() {
        return slice().user();
    }

    /** The app's day. */
    public LocalDate day() {
        return slice().id().day();
    }

    /** False for an event that had only a date. */
    public boolean hasTime() {
        return slice().time() != Group.NO_TIME;
    }

    /** The epoch millisecond of an event that {@link #hasTime has one}. */
    public long millis() {
        return epoch + slice().time();
    }

    /** What the {@link Labeller} made of its name and tags. */
    public int label() {
        return slice().label();
    }

    /** That of each of the equal events, or {@link Amounts#NONE}. */
    public long amount() {
        return slice().amount();
    }

    /** How many equal events there are: at least 1. */
    public int count() {
        return slice().count();
    }

    private SliceCursor slice() {
        return Objects.requireNonNull(current);
    }

    private static boolean advance(SliceCursor slice) {
        while (slice.next()) {
            if (slice.label() != Labeller.SKIP && slice.count() > 0) {
                return true;
            }
        }
        return false;
    }
}
