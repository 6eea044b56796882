package io.rollcall.engine.write;

import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.kept.KeptBuffer;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.CombinationNumbers;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.rows.Rows;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Groups one app's events by slice, and packs each slice's into pieces. It is for one thread at a time. */
public final class SliceBuffer {
    private static final int SLICE_BYTES = 200;

    /**
     * How much one slice may gather.
     *
     * @param pairs a slice goes to the sink as soon as it has so many pairs of a combination and a user
     * @param combinations see {@link Rows#separateTagsPast}
     */
    public record Bounds(int pairs, int combinations) {}

    /** Lets a writer leave out the rows that it has stored before. */
    public interface RowFilter {
        boolean isNew(int combination, LocalDate day, long position);
    }

    /** Takes what is packed on its way to Redis. */
    public interface Sink {
        /** Takes a piece, and whether some of the slice's events are stored a tag at a time. */
        void write(SliceId slice, Piece piece, boolean ofSingleTags);
    }

    /** What has been gathered for one slice. */
    private final class Gathered {
        private final SliceId id;
        private Rows rows = new Rows(numbers);
        private boolean ofSingleTags;

        Gathered(SliceId id) {
            this.id = id;
        }

        void write() {
            boolean separated = rows.separateTagsPast(bounds.combinations()) || ofSingleTags;
            rows.pack().forEach(piece -> sink.write(id, piece, separated));
            rows = new Rows(numbers);
        }
    }

    private final App app;
    private final KeptBuffer kept;
    private final CombinationNumbers numbers;
    private final Bounds bounds;
    private final RowFilter filter;
    private final Sink sink;

    private final Map<SliceId, Gathered> slices = new HashMap<>();

    private @Nullable Gathered last;
    private long bytes;

    /** @param kept is shown every event, and is its owner's to drain */
    public SliceBuffer(
            App app, KeptBuffer kept, CombinationNumbers numbers, Bounds bounds, RowFilter filter, Sink sink) {
        this.app = app;
        this.kept = kept;
        this.numbers = numbers;
        this.bounds = bounds;
        this.filter = filter;
        this.sink = sink;
    }

    /** Adds an event at its user's {@link Position#packed packed} position. */
    public void add(Event event, LocalDate day, long position) {
        Combination row = kept.add(event, day, position);
        if (position == Placer.NOWHERE) {
            return;
        }
        int combination = numbers.of(row);
        if (filter.isNew(combination, day, position)) {
            Gathered slice = slice(day, Position.segmentOf(position));
            bytes += slice.rows.add(combination, Position.offsetOf(position));
            if (slice.rows.size() == bounds.pairs()) {
                slice.write();
            }
        }
    }

    /** Adds a whole row. */
    void add(LocalDate day, int segment, Crowd row, boolean ofSingleTags) {
        Gathered slice = slice(day, segment);
        bytes += slice.rows.add(row);
        slice.ofSingleTags |= ofSingleTags;
    }

    /** About the heap that it holds, or will after one more event. */
    long bytes() {
        return bytes + numbers.bytes() + (last == null ? 0 : last.rows.nextGrowth());
    }

    /** Gives all that it holds to the sink. */
    public void drain() {
        slices.values().forEach(Gathered::write);
        slices.clear();
        last = null;
        bytes = 0;
    }

    private Gathered slice(LocalDate day, int segment) {
        if (last == null || last.id.segment() != segment || !last.id.day().equals(day)) {
            last = slices.computeIfAbsent(new SliceId(app, day, segment), id -> {
                bytes += SLICE_BYTES;
                return new Gathered(id);
            });
        }
        return last;
    }
}
