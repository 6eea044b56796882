package io.rollcall.engine.model;

import static io.rollcall.platform.errors.Refusal.quote;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tells the sender of some events which of their names were replaced. It is for one thread. */
public final class Warnings {
    private static final int MAX = 20;

    private final int limit;
    private final Map<String, String> bySubject = new LinkedHashMap<>();

    Warnings(int limit) {
        this.limit = limit;
    }

    /** Notes how an event was given, and how it is stored. */
    public void note(Combination given, Combination stored) {
        EventName event = given.event();
        if (event != null && !event.equals(stored.event())) {
            warn("event names", event.text());
        }
        for (Tag tag : given.tags()) {
            if (!stored.tags().contains(tag)) {
                warn("values of the tag " + quote(tag.key()), tag.value());
            }
        }
    }

    public List<String> list() {
        return List.copyOf(bySubject.values());
    }

    private void warn(String subject, String example) {
        if (bySubject.size() < MAX) {
            bySubject.computeIfAbsent(
                    subject,
                    key ->
                            "new %s, such as %s, were stored as %s, since the app has no room for more (the limit is %d of a kind); keep ids and URLs out of them"
                                    .formatted(subject, quote(example), Vocabulary.OTHER, limit));
        }
    }
}
