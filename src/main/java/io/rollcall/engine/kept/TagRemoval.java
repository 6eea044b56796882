package io.rollcall.engine.kept;

import io.rollcall.engine.kept.blocks.Copy;
import io.rollcall.engine.kept.blocks.Group;
import io.rollcall.engine.kept.blocks.Origins;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventIds;
import io.rollcall.platform.app.App;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a tag out of groups that come in their order. Events that differed only by it become equal, and all still count. */
final class TagRemoval {
    private final String prefix;

    /** By their new hash, the groups that have the user, time and amount of the last one. */
    private final SortedMap<Long, List<Group>> ties = new TreeMap<>();

    private @Nullable Group last;

    TagRemoval(String tag) {
        prefix = "," + App.escape(tag) + "=";
    }

    boolean changes(Group group) {
        return group.parts().stream().anyMatch(part -> part.startsWith(prefix));
    }

    void add(Group group, Consumer<Group> taker) {
        if (last != null
                && (last.user() != group.user() || last.time() != group.time() || last.amount() != group.amount())) {
            finish(taker);
        }
        last = group;
        List<String> parts =
                group.parts().stream().filter(part -> !part.startsWith(prefix)).toList();
        long hash = parts.stream().mapToLong(Combination::hashOf).sum();
        ties.computeIfAbsent(hash, key -> new ArrayList<>())
                .add(new Group(group.user(), group.time(), group.amount(), hash, parts, group.copies()));
    }

    void finish(Consumer<Group> taker) {
        ties.values().forEach(equal -> taker.accept(equal.size() == 1 ? equal.get(0) : united(equal)));
        ties.clear();
    }

    /** One more copy makes up for those that now look like repeats. It goes with their import, if they have just one. */
    private static Group united(List<Group> equal) {
        int events =
                equal.stream().mapToInt(group -> Group.count(group.copies())).sum();
        List<Copy> copies = new ArrayList<>(Group.distinct(
                equal.stream().flatMap(group -> group.copies().stream()).toList()));
        int missing = events - Group.count(copies);
        String origin = copies.get(0).origin();
        if (missing > 0) {
            copies.add(
                    copies.stream().allMatch(copy -> copy.origin().equals(origin))
                            ? new Copy(origin, EventIds.serial() << Integer.SIZE, missing, false)
                            : new Copy(Origins.SETTLED, EventIds.NONE, events, false));
        }
        return equal.get(0).with(copies);
    }
}
