package io.rollcall.engine.sample.sketch;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One app's day, as sorted pairs of user and combination: a theta sketch for each event name, all in one array. A name
 * holds everyone until it is full, and from then on only the users whose hashes are under its limit. So the share of
 * the hashes that is under the limit is the share of users held, and a rare event is held whole beside a crowded one.
 *
 * <p>New pairs gather in a buffer, which is folded into a new sorted array now and then. So {@link #lacks} and {@link
 * #limit} need no lock; every other method needs the owner's.
 */
public final class Sketch {
    /** The standard error is 1/√50,000, or 0.45%, so about one estimate in 100,000 is out by 2%. */
    public static final int MAX_USERS = 50_000;

    public static final long EVERYONE = Long.MAX_VALUE;

    /** The limit of a day about which nothing is known. */
    public static final long NO_ONE = 0;

    /** What a sketch, its day and its place in the map take beside the pairs. */
    private static final int OWN_BYTES = 200;

    private static final long[] NONE = {};
    private static final int SMALLEST_BUFFER = 32;
    private static final int SMALL_DAY = 4096;

    /** Takes one event name's users, in rising order, until it is full. */
    private static final class Room {
        long limit;
        long last = -1;
        int users;

        Room(long limit) {
            this.limit = limit;
        }

        boolean takes(long user) {
            if (user != last && user < limit && users++ == MAX_USERS) {
                limit = user;
            }
            last = user;
            return user < limit;
        }
    }

    private final SampledKeys numbers;
    private volatile Map<String, Long> limits = Map.of();
    private volatile long[] held = NONE;
    private long[] buffer = NONE;
    private int buffered;
    private boolean folded = true;
    private boolean mayHaveUnshared;

    public Sketch(SampledKeys numbers) {
        this.numbers = numbers;
    }

    public long limit(String event) {
        Long limit = limits.get(event);
        return limit == null ? EVERYONE : limit;
    }

    /** Whether adding a pair that is not shared could change anything. */
    public boolean lacks(String event, long pair) {
        if (pair >= limit(event)) {
            return false;
        }
        long[] pairs = held;
        int at = placeOf(pairs, pair);
        return at == pairs.length || pairs[at] > (pair | UserHash.SHARED);
    }

    public void add(long pair) {
        if (buffered == buffer.length) {
            int largest = SMALLEST_BUFFER + Math.max(Math.min(held.length, SMALL_DAY), held.length / 4);
            if (buffered >= largest) {
                fold();
            }
            // It grows with use. Taken whole at once, it would overfill a nearly full sample with each new user.
            buffer = Arrays.copyOf(buffer, Math.min(largest, SMALLEST_BUFFER + 2 * buffered));
        }
        buffer[buffered++] = pair;
        folded = false;
        mayHaveUnshared |= !UserHash.isShared(pair);
    }

    /** Adds shared pairs that are in rising order. */
    public void addSorted(long[] pairs) {
        unite(pairs(), pairs, pairs.length);
    }

    public void lower(String event, long limit) {
        if (limit < limit(event)) {
            Map<String, Long> lowered = new HashMap<>(limits);
            lowered.put(event, limit);
            limits = Map.copyOf(lowered);
            folded = false;
        }
    }

    /** The limits of the names that do not hold everyone. */
    public Map<String, Long> limits() {
        fold();
        return limits;
    }

    /** In rising order. The array is never changed, by anyone. */
    public long[] pairs() {
        fold();
        return held;
    }

    public long[] unshared() {
        long[] pairs = mayHaveUnshared ? where(pair -> !UserHash.isShared(pair)) : NONE;
        mayHaveUnshared = pairs.length > 0;
        return pairs;
    }

    public boolean mayHaveUnshared() {
        return mayHaveUnshared;
    }

    public void retain(LongPredicate kept) {
        held = where(kept);
    }

    public void erase(long user) {
        int at = placeOf(pairs(), user);
        if (at < held.length && UserHash.user(held[at]) == user) {
            retain(pair -> UserHash.user(pair) != user);
        }
    }

    /** Has every pair sent again, since the log may lack it. */
    public void doubtShared() {
        held = Arrays.stream(pairs()).map(pair -> pair & ~UserHash.SHARED).toArray();
        mayHaveUnshared = true;
    }

    /** Gives each combination and each limit another key, or drops it for null. */
    public void rename(Function<String, @Nullable String> change) {
        Map<String, Long> before = limits();
        limits = Map.of();
        before.forEach((event, limit) -> {
            String key = change.apply(event);
            if (key != null) {
                lower(key, limit);
            }
        });
        String[] keys = numbers.keys();
        buffer = new long[held.length];
        for (long pair : held) {
            String key = change.apply(keys[UserHash.combination(pair)]);
            if (key != null) {
                buffer[buffered++] = UserHash.pair(pair, numbers.number(key));
            }
        }
        held = NONE;
        folded = false;
        fold();
    }

    public long bytes() {
        return OWN_BYTES + (long) Long.BYTES * (held.length + buffer.length);
    }

    /** About what it would take with no names and tags. */
    public long bytesOfTotal() {
        int users = 0;
        for (int i = 0; i < held.length && users < MAX_USERS; i++) {
            users += i == 0 || UserHash.user(held[i]) != UserHash.user(held[i - 1]) ? 1 : 0;
        }
        return OWN_BYTES + (long) Long.BYTES * users;
    }

    /** The index of the first number that is not less than one. */
    public static int placeOf(long[] sorted, long number) {
        int found = Arrays.binarySearch(sorted, number);
        return found < 0 ? -found - 1 : found;
    }

    private long[] where(LongPredicate test) {
        long[] pairs = pairs();
        long[] kept = new long[pairs.length];
        int size = 0;
        for (long pair : pairs) {
            if (test.test(pair)) {
                kept[size++] = pair;
            }
        }
        return Arrays.copyOf(kept, size);
    }

    private void fold() {
        if (!folded) {
            Arrays.sort(buffer, 0, buffered);
            unite(held, buffer, buffered);
            buffer = NONE;
            buffered = 0;
        }
    }

    /** Becomes the union of some sorted pairs and the first of some others. */
    private void unite(long[] own, long[] others, int count) {
        long[] union = new long[own.length + count];
        int size = 0;
        for (int i = 0, j = 0; i < own.length || j < count; ) {
            long pair = j == count || (i < own.length && own[i] < others[j]) ? own[i++] : others[j++];
            size -= size > 0 && (union[size - 1] ^ pair) <= UserHash.SHARED ? 1 : 0;
            union[size++] = pair;
        }
        size = size > MAX_USERS || !limits.isEmpty() ? thin(union, size) : size;
        held = size == union.length ? union : Arrays.copyOf(union, size);
        folded = true;
    }

    /** Keeps, at the array's start, the pairs that their names have room for, and returns how many those are. */
    private int thin(long[] pairs, int size) {
        String[] keys = numbers.keys();
        Map<String, Room> byEvent = new HashMap<>();
        Room[] byNumber = new Room[keys.length];
        int kept = 0;
        for (int i = 0; i < size; i++) {
            int number = UserHash.combination(pairs[i]);
            if (byNumber[number] == null) {
                byNumber[number] =
                        byEvent.computeIfAbsent(SampledKeys.event(keys[number]), event -> new Room(limit(event)));
            }
            if (byNumber[number].takes(UserHash.user(pairs[i]))) {
                pairs[kept++] = pairs[i];
            }
        }
        byEvent.forEach((event, room) -> lower(event, room.limit));
        return kept;
    }
}
