package io.rollcall.engine.days;

import io.rollcall.platform.time.DayNumbers;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The days on which one segment has data, each with its flags and a random stamp that is new with every change. They stay
 * the text that Redis gave, since a question holds one of these for every segment.
 *
 * @param entries for each day, in order: {@code 20261225}, a letter of flags, and the stamp
 * @param removalStamp the field {@code edition}, which changes when users are removed; all other changes only add some
 * @param layoutStamp the field {@code moves}, which changes when a key stops holding what it held
 */
public record SegmentDays(String entries, String removalStamp, String layoutStamp) {
    public static final int IN_REDIS = 1;

    /** Redis holds some event with a name or a tag, or of an import. */
    public static final int LABELLED = 2;

    public static final int ARCHIVED = 4;

    /** Some events were stored a tag at a time, so a question about two tags has no answer. */
    public static final int SINGLE_TAGS = 8;

    /** Every row with an event's name has the mark of kept events. Without this flag, only the rows can tell. */
    public static final int NAMED_KEPT = 16;

    /** The same for the rows with no name. */
    public static final int UNNAMED_KEPT = 32;

    public static final SegmentDays NONE = new SegmentDays("", "", "");

    private static final int DAY_LENGTH = 8;
    private static final int ENTRY_LENGTH = 18;

    /** As {@code engine/days/slices.lua} stores it. */
    private static final int STORED_LENGTH = 13;

    /** Adds those of a stored month's entries that lie between two day numbers. */
    static void append(StringBuilder entries, String month, String stored, int from, int to) {
        for (int at = 0; at < stored.length(); at += STORED_LENGTH) {
            int day = Integer.parseInt(month) * 100 + Integer.parseInt(stored, at + 1, at + 3, 10);
            if (day >= from && day <= to) {
                entries.append(month).append(stored, at + 1, at + STORED_LENGTH);
            }
        }
    }

    public int size() {
        return entries.length() / ENTRY_LENGTH;
    }

    public LocalDate day(int n) {
        return DayNumbers.day(number(n));
    }

    public boolean has(int n, int flag) {
        return (flags(n) & flag) != 0;
    }

    public List<LocalDate> days() {
        return IntStream.range(0, size()).mapToObj(this::day).toList();
    }

    /** The days that have one of some flags. */
    public List<LocalDate> daysWith(int flags) {
        return IntStream.range(0, size())
                .filter(n -> has(n, flags))
                .mapToObj(this::day)
                .toList();
    }

    public SegmentDays within(Days range) {
        return run(firstFrom(DayNumbers.of(range.first())), firstFrom(DayNumbers.of(range.last()) + 1));
    }

    public SegmentDays run(int from, int to) {
        return new SegmentDays(entries.substring(from * ENTRY_LENGTH, to * ENTRY_LENGTH), removalStamp, layoutStamp);
    }

    /** Those of the days that some earlier entries lack, or have with another stamp. */
    public SegmentDays changedSince(String earlier) {
        SegmentDays before = new SegmentDays(earlier, removalStamp, layoutStamp);
        StringBuilder changed = new StringBuilder();
        for (int n = 0; n < size(); n++) {
            int at = n * ENTRY_LENGTH;
            int other = before.firstFrom(number(n)) * ENTRY_LENGTH;
            int stamp = DAY_LENGTH + 1;
            if (!entries.regionMatches(at, earlier, other, DAY_LENGTH)
                    || !entries.regionMatches(at + stamp, earlier, other + stamp, ENTRY_LENGTH - stamp)) {
                changed.append(entries, at, at + ENTRY_LENGTH);
            }
        }
        return new SegmentDays(changed.toString(), removalStamp, layoutStamp);
    }

    /** Differs whenever the users of these days do. */
    public String version() {
        return DigestUtils.md5Hex(removalStamp + entries);
    }

    private int flags(int n) {
        return entries.charAt(n * ENTRY_LENGTH + DAY_LENGTH) - '0';
    }

    private int number(int n) {
        return Integer.parseInt(entries, n * ENTRY_LENGTH, n * ENTRY_LENGTH + DAY_LENGTH, 10);
    }

    private int firstFrom(int dayNumber) {
        int low = 0;
        for (int high = size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (number(middle) < dayNumber) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
