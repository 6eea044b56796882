package io.rollcall.engine.days;

import io.quarkus.scheduler.Scheduled;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.CombinationNumbers;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.rows.RowCursor;
import io.rollcall.engine.rows.Rows;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppDeleted;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.vertx.redis.client.Command;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/**
 * Compacts the tails of slices. Every write adds a small block; compacting packs those into few, drops repeats, and turns
 * crowded rows into bitmaps. Each instance compacts the slices that it wrote to, so an idle app costs nothing. A tail that
 * is never compacted is only slower to read.
 */
@Singleton
public final class Compactor {
    private static final int LONG_TAIL = 48;
    private static final Duration QUIET = Duration.ofSeconds(20);

    /** What is taken into memory of one slice, and how much of that is unpacked at a time. */
    public static final int MAX_BYTES = 16 << 20;

    private static final int PASS_BYTES = 1 << 20;
    private static final int MAX_COMBINATION_BYTES = 16 << 20;
    private static final int MAX_PARSED_BYTES = 8 << 20;
    private static final int MAX_PASSES = 1 << 16;
    private static final int SMALL_BYTES = 64 << 10;
    private static final int FIELDS_AT_ONCE = 256;

    private final SliceReader reader;
    private final DayWrites writes;
    private final RedisCalls calls;
    private final int maxCombinations;
    private final DueSlices tails;

    /** One slice after another has the same combinations, and reading their keys would be most of the work. */
    private final Map<String, Combination> parsed = new ConcurrentHashMap<>();

    private final AtomicLong parsedBytes = new AtomicLong();
    private final Map<String, LocalDate> oldestWritten = new ConcurrentHashMap<>();

    Compactor(SliceReader reader, DayWrites writes, RedisCalls calls, Leases leases, Limits limits) {
        this.reader = reader;
        this.writes = writes;
        this.calls = calls;
        tails = new DueSlices(leases, LONG_TAIL, QUIET);
        maxCombinations = limits.combinations();
    }

    /** Notes a write to a slice. It may be called on an event loop. */
    public void wrote(SliceId id, boolean block) {
        oldestWritten.merge(id.app().incarnation(), id.day(), (a, b) -> a.isBefore(b) ? a : b);
        if (block) {
            tails.wrote(id);
        }
    }

    /** The oldest day of an app that this instance has written to since it was last asked. */
    public Optional<LocalDate> takeOldestWritten(App app) {
        return Optional.ofNullable(oldestWritten.remove(app.incarnation()));
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void compactDue() {
        tails.compact(this::compact);
        forgetParsed();
    }

    /**
     * Blocks, and is for the holder of the app's lease.
     *
     * @param quiet whether writes have stopped, so that a shorter tail is worth packing the whole slice again
     */
    public void compact(SliceId id, boolean quiet) {
        Runnable sameRedis = calls.failoverCheck();
        SliceHead head = reader.head(id);
        List<String> blocks = head.fields().stream()
                .filter(field -> !SliceHead.isCrowd(field))
                .toList();
        List<String> tail = blocks.stream().filter(SliceHead::isTail).toList();
        if (tail.isEmpty() || head.fields().size() == 1) {
            return;
        }
        // Packing it all only when the tail has grown by a share of it keeps the work in step with the writes.
        boolean all = quiet ? 20 * bytes(tail) + SMALL_BYTES >= bytes(blocks) : 5 * bytes(tail) >= bytes(blocks);
        List<String> chosen = new ArrayList<>();
        long room = MAX_BYTES;
        for (String field : (all ? blocks : tail)
                .stream().sorted(Comparator.comparingInt(SliceHead::bytesOf)).toList()) {
            room -= SliceHead.bytesOf(field);
            if (room >= 0) {
                chosen.add(field);
            }
        }
        Set<Combination> crowds = head.fields().stream()
                .filter(SliceHead::isCrowd)
                .map(SliceHead::crowdOf)
                .collect(Collectors.toSet());
        List<Piece> pieces = reader.blocks(head, chosen);
        if (pieces.isEmpty()) {
            return;
        }
        repack(pieces, crowds::contains, (packed, flags) -> {
            sameRedis.run();
            writes.putBack(id, packed, flags, all);
        });
        for (List<String> some : ListUtils.partition(chosen, FIELDS_AT_ONCE)) {
            sameRedis.run();
            calls.await(Call.of(Command.HDEL, id.eventsKey()).args(some).bulk());
        }
    }

    /**
     * Gives the rows of some blocks as few pieces with no repeat, a part at a time, each with the flags that the slice then
     * needs.
     *
     * @param crowded the combinations that are to be crowds, however few their users
     */
    public void repack(List<Piece> blocks, Predicate<Combination> crowded, ObjIntConsumer<List<Piece>> taker) {
        int passes = (int) (blocks.stream().mapToLong(Piece::bytes).sum() / PASS_BYTES) + 1;
        for (int pass = 0; pass < passes; pass++) {
            repack(blocks, passes, pass, crowded, taker);
        }
    }

    /** The same for the rows of one pass of many. A pass that meets too many combinations makes way for two. */
    private void repack(
            List<Piece> blocks,
            int passes,
            int pass,
            Predicate<Combination> crowded,
            ObjIntConsumer<List<Piece>> taker) {
        Rows rows = gather(blocks, passes, pass);
        if (rows == null) {
            repack(blocks, 2 * passes, pass, crowded, taker);
            repack(blocks, 2 * passes, passes + pass, crowded, taker);
        } else {
            boolean separated = rows.separateTagsPast(maxCombinations / passes);
            taker.accept(rows.pack(crowded), separated ? SegmentDays.SINGLE_TAGS : 0);
        }
    }

    private @Nullable Rows gather(List<Piece> blocks, int passes, int pass) {
        CombinationNumbers numbers = new CombinationNumbers();
        Rows rows = new Rows(numbers);
        for (Piece block : blocks) {
            RowCursor row = block.rows();
            long[] hashes = passes == 1
                    ? new long[row.names().size()]
                    : row.names().stream().mapToLong(Combination::hashOf).toArray();
            while (row.next()) {
                long hash = 0;
                for (int n = 0; n < row.parts(); n++) {
                    hash += hashes[row.part(n)];
                }
                if (Math.floorMod(hash, passes) == pass) {
                    int number = numbers.of(row.key(), this::parse);
                    row.forEach(offset -> rows.add(number, offset));
                }
            }
            if (numbers.bytes() > MAX_COMBINATION_BYTES && passes < MAX_PASSES) {
                return null;
            }
        }
        return rows;
    }

    private Combination parse(String key) {
        if (parsedBytes.get() > MAX_PARSED_BYTES) {
            forgetParsed();
        }
        return parsed.computeIfAbsent(key, absent -> {
            Combination combination = Combination.parse(key);
            parsedBytes.addAndGet(combination.bytes());
            return combination;
        });
    }

    private void forgetParsed() {
        parsed.clear();
        parsedBytes.set(0);
    }

    void deleted(@Observes AppDeleted deleted) {
        tails.forget(deleted.app());
        oldestWritten.remove(deleted.app().incarnation());
    }

    private static long bytes(List<String> fields) {
        return fields.stream().mapToLong(SliceHead::bytesOf).sum();
    }
}
