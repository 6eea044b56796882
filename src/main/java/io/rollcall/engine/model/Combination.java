package io.rollcall.engine.model;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rollcall.platform.app.App;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/**
 * An event's name with its whole set of tags. A day stores each user once for each combination that they had, so any
 * filter or split is a union over combinations.
 *
 * <p>The rows of an import also carry its id. That keeps them apart from the same events of any other origin, so that
 * undoing the import leaves those. And the rows of kept events are marked, so that any other row shows activity whose
 * times and amounts are unknown.
 */
public final class Combination implements Comparable<Combination> {
    private static final Comparator<Tag> TAG_ORDER =
            Comparator.comparing(Tag::key).thenComparing(Tag::value);
    private static final String NAMED = "e=";
    private static final String UNNAMED = "unnamed";
    private static final String KEPT = "@!";

    /** A live event with no name and no tag. */
    public static final Combination PLAIN = of(null, List.of());

    private final @Nullable EventName event;
    private final List<Tag> tags;
    private final @Nullable String importId;
    private final boolean kept;
    private final List<String> parts;
    private final List<String> ownParts;
    private final String key;

    // Worked out when first needed. A race only repeats the work.
    private @Nullable Combination asKept;
    private volatile long hash;

    private Combination(@Nullable EventName event, List<Tag> tags, @Nullable String importId, boolean kept) {
        this(event, tags, partsOf(event, tags), importId, kept);
    }

    private Combination(
            @Nullable EventName event, List<Tag> tags, List<String> ownParts, @Nullable String importId, boolean kept) {
        this.event = event;
        this.tags = tags;
        this.importId = importId;
        this.kept = kept;
        List<String> all = new ArrayList<>(ownParts);
        if (kept || importId != null) {
            all.add((kept ? KEPT : "@") + (importId == null ? "" : App.escape(importId)));
        }
        this.ownParts = List.copyOf(ownParts);
        parts = List.copyOf(all);
        key = String.join("", parts);
    }

    private static List<String> partsOf(@Nullable EventName event, List<Tag> tags) {
        List<String> parts = new ArrayList<>(List.of(event == null ? UNNAMED : event.part()));
        tags.forEach(tag -> parts.add(tag.part()));
        return parts;
    }

    /** The tags may come in any order. */
    public static Combination of(@Nullable EventName event, List<Tag> tags) {
        return new Combination(event, sorted(tags), null, false);
    }

    private static List<Tag> sorted(List<Tag> tags) {
        return tags.stream().distinct().sorted(TAG_ORDER).toList();
    }

    /** Reads a {@link #key}. Anything else before the first comma, such as {@code all}, stands for no name. */
    public static Combination parse(String key) {
        int at = key.indexOf('@');
        String[] parts = (at < 0 ? key : key.substring(0, at)).split(",", -1);
        List<Tag> tags = new ArrayList<>();
        for (int i = 1; i < parts.length; i++) {
            tags.add(Tag.ofPart("," + parts[i]));
        }
        EventName event =
                parts[0].startsWith(NAMED) ? new EventName(App.unescape(parts[0].substring(NAMED.length()))) : null;
        if (tags.size() > Tag.MAX_PER_EVENT) {
            throw new IllegalArgumentException("an event with too many tags");
        }
        boolean kept = key.startsWith(KEPT, at);
        String origin = at < 0 ? "" : App.unescape(key.substring(at + (kept ? KEPT.length() : 1)));
        String importId = origin.isEmpty() ? null : origin;
        List<String> stored = new ArrayList<>(List.of(event == null ? UNNAMED : parts[0]));
        Stream.of(parts).skip(1).forEach(part -> stored.add("," + part));
        // A key keeps a spelling that is not composed, since a crowd is stored under it.
        return stored.stream().allMatch(part -> part.equals(Names.composedPart(part)))
                ? new Combination(event, sorted(tags), importId, kept)
                : new Combination(event, tags.stream().sorted(TAG_ORDER).toList(), stored, importId, kept);
    }

    /** The same name and tags in the rows of an import or, with null, in no import. */
    public Combination from(@Nullable String otherImport) {
        return otherImport == null && importId == null
                ? this
                : new Combination(event, tags, ownParts(), otherImport, kept);
    }

    /** The same in the rows of events that are kept, or of those that are not. */
    public Combination kept(boolean marked) {
        if (marked == kept) {
            return this;
        }
        if (!marked) {
            return new Combination(event, tags, ownParts(), importId, false);
        }
        if (asKept == null) {
            asKept = new Combination(event, tags, ownParts(), importId, true);
        }
        return asKept;
    }

    public boolean isKept() {
        return kept;
    }

    /** Whether one of a row's parts is the mark of kept events. */
    public static boolean marksKept(String part) {
        return part.startsWith(KEPT);
    }

    public Combination withoutTag(String tagKey) {
        List<Tag> left = tags.stream().filter(tag -> !tag.key().equals(tagKey)).toList();
        return left.size() == tags.size() ? this : new Combination(event, left, importId, kept);
    }

    /** The event once for each of its tags. */
    public List<Combination> singleTags() {
        return tags.stream()
                .map(tag -> new Combination(event, List.of(tag), importId, kept))
                .toList();
    }

    /** What its key is made of: the event's name or {@code unnamed}, each tag after a comma, and after an @ the mark and the import. */
    public List<String> parts() {
        return parts;
    }

    /** Its parts without the mark and the import: what the event itself had. */
    public List<String> ownParts() {
        return ownParts;
    }

    /** The sum of {@link #hashOf} its {@link #ownParts}. Kept events are sorted by it, so it must never change. */
    public long hash() {
        if (hash == 0) {
            hash = ownParts().stream().mapToLong(Combination::hashOf).sum();
        }
        return hash;
    }

    public static long hashOf(String part) {
        return MurmurHash3.hash128x64(part.getBytes(US_ASCII))[0];
    }

    /** Those of its parts that are an event's name or a tag's value. */
    public List<String> names() {
        return parts.subList(event == null ? 1 : 0, 1 + tags.size());
    }

    public static boolean isName(String part) {
        return part.indexOf('=') >= 0;
    }

    /** About the heap that it takes, with its place in a map. */
    public int bytes() {
        return 200 * parts.size() + 4 * key.length();
    }

    public @Nullable EventName event() {
        return event;
    }

    /** By name, and then by value. */
    public List<Tag> tags() {
        return tags;
    }

    /** Its tags as an answer gives them. Several values of one are joined with commas. */
    public Map<String, String> tagsByName() {
        return tags.stream().collect(Collectors.toMap(Tag::key, Tag::value, (a, b) -> a + ", " + b));
    }

    public @Nullable String importId() {
        return importId;
    }

    /** Its one spelling, in ASCII with no blank or colon: {@code e=buy,country=DE,os=ios@IMPORT} or {@code unnamed}. */
    public String key() {
        return key;
    }

    @Override
    public int compareTo(Combination other) {
        return key.compareTo(other.key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Combination combination && key.equals(combination.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    @Override
    public String toString() {
        return key;
    }
}
