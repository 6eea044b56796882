package io.rollcall.chaos;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What some events and links come to, by plain maps. An event is a user's, or a visitor's. */
final class PeopleOracle {
    record Done(String id, boolean anonymous, LocalDate day, String event, int amount) {}

    private final Map<String, String> links = new HashMap<>();
    private final List<Done> events = new ArrayList<>();

    void link(String visitor, String user) {
        links.putIfAbsent(visitor, user);
    }

    void add(Done event) {
        events.add(event);
    }

    Set<String> linked() {
        return Set.copyOf(links.keySet());
    }

    /** The people with a matching event. A visitor who is not linked has a mark before their id. */
    Set<String> people(Predicate<Done> matching) {
        return events.stream().filter(matching).map(this::personOf).collect(Collectors.toSet());
    }

    List<Done> events(Predicate<Done> matching) {
        return events.stream().filter(matching).toList();
    }

    String personOf(Done event) {
        return event.anonymous() ? links.getOrDefault(event.id(), "?" + event.id()) : event.id();
    }
}
