package io.rollcall.engine.query;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.errors.BadInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whom a question is about, as of now. Closing it stops the work of a question whose caller has left.
 *
 * @param having only the users of all these sets: those with a flag, or with a trait
 * @param only only these users of each segment
 * @param except none of these
 */
public record Audience(
        List<IntFunction<Bits>> having, Optional<ComputedSet.Opened> only, Optional<ComputedSet.Opened> except)
        implements AutoCloseable {
    public static final Audience EVERYONE = new Audience(List.of(), Optional.empty(), Optional.empty());

    /** A request's parameters of these names. {@link Audiences} finds what they stand for. */
    public record Names(
            @Nullable String flag,
            @Nullable String audience,
            @Nullable String exclude,
            List<String> trait) {
        public static final Names NONE = new Names(null, null, null);

        public Names(@Nullable String flag, @Nullable String audience, @Nullable String exclude) {
            this(flag, audience, exclude, List.of());
        }

        /** The values that {@code trait} lists for each name. A user must have one of each name's. */
        public Map<String, List<String>> traits() {
            Map<String, List<String>> values = new TreeMap<>();
            for (String text : trait) {
                int colon = text.indexOf(':');
                if (colon < 0) {
                    throw new BadInput("trait %s has no value; write it like plan:pro".formatted(quote(text)));
                }
                values.computeIfAbsent(text.substring(0, colon), name -> new ArrayList<>())
                        .add(text.substring(colon + 1));
            }
            return values;
        }
    }

    public boolean everyone() {
        return equals(EVERYONE);
    }

    /** Empty if the audience can change while no day does. */
    Optional<ComputedSet.Basis> basis() {
        return !having.isEmpty()
                ? Optional.empty()
                : basisOf(only).flatMap(in -> basisOf(except).map(in::with));
    }

    private static Optional<ComputedSet.Basis> basisOf(Optional<ComputedSet.Opened> set) {
        return set.isEmpty() ? Optional.of(ComputedSet.Basis.NONE) : set.get().basis();
    }

    /** The same users, for a question that goes over the segments more than once. */
    public Audience remembering() {
        return new Audience(having, only.map(RememberedSet::new), except.map(RememberedSet::new));
    }

    @Override
    public void close() {
        only.ifPresent(ComputedSet.Opened::close);
        except.ifPresent(ComputedSet.Opened::close);
    }

    /** Narrows a segment's users to this audience. Blocks. */
    public UnaryOperator<Bits> filter(int segment) {
        Bits others = except.map(users -> users.apply(segment)).orElse(Bits.empty());
        return Stream.concat(having.stream(), only.stream())
                .map(users -> users.apply(segment))
                .reduce(Bits::and)
                .map(members -> members.minus(others))
                .<UnaryOperator<Bits>>map(members -> members::and)
                .orElse(users -> users.minus(others));
    }
}
