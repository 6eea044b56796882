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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the groups that one tag of a request's {@code by} stands for. */
@Singleton
public final class TagValues {
    /** An app's own tag of this name comes first. */
    private static final String EVENT = "event";

    private final Vocabulary vocabulary;

    TagValues(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
    }

    /** The groups of one tag, or of two with a comma between them. Pairs have groups for a missing value. Blocks. */
    Split split(App app, EventFilter filter, String by) {
        List<String> keys = keys(app, by);
        if (keys.size() == 1) {
            return new Split(List.of(of(app, filter, by)));
        }
        if (keys.size() > 2 || keys.get(0).equals(keys.get(1))) {
            throw new BadInput(
                    "by is %s; name one tag, or two different ones like platform,country".formatted(quote(by)));
        }
        return new Split(keys.stream().map(key -> withNone(app, filter, key)).toList());
    }

    /** Leaves out the groups of those who lack a tag. A tag may have {@code (none)} as a value of its own. Blocks. */
    public Breakdown withoutUntagged(App app, String by, Breakdown users) {
        // No tag's name has a colon, so that is a trait.
        List<String> keys = by.contains(":") ? List.of() : keys(app, by);
        Map<List<String>, long[]> groups = new LinkedHashMap<>(users.groups());
        for (int i = 0; i < keys.size(); i++) {
            int place = i;
            Predicate<List<String>> untagged = names -> names.get(place).equals(Split.NO_VALUE);
            if (groups.keySet().stream().anyMatch(untagged)) {
                List<Tag> values = vocabulary.values(app, keys.get(i));
                if (!values.isEmpty() && values.stream().map(Tag::value).noneMatch(Split.NO_VALUE::equals)) {
                    groups.keySet().removeIf(untagged);
                }
            }
        }
        return new Breakdown(users.all(), groups);
    }

    /** A tag's own name may hold a comma. */
    private List<String> keys(App app, String by) {
        return !by.contains(",") || !vocabulary.values(app, by).isEmpty()
                ? List.of(by)
                : Arrays.stream(by.split(",", -1)).map(String::strip).toList();
    }

    /** All of a tag's values, or those that the filter chooses. {@code event} gives the event names. Blocks. */
    public List<Split.Label> of(App app, EventFilter filter, String key) {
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

    /** The same, and last the group of the events that have no value. */
    public List<Split.Label> withNone(App app, EventFilter filter, String key) {
        List<Split.Label> values = of(app, filter, key);
        String tag = values.isEmpty()
                ? (key.equals(EVENT) ? null : key)
                : values.get(0).tag();
        return Stream.concat(
                        values.stream().filter(value -> !value.isNone()),
                        Stream.of(new Split.Label(tag, Split.NO_VALUE)))
                .toList();
    }
}
