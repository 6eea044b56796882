package io.rollcall.engine.rows;

import io.rollcall.engine.model.Combination;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Numbers the combinations that one job meets, so that it can sort and compare numbers. It is for one thread at a time. */
public final class CombinationNumbers {
    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<Combination> combinations = new ArrayList<>();
    private long bytes;

    public int of(Combination combination) {
        Integer known = numbers.get(combination.key());
        if (known != null) {
            return known;
        }
        numbers.put(combination.key(), combinations.size());
        combinations.add(combination);
        bytes += combination.bytes();
        return combinations.size() - 1;
    }

    /** The number of the combination that has this key. */
    public int of(String key) {
        return of(key, Combination::parse);
    }

    /** The same for a caller who has a quicker way to read a key. */
    public int of(String key, Function<String, Combination> parser) {
        Integer known = numbers.get(key);
        return known != null ? known : of(parser.apply(key));
    }

    public Combination get(int number) {
        return combinations.get(number);
    }

    /** About the heap that it holds. */
    public long bytes() {
        return bytes;
    }
}
