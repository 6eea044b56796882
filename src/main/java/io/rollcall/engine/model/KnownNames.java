package io.rollcall.engine.model;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * The names that one instance knows an app to have, and the rule for taking more. Event names are a group, and so are the
 * values of each tag. Every group has the same room, so a tag that runs away with ids fills only its own.
 */
final class KnownNames {
    /** All groups together have this many times the room of one. */
    static final int GROUPS_IN_ALL = 10;

    private static final long MAX_COMBINATION_BYTES = 8 << 20;
    /** A currency's code always has room, since amounts under {@link Vocabulary#OTHER} would be added up. */
    private static final Pattern CURRENCY = Pattern.compile("," + Tag.CURRENCY + "=[A-Z]{3}");

    private final int most;
    private final String revision;
    private final Set<String> names = new HashSet<>();
    private final Map<String, Integer> sizes = new HashMap<>();
    private final Set<Combination> fitting = ConcurrentHashMap.newKeySet();
    private long fittingBytes;

    /** @param revision that of the app, which changes when names are freed */
    KnownNames(int most, String revision) {
        this.most = most;
        this.revision = revision;
    }

    String revision() {
        return revision;
    }

    /** Whether a combination has been found to need no change. It takes no lock. */
    boolean fits(Combination combination) {
        return fitting.contains(combination);
    }

    synchronized void add(String name) {
        if (names.add(name)) {
            sizes.merge(groupOf(name), 1, Integer::sum);
        }
    }

    /** Whether a name is new, and there is room for it as far as this instance knows. */
    synchronized boolean mayTake(String name) {
        Integer size = sizes.get(groupOf(name));
        boolean room =
                (size == null ? sizes.size() <= most : size < most) && names.size() < (long) GROUPS_IN_ALL * most;
        return !names.contains(name) && (room || CURRENCY.matcher(name).matches());
    }

    /** The combination, with {@link Vocabulary#OTHER} for each name that the app lacks. */
    synchronized Combination fit(Combination wanted) {
        if (names.containsAll(wanted.names())) {
            fittingBytes += wanted.bytes();
            if (fittingBytes > MAX_COMBINATION_BYTES) {
                fitting.clear();
                fittingBytes = 0;
            }
            fitting.add(wanted);
            return wanted;
        }
        EventName event = wanted.event();
        return Combination.of(
                        event == null || names.contains(event.part()) ? event : new EventName(Vocabulary.OTHER),
                        wanted.tags().stream().map(this::fit).toList())
                .from(wanted.importId());
    }

    void addWhileRoom(List<String> given) {
        given.stream().filter(this::mayTake).forEach(this::add);
    }

    private Tag fit(Tag tag) {
        if (names.contains(tag.part())) {
            return tag;
        }
        return new Tag(sizes.containsKey(groupOf(tag.part())) ? tag.key() : Vocabulary.OTHER, Vocabulary.OTHER);
    }

    private static String groupOf(String name) {
        return name.substring(0, name.indexOf('='));
    }
}
