package io.rollcall.engine.query;

import io.rollcall.engine.sets.Bits;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Works out each segment of a set once, as far as there is room. Segments are asked for in the same order every time, so
 * it keeps the first ones: making way for later ones would lose each before its next use.
 */
final class RememberedSet implements ComputedSet.Opened {
    private static final int MAX_BYTES = 8 << 20;

    private final ComputedSet.Opened set;
    private final Map<Integer, Bits> kept = new ConcurrentHashMap<>();
    private final AtomicLong bytes = new AtomicLong();

    RememberedSet(ComputedSet.Opened set) {
        this.set = set;
    }

    @Override
    public Bits apply(int segment) {
        Bits users = kept.get(segment);
        if (users == null) {
            users = set.apply(segment);
            if (bytes.addAndGet(users.bytes()) <= MAX_BYTES) {
                kept.put(segment, users);
            }
        }
        return users;
    }

    @Override
    public Optional<ComputedSet.Basis> basis() {
        return set.basis();
    }

    @Override
    public void close() {
        set.close();
    }
}
