package io.rollcall.engine.version1;

import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.platform.app.App;
import io.rollcall.platform.time.DayNumbers;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What version 1's index says of one partition. An activity is {@code all} or {@code e=NAME}, and then perhaps one
 * tag.
 *
 * @param days for each of some activities, the days on which it has data, counted from {@link Days#BEFORE_ALL}
 */
public record Version1Partition(App app, int number, Map<String, BitSet> days, Optional<LocalDate> lastExpired) {
    static final String ALL = "all";
    static final String UNNAMED = "unnamed";

    /** What stands for only the unnamed events of an activity, if it has no name. */
    static Stream<String> unnamed(String activity) {
        return activity.startsWith(ALL) ? Stream.of(UNNAMED + activity.substring(ALL.length())) : Stream.empty();
    }

    static Bitmap bitmap(String activity, LocalDate day) {
        return new Bitmap(
                day.equals(Days.BEFORE_ALL) ? "seen:" + activity : "day:" + activity + ":" + DayNumbers.of(day));
    }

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
        return new Version1Partition(app, number, Map.of(ALL, days.getOrDefault(ALL, new BitSet())), lastExpired);
    }

    String key(String kind, String activity) {
        return app.prefix(number) + kind + ":" + activity;
    }
}
