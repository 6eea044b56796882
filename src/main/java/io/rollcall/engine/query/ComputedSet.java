package io.rollcall.engine.query;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.commons.collections4.ListUtils;

/** A bean that works out sets of users when asked, where a {@link SetSource} keeps bitmaps. */
public interface ComputedSet {
    /**
     * All that a set depends on.
     *
     * @param asked a short text that differs whenever the set's definition does
     */
    record Basis(String asked, List<DayIndex> indexes) {
        static final Basis NONE = new Basis("", List.of());

        Basis with(Basis other) {
            return new Basis(asked + "-" + other.asked, ListUtils.union(indexes, other.indexes));
        }
    }

    /** A set's users in any segment. */
    interface Opened extends IntFunction<Bits>, AutoCloseable {
        /** Empty if the set can change while no day does. */
        default Optional<Basis> basis() {
            return Optional.empty();
        }

        /** Stops the segments that are under way, if they can take long. */
        @Override
        default void close() {}
    }

    /** Its word in a set expression: {@code audience}, {@code streak} or {@code field}. */
    String kind();

    /**
     * Gives the set's users in any segment. Both this and the function block.
     *
     * @param terms an audience's name; a streak's least length and time zone
     */
    Opened open(App app, List<String> terms);
}
