package io.rollcall.engine.query;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.model.Tag;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.NotFound;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.collections4.ListUtils;

/** Finds the groups that one tag of a request's {@code by} stands for. */
@Singleton
public record TagValues(Vocabulary vocabulary) {
    /** An app's own tag of this name comes first. */
    private static final String EVENT = "event";

    /** The groups of one tag, or of two with a comma between them. Events with no name always have one. Blocks. */
    Split split(App app, EventFilter filter, String by, boolean untagged) {
        List<String> keys = keys(app, by);
        if (keys.size() == 1) {
            boolean rest = untagged || isEventName(app, by);
            return new Split(List.of(rest ? withoutNone(app, filter, by) : of(app, filter, by)), rest);
        }
        if (keys.size() > 2 || keys.get(0).equals(keys.get(1))) {
            throw new BadInput(
                    "by is %s; name one tag, or two different ones like platform,country".formatted(quote(by)));
        }
        return new Split(
                keys.stream()
                        .map(key ->
                                untagged || isEventName(app, key) ? withNone(app, filter, key) : of(app, filter, key))
                        .toList(),
                untagged);
    }

    private boolean isEventName(App app, String key) {
        return key.equals(EVENT) && vocabulary.values(app, key).isEmpty();
    }

    /** A tag's own name may hold a comma. */
    private List<String> keys(App app, String by) {
        return !by.contains(",") || !vocabulary.values(app, by).isEmpty()
                ? List.of(by)
                : Arrays.stream(by.split(",", -1)).map(String::strip).toList();
    }

    /** All of a tag's values, or those that the filter chooses. {@code event} gives the event names. */
    private List<Split.Label> of(App app, EventFilter filter, String key) {
        List<Tag> values = vocabulary.values(app, key);
        if (values.isEmpty() && key.equals(EVENT)) {
            return vocabulary.names(app).stream()
                    .map(name -> Combination.parse(name).event())
                    .filter(event -> event != null
                            && (filter.events().isEmpty() || filter.events().contains(event)))
                    .map(event -> new Split.Label(null, event.text()))
                    .sorted(Comparator.comparing(Split.Label::value))
                    .toList();
        } else if (values.isEmpty()) {
            throw new NotFound("app %s has no tag named %s; GET /v1/apps/%s lists its tags"
                    .formatted(quote(app.name()), quote(key), app.name()));
        }
        return values.stream()
                .filter(tag ->
                        !filter.tagKeys().contains(tag.key()) || filter.tags().contains(tag))
                .map(tag -> new Split.Label(tag.key(), tag.value()))
                .toList();
    }

    /** The values of a split that has a group for no value, in which the value {@code (none)} falls too. Blocks. */
    public List<Split.Label> withoutNone(App app, EventFilter filter, String key) {
        return of(app, filter, key).stream().filter(value -> !value.isNone()).toList();
    }

    /** The same, and last that group. */
    public List<Split.Label> withNone(App app, EventFilter filter, String key) {
        List<Split.Label> values = withoutNone(app, filter, key);
        String tag = values.isEmpty()
                ? (isEventName(app, key) ? null : key)
                : values.get(0).tag();
        return ListUtils.union(values, List.of(new Split.Label(tag, Split.NO_VALUE)));
    }
}
