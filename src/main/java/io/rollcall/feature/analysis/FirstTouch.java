package io.rollcall.feature.analysis;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.query.DayReader;
import io.rollcall.engine.query.JointReader;
import io.rollcall.engine.query.SelectedEvents;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/**
 * Finds the users of each period by the tags of the event that brought them there.
 *
 * @param any the event, whatever those tags; for {@code onlyNew} its days begin with {@link Days#ALL}
 * @param tagged the same event with the tags, in one or more selections whose groups follow one another
 * @param onlyNew whether a user counts only on the day on which they first did the event
 */
public record FirstTouch(
        DayReader dayReader, JointReader joint, DayIndex any, List<SelectedEvents> tagged, boolean onlyNew) {
    /** A segment holds a day's and a period's users for each of so many values; more wait for another reading. */
    public static final int GROUPS_AT_ONCE = 64;
    /** Gives a segment's users in each group, for each of some periods in order, with the period's index. Blocks. */
    public void periods(int segment, List<Days> periods, ObjIntConsumer<List<Bits>> reader) {
        Days days = Days.covering(periods);
        SelectedEvents untagged = SelectedEvents.of(any);
        List<SelectedEvents> read =
                onlyNew && !tagged.contains(untagged) ? ListUtils.union(tagged, List.of(untagged)) : tagged;
        int untaggedAt = read.indexOf(untagged);
        var open = new Object() {
            int period;
            Bits seen = onlyNew ? dayReader.seenBefore(any, segment, days.first()) : Bits.empty();
            List<Union> groups = fresh();

            void closeBefore(LocalDate day) {
                for (; period < periods.size() && periods.get(period).last().isBefore(day); period++) {
                    reader.accept(groups.stream().map(Union::bits).toList(), period);
                    groups = fresh();
                }
            }
        };
        joint.days(read, segment, days, (day, users) -> {
            open.closeBefore(day);
            List<Bits> found = users.stream().flatMap(List::stream).toList();
            for (int group = 0; group < open.groups.size(); group++) {
                open.groups.get(group).add(found.get(group).minus(open.seen));
            }
            if (onlyNew) {
                open.seen = open.seen.or(users.get(untaggedAt).get(0));
            }
        });
        open.closeBefore(LocalDate.MAX);
    }

    public int groups() {
        return tagged.stream().mapToInt(selection -> selection.split().groups()).sum();
    }

    private List<Union> fresh() {
        return Stream.generate(Union::new).limit(groups()).toList();
    }
}
