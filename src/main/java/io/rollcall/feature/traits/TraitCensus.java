package io.rollcall.feature.traits;

import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.engine.sets.Codes;
import io.rollcall.engine.traits.Trait;
import io.rollcall.engine.traits.TraitCodes;
import io.rollcall.engine.traits.TraitPages;
import io.rollcall.platform.app.App;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts the users who have each value of each trait. */
@Singleton
record TraitCensus(TraitCodes codes, TraitPages pages, Bitmaps bitmaps, SegmentExecutor executor) {
    /** Leaves out the values that nobody has any more. Blocks. */
    Map<String, Map<String, Long>> of(App app) {
        List<Integer> segments = bitmaps.segments(app);
        Map<String, Map<String, Long>> traits = new TreeMap<>();
        for (Trait trait : codes.all(app)) {
            Map<Integer, String> values = codes.values(trait);
            int size = values.keySet().stream().reduce(0, Math::max) + 1;
            long[] users = executor.sum(segments, size, segment -> {
                Codes held = pages.read(trait, segment);
                return Arrays.stream(Arrays.copyOf(held.counts(held.any()), size))
                        .asLongStream()
                        .toArray();
            });
            Map<String, Long> byValue = new TreeMap<>();
            values.forEach((code, value) -> byValue.merge(value, users[code], Long::sum));
            byValue.values().removeIf(count -> count == 0);
            traits.put(trait.name(), byValue);
        }
        return traits;
    }
}
