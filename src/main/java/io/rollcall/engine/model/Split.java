package io.rollcall.engine.model;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The groups into which a count is split: the values of one tag, the event names, or pairs of two such. A pair's number is the
 * first value's index times the number of second values, plus the second's.
 *
 * @param values those of each tag
 * @param untagged whether those who lack a tag are counted too. If not, its {@link #NO_VALUE} is a value like any other
 */
public record Split(List<List<Label>> values, boolean untagged) {
    public static final Split NONE = new Split(List.of());

    /** The group of what has no value. */
    public static final String NO_VALUE = "(none)";

    /** A value of a tag or, with no tag, an event's name. */
    public record Label(@Nullable String tag, String value) {
        /** Its part of a {@link Combination}'s key. */
        public String part() {
            return tag == null ? new EventName(value).part() : new Tag(tag, value).part();
        }

        /** How the parts of all values of its tag begin. */
        public String start() {
            return part().substring(0, part().indexOf('=') + 1);
        }

        public boolean isNone() {
            return value.equals(NO_VALUE);
        }
    }

    public Split(List<List<Label>> values) {
        this(values, true);
    }

    public static List<String> names(List<Label> labels) {
        return labels.stream().map(Label::value).toList();
    }

    public int groups() {
        return values.stream().mapToInt(List::size).reduce(1, Math::multiplyExact);
    }

    /** The tags' names. */
    public Set<String> keys() {
        return values.stream()
                .flatMap(tags -> tags.stream().limit(1))
                .map(Label::tag)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }
}
