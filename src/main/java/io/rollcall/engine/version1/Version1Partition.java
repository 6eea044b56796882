package io.rollcall.engine.version1;

import io.rollcall.platform.app.App;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the first release's index says of one partition. An activity is {@code all} or {@code e=NAME}, and then perhaps one
 * tag.
 *
 * @param days for each of some activities, the days on which it has data, counted from {@link Days#BEFORE_ALL}
 */
public record Version1Partition(App app, int number, Map<String, BitSet> days, Optional<LocalDate> lastExpired) {
    static int indexOf(LocalDate day) {
        return (int) (day.toEpochDay() - Days.BEFORE_ALL.toEpochDay());
    }

    /** The days of any activity, in order. */
    public List<LocalDate> allDays() {
        BitSet all = new BitSet();
        days.values().forEach(all::or);
        return all.stream().mapToObj(Days.BEFORE_ALL::plusDays).toList();
    }

    public List<String> activitiesOn(LocalDate day) {
        return days.entrySet().stream()
                .filter(activity -> activity.getValue().get(indexOf(day)))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The same with no activity but {@code all}. */
    public Version1Partition everyoneAlone() {
        return new Version1Partition(app, number, Map.of("all", days.getOrDefault("all", new BitSet())), lastExpired);
    }
}
