package io.rollcall.engine.kept.blocks;

import io.rollcall.engine.model.Combination;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * Turns combinations into the numbers that a question works with, such as the index of a group or a mask of steps. It
 * remembers them, so keep one for all of a question's reads on one thread.
 */
public final class Labeller {
    /** The label of events that are of no interest. */
    public static final int SKIP = -1;

    private static final int MAX_REMEMBERED = 1 << 17;

    private final Predicate<String> names;
    private final ToIntFunction<List<String>> rule;
    private LongIntMap known = new LongIntMap();

    /** @param rule from a combination's {@link Combination#ownParts} to its label. It may be asked about one twice. */
    public Labeller(ToIntFunction<List<String>> rule) {
        this(name -> true, rule);
    }

    /** The same for a rule that skips every event whose name's part fails a test, and so need not be asked about those. */
    public Labeller(Predicate<String> names, ToIntFunction<List<String>> rule) {
        this.names = names;
        this.rule = rule;
    }

    boolean mayWant(String name) {
        return names.test(name);
    }

    int of(BlockHead head, int kind, int tagSet) {
        long hash = head.hash(kind, tagSet);
        int found = known.get(hash);
        if (found != LongIntMap.MISSING) {
            return found + SKIP;
        }
        if (known.size() == MAX_REMEMBERED) {
            known = new LongIntMap();
        }
        int label = rule.applyAsInt(head.parts(kind, tagSet));
        known.put(hash, label - SKIP);
        return label;
    }
}
