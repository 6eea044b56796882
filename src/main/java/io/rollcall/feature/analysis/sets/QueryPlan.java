package io.rollcall.feature.analysis.sets;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.query.ComputedSet;
import io.rollcall.engine.sets.Bits;
import io.rollcall.feature.analysis.sets.Expression.Stored;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.IntFunction;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * An expression that is ready to be worked out. One segment of a large one can take minutes, so closing the plan also
 * stops the segments that are under way.
 */
final class QueryPlan implements ComputedSet.Opened {
    /** The sets that a segment keeps, of those that the expression names more than once. */
    private static final int REUSED_SETS = 64;

    private final Expression expression;
    private final Map<Stored, IntFunction<Bits>> readers;
    private final List<DayIndex> indexes;
    private final List<String> warnings;
    private final Set<Stored> reused = new HashSet<>();
    private volatile boolean closed;

    QueryPlan(
            Expression expression,
            Map<Stored, IntFunction<Bits>> readers,
            List<DayIndex> indexes,
            List<String> warnings) {
        this.warnings = warnings;
        this.indexes = indexes;
        this.expression = expression;
        this.readers = readers;
        Set<Stored> seen = new HashSet<>();
        for (Stored set : expression.stored().toList()) {
            if (!seen.add(set) && reused.size() < REUSED_SETS) {
                reused.add(set);
            }
        }
    }

    /** A segment's users. Blocks. */
    @Override
    public Bits apply(int segment) {
        Map<Stored, Bits> kept = new HashMap<>();
        return expression.users(set ->
                reused.contains(set) ? kept.computeIfAbsent(set, first -> read(first, segment)) : read(set, segment));
    }

    @Override
    public Optional<ComputedSet.Basis> basis() {
        // A kept event can be added to a day whose rows stay as they are.
        return readers.keySet().stream()
                        .allMatch(set -> set instanceof Expression.OfEvents && !(set instanceof Expression.Total))
                ? Optional.of(new ComputedSet.Basis(DigestUtils.sha256Hex(expression.toString()), indexes))
                : Optional.empty();
    }

    /** Why the set may not be exact. */
    List<String> warnings() {
        return warnings;
    }

    @Override
    public void close() {
        closed = true;
    }

    private Bits read(Stored set, int segment) {
        if (closed) {
            throw new CancellationException();
        }
        return Objects.requireNonNull(readers.get(set)).apply(segment);
    }
}
