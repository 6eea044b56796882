package io.rollcall.engine.model;

import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events that a question is about. One event must match the whole filter.
 *
 * @param events it has one of these names; if there are none, it may have any name or none
 * @param tags for each tag that is named here, it has one of the values
 */
public record EventFilter(Set<EventName> events, Set<Tag> tags) {
    public static final EventFilter ANY = new EventFilter(Set.of(), Set.of());

    public EventFilter {
        events = Set.copyOf(events);
        tags = Set.copyOf(tags);
        if (tags.stream().map(Tag::key).distinct().count() > Tag.MAX_PER_EVENT) {
            throw new BadInput("no event has over %d tags; ask for fewer".formatted(Tag.MAX_PER_EVENT));
        }
    }

    public static EventFilter of(@Nullable EventName event) {
        return event == null ? ANY : new EventFilter(Set.of(event), Set.of());
    }

    /** From the event names and tags in a request's parameters. */
    public static EventFilter parse(Collection<String> events, Collection<String> tags) {
        return new EventFilter(
                events.stream().map(EventName::new).collect(Collectors.toSet()),
                tags.stream().map(Tag::parse).collect(Collectors.toSet()));
    }

    /** Reads a {@link #key}. */
    public static EventFilter parse(String key) {
        List<String> events = new ArrayList<>();
        List<String> tags = new ArrayList<>();
        for (String part : key.split(",", -1)) {
            if (!part.isEmpty()) {
                (part.startsWith("e=") ? events : tags).add(App.unescape(part.substring(2)));
            }
        }
        return parse(events, tags);
    }

    public boolean isAny() {
        return events.isEmpty() && tags.isEmpty();
    }

    /** The names of the tags that it asks for. */
    public Set<String> tagKeys() {
        return tags.stream().map(Tag::key).collect(Collectors.toSet());
    }

    /** A combination matches if it has one of the {@link Combination#parts parts} of each of these. */
    public List<Set<String>> conditions() {
        List<Set<String>> conditions = new ArrayList<>(tags.stream()
                .collect(Collectors.groupingBy(Tag::key, Collectors.mapping(Tag::part, Collectors.toSet())))
                .values());
        if (!events.isEmpty()) {
            conditions.add(events.stream().map(EventName::part).collect(Collectors.toSet()));
        }
        return conditions;
    }

    public boolean matches(Combination combination) {
        EventName event = combination.event();
        if (!events.isEmpty() && (event == null || !events.contains(event))) {
            return false;
        }
        Set<String> unmet = new HashSet<>(tagKeys());
        combination.tags().stream().filter(tags::contains).forEach(tag -> unmet.remove(tag.key()));
        return unmet.isEmpty();
    }

    /** Its one spelling, in ASCII with no blank or colon. That of {@link #ANY} is empty. */
    public String key() {
        return Stream.concat(
                        events.stream().map(event -> "e=" + App.escape(event.text())),
                        tags.stream().map(tag -> "t=" + App.escape(tag.text())))
                .sorted()
                .collect(Collectors.joining(","));
    }
}
