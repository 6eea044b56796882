package io.rollcall.engine.model;

import io.rollcall.platform.errors.BadInput;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Hands out shared combinations. Events repeat a few, so each is checked and spelt once. */
@Singleton
public final class Combinations {
    private static final long MAX_BYTES = 16 << 20;

    private record Given(@Nullable String event, List<String> tags) {}

    private final Map<Given, Combination> known = new ConcurrentHashMap<>();
    private final AtomicLong bytes = new AtomicLong();

    /**
     * Refuses a name or value that no event may have.
     *
     * @param tags each tag's name, followed by its value; the caller may change the list afterwards
     */
    public Combination of(@Nullable String event, List<String> tags) {
        if (event == null && tags.isEmpty()) {
            return Combination.PLAIN;
        }
        Combination combination = known.get(new Given(event, tags));
        if (combination == null) {
            combination = parse(event, tags);
            if (bytes.addAndGet(combination.bytes()) > MAX_BYTES) {
                known.clear();
                bytes.set(0);
            }
            known.put(new Given(event, new ArrayList<>(tags)), combination);
        }
        return combination;
    }

    private static Combination parse(@Nullable String event, List<String> texts) {
        if (texts.size() > 2 * Tag.MAX_PER_EVENT) {
            throw new BadInput("the event has over %d tags; leave some out".formatted(Tag.MAX_PER_EVENT));
        }
        List<Tag> tags = new ArrayList<>();
        for (int i = 0; i < texts.size(); i += 2) {
            tags.add(new Tag(texts.get(i), texts.get(i + 1)));
        }
        return Combination.of(event == null ? null : new EventName(event), tags);
    }
}
