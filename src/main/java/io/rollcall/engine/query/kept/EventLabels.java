package io.rollcall.engine.query.kept;

import io.rollcall.engine.kept.KeptCursor;
import io.rollcall.engine.kept.blocks.Labeller;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.EventName;
import io.rollcall.engine.model.Split;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What each combination of name and tags means to a question, worked out once. It is for one thread.
 *
 * @param <T> a value with {@code equals}, such as a record
 */
public final class EventLabels<T> {
    private final List<T> meanings = new ArrayList<>();
    private final Labeller labeller;

    /**
     * The rule takes a combination's {@link Combination#ownParts}, and gives null for events of no interest. It need not be
     * asked about those whose names match none of the filters.
     */
    public EventLabels(List<EventFilter> filters, Function<List<String>, @Nullable T> rule) {
        boolean anyName = filters.stream().anyMatch(filter -> filter.events().isEmpty());
        Set<String> names = filters.stream()
                .flatMap(filter -> filter.events().stream())
                .map(EventName::part)
                .collect(Collectors.toSet());
        Map<T, Integer> numbers = new HashMap<>();
        labeller = new Labeller(name -> anyName || names.contains(name), parts -> {
            T meaning = rule.apply(parts);
            return meaning == null
                    ? Labeller.SKIP
                    : numbers.computeIfAbsent(meaning, added -> {
                        meanings.add(added);
                        return meanings.size() - 1;
                    });
        });
    }

    /** Passes the events that match a filter, and gives each one's currency. */
    public static EventLabels<String> currencies(EventFilter filter) {
        Predicate<List<String>> matches = matching(filter);
        return new EventLabels<>(List.of(filter), parts -> matches.test(parts) ? CurrencySums.currencyOf(parts) : null);
    }

    public static Predicate<List<String>> matching(EventFilter filter) {
        List<Set<String>> conditions = filter.conditions();
        return parts -> conditions.stream().noneMatch(alternatives -> Collections.disjoint(alternatives, parts));
    }

    /** Finds the indexes of an event's values among some that end with {@code (none)}. An event can give a tag twice. */
    public static Function<List<String>, List<Integer>> grouping(List<Split.Label> values) {
        if (values.isEmpty()) {
            return parts -> List.of();
        }
        Map<String, Integer> indexes = new HashMap<>();
        values.forEach(value -> indexes.put(value.part(), indexes.size()));
        String start = values.get(0).start();
        return parts -> parts.stream().noneMatch(part -> part.startsWith(start))
                ? List.of(values.size() - 1)
                : parts.stream().map(indexes::get).filter(Objects::nonNull).toList();
    }

    /** The meaning of the event that a cursor is at. */
    public T of(KeptCursor event) {
        return meanings.get(event.label());
    }

    Labeller labeller() {
        return labeller;
    }
}
