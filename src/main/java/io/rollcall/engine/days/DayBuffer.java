package io.rollcall.engine.days;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.engine.rows.Block;
import io.rollcall.engine.rows.CombinationNumbers;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.rows.Rows;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes any number of rows in bounded memory: it gathers them by slice, and packs and writes the slices when its share of
 * the heap is used. It blocks, and is for one thread. Get one from {@link Loaders#buffer}.
 */
public final class DayBuffer {
    private static final long MAX_BYTES = 24L << 20;
    private static final int SLICE_BYTES = 200;
    private static final int CALLS_AT_ONCE = 8;

    private final App app;
    private final DayWrites writes;
    private final RedisCalls calls;
    private final Vocabulary vocabulary;
    private final Compactor compactor;
    private final Runnable continuity;
    private final int mostCombinations;
    private final boolean moving;

    /** By day in the high half, and segment in the low. */
    private final Map<Long, Rows> slices = new HashMap<>();

    private final Set<Long> singleTags = new HashSet<>();
    private final Set<String> names = new HashSet<>();
    private final List<Call> waiting = new ArrayList<>();
    private CombinationNumbers numbers = new CombinationNumbers();
    private long bytes;
    private long lastPlace = -1;
    private Rows last = new Rows(numbers);

    DayBuffer(
            App app,
            DayWrites writes,
            RedisCalls calls,
            Vocabulary vocabulary,
            Compactor compactor,
            Runnable continuity,
            int mostCombinations,
            boolean moving) {
        this.app = app;
        this.writes = writes;
        this.calls = calls;
        this.vocabulary = vocabulary;
        this.compactor = compactor;
        this.continuity = continuity;
        this.mostCombinations = mostCombinations;
        this.moving = moving;
    }

    /** Adds a user by their {@link Position#packed packed} position. */
    public void add(Combination combination, LocalDate day, long position) {
        bytes += rows(place(day, Position.segmentOf(position)))
                .add(numbers.of(combination), Position.offsetOf(position));
        flushIfFull();
    }

    /**
     * Adds a piece. A small crowd is packed with the other rows of its slice, and anything else goes as it is.
     *
     * @param ofSingleTags whether its events were stored a tag at a time
     */
    public void add(LocalDate day, int segment, Piece piece, boolean ofSingleTags) {
        if (piece instanceof Crowd crowd && crowd.users().count() < Crowd.MIN_USERS) {
            long place = place(day, segment);
            bytes += rows(place).add(crowd);
            if (ofSingleTags) {
                singleTags.add(place);
            }
            flushIfFull();
        } else {
            write(new SliceId(app, day, segment), piece, ofSingleTags);
        }
    }

    /** Writes all that it holds. */
    public void flush() {
        slices.forEach((place, rows) -> {
            SliceId id = new SliceId(app, Days.BEFORE_ALL.plusDays(place >>> Integer.SIZE), place.intValue());
            boolean separated = rows.separateTagsPast(mostCombinations) || singleTags.contains(place);
            rows.pack().forEach(piece -> write(id, piece, separated));
        });
        send();
        // After the rows, so that a deletion which frees names meanwhile cannot leave a row without its own.
        vocabulary.add(app, names);
        slices.clear();
        singleTags.clear();
        names.clear();
        numbers = new CombinationNumbers();
        bytes = 0;
        lastPlace = -1;
        last = new Rows(numbers);
    }

    /** Writes the rest, and waits until a replica, where there is one, has it all. */
    public void finish() {
        flush();
        calls.replicated().await().indefinitely();
        continuity.run();
    }

    private void flushIfFull() {
        if (bytes + last.nextGrowth() + numbers.bytes() > MAX_BYTES) {
            flush();
        }
    }

    private static long place(LocalDate day, int segment) {
        return (day.toEpochDay() - Days.BEFORE_ALL.toEpochDay()) << Integer.SIZE | segment;
    }

    private Rows rows(long place) {
        if (place != lastPlace) {
            lastPlace = place;
            last = slices.computeIfAbsent(place, key -> {
                bytes += SLICE_BYTES;
                return new Rows(numbers);
            });
        }
        return last;
    }

    private void write(SliceId id, Piece piece, boolean ofSingleTags) {
        piece.rows().names().stream().filter(Combination::isName).forEach(names::add);
        waiting.addAll(writes.adding(id, piece, ofSingleTags ? SegmentDays.SINGLE_TAGS : 0, moving));
        compactor.wrote(id, piece instanceof Block);
        if (waiting.size() >= CALLS_AT_ONCE) {
            send();
        }
    }

    private void send() {
        continuity.run();
        calls.awaitAll(waiting);
        waiting.clear();
    }
}
