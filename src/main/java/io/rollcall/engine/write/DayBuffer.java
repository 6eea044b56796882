package io.rollcall.engine.write;

import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.days.DayWrites;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.kept.KeptBuffer;
import io.rollcall.engine.kept.KeptCompactor;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.engine.rows.Block;
import io.rollcall.engine.rows.CombinationNumbers;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.rows.Piece;
import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Writes any number of rows in bounded memory: it gathers them by slice, and packs and writes the slices when its share of
 * the heap is used. It blocks, and is for one thread. Get one from {@link Loaders#buffer}.
 */
public final class DayBuffer {
    private static final long MAX_BYTES = 24L << 20;
    private static final int CALLS_AT_ONCE = 8;

    private final App app;
    private final DayWrites writes;
    private final RedisCalls calls;
    private final Vocabulary vocabulary;
    private final Compactor compactor;
    private final Runnable sameRedis;
    private final int maxCombinations;
    private final boolean moving;

    private final Set<String> names = new HashSet<>();
    private final List<Call> waiting = new ArrayList<>();
    private final KeptBuffer kept;
    private SliceBuffer slices;

    DayBuffer(
            App app,
            DayWrites writes,
            RedisCalls calls,
            Vocabulary vocabulary,
            Compactor compactor,
            KeptCompactor keeping,
            Runnable sameRedis,
            int maxCombinations,
            boolean moving) {
        this.app = app;
        this.writes = writes;
        this.calls = calls;
        this.vocabulary = vocabulary;
        this.compactor = compactor;
        this.sameRedis = sameRedis;
        this.maxCombinations = maxCombinations;
        this.moving = moving;
        kept = keeping.buffer(app, write -> queue(List.of(write.call().irreplaceable())));
        slices = newSlices();
    }

    void add(Event event, LocalDate day, long position) {
        if (event.isGuest()) {
            // No row will bring a guest's names.
            names.addAll(event.combination().names());
        }
        slices.add(event, day, position);
        flushIfFull();
    }

    /**
     * Adds a piece. A small crowd is packed with the other rows of its slice, and anything else goes as it is.
     *
     * @param ofSingleTags whether its events were stored a tag at a time
     */
    public void add(LocalDate day, int segment, Piece piece, boolean ofSingleTags) {
        if (piece instanceof Crowd crowd && crowd.users().count() < Crowd.MIN_USERS) {
            slices.add(day, segment, crowd, ofSingleTags);
            flushIfFull();
        } else {
            write(new SliceId(app, day, segment), piece, ofSingleTags);
        }
    }

    /** For kept events whose users have their positions. */
    public KeptBuffer kept() {
        return kept;
    }

    /** Writes all that it holds. */
    public void flush() {
        kept.drain();
        flushRows();
    }

    private void flushRows() {
        slices.drain();
        send();
        // After the rows, so that a deletion which frees names meanwhile cannot leave a row without its own.
        vocabulary.add(app, names);
        names.clear();
        slices = newSlices();
    }

    /** Writes the rest, and waits until a replica, where there is one, has it all. */
    public void finish() {
        flush();
        calls.awaitReplicas();
        sameRedis.run();
    }

    private void flushIfFull() {
        if (slices.bytes() > MAX_BYTES) {
            flushRows();
        }
    }

    private SliceBuffer newSlices() {
        SliceBuffer.Bounds bounds = new SliceBuffer.Bounds(Integer.MAX_VALUE, maxCombinations);
        return new SliceBuffer(
                app, kept, new CombinationNumbers(), bounds, (combination, day, position) -> true, this::write);
    }

    private void write(SliceId id, Piece piece, boolean ofSingleTags) {
        names.addAll(piece.names());
        compactor.wrote(id, piece instanceof Block);
        queue(writes.adding(id, piece, ofSingleTags ? SegmentDays.SINGLE_TAGS : 0, moving));
    }

    private void queue(List<Call> more) {
        waiting.addAll(more);
        if (waiting.size() >= CALLS_AT_ONCE) {
            send();
        }
    }

    private void send() {
        sameRedis.run();
        calls.awaitAll(waiting);
        waiting.clear();
    }
}
