package io.rollcall.engine.sample.sketch;

import io.rollcall.engine.model.Combination;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the combinations in one app's sample, by their keys. The numbers never leave this instance. Only {@link #find}
 * works without the owner's lock.
 */
public final class SampledKeys {
    /** Stands for any combination, once a day has given up its names and tags. */
    public static final String UNKNOWN = "all";

    public static final String PLAIN = Combination.PLAIN.key();

    /** Half of what a pair can number, since deleting a tag gives each a new number before it frees the old one. */
    private static final int MAX = 1 << 16;

    private static final int ENTRY_BYTES = 200;

    /** A key's number, and the key less its tags and import. */
    public record Numbered(int number, String event) {}

    private final Map<String, Numbered> numbers = new ConcurrentHashMap<>();
    private BitSet used = new BitSet();
    private String[] keys = new String[2];
    private long bytes;

    /** What a day that keeps only its total makes of a key. No deletion of a name or an import touches a plain event. */
    public static String withoutDetails(String key) {
        return key.startsWith(PLAIN) && key.indexOf('@') < 0 ? PLAIN : UNKNOWN;
    }

    public static String event(String key) {
        int end = key.indexOf(',');
        end = end < 0 ? key.indexOf('@') : end;
        return end < 0 ? key : key.substring(0, end);
    }

    public @Nullable Numbered find(String key) {
        return numbers.get(key);
    }

    public int number(String key) {
        Numbered known = numbers.get(key);
        if (known != null) {
            return known.number();
        }
        int number = used.nextClearBit(0);
        used.set(number);
        keys = number < keys.length ? keys : Arrays.copyOf(keys, 2 * number);
        keys[number] = key;
        numbers.put(key, new Numbered(number, event(key)));
        bytes += ENTRY_BYTES + key.length();
        return number;
    }

    /** The keys by number, with null for a free one. A key in this array is never replaced. */
    public String[] keys() {
        return keys;
    }

    public boolean isFull() {
        return numbers.size() >= MAX;
    }

    /** Frees all other numbers. */
    public void retain(BitSet kept) {
        String[] left = new String[Math.max(2, kept.length())];
        kept.stream().forEach(number -> left[number] = keys[number]);
        numbers.values().removeIf(known -> !kept.get(known.number()));
        bytes = numbers.keySet().stream()
                .mapToLong(key -> ENTRY_BYTES + key.length())
                .sum();
        keys = left;
        used = kept;
    }

    public long bytes() {
        return bytes;
    }
}
