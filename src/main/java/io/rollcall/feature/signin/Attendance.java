package io.rollcall.feature.signin;

import io.rollcall.platform.time.Days;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** The days on which one user signed in. Streaks are computed from them, so days may arrive in any order. */
final class Attendance {
    /** {@code YEAR_BYTES} in years.lua: enough for 366 days. */
    static final int YEAR_BYTES = 46;

    static final int PACKED_YEAR_BYTES = Short.BYTES + YEAR_BYTES;

    private final long firstDay;
    /** A bit for each day from the first on, highest bit first, as in Redis. */
    private final long[] words;

    /** An empty calendar with room for some years. */
    Attendance(int firstYear, int lastYear) {
        firstDay = newYear(firstYear);
        // A year is added in whole words, the last of which may spill into one more.
        words = new long[((lastYear - firstYear) * 366 + YEAR_BYTES * Byte.SIZE) / Long.SIZE + 2];
    }

    /**
     * Reads the rest of a buffer: for each year, its number in two bytes and then its Redis bitmap.
     *
     * @param room a day that may then be added
     */
    static Attendance unpack(ByteBuffer packed, LocalDate room) {
        int firstYear = room.getYear();
        int lastYear = firstYear;
        for (int at = packed.position(); at < packed.limit(); at += PACKED_YEAR_BYTES) {
            firstYear = Math.min(firstYear, packed.getShort(at));
            lastYear = Math.max(lastYear, packed.getShort(at));
        }
        Attendance days = new Attendance(firstYear, lastYear);
        for (int at = packed.position(); at < packed.limit(); at += PACKED_YEAR_BYTES) {
            days.addYear(packed.getShort(at), packed, at + Short.BYTES);
        }
        return days;
    }

    /** The Redis bitmap of each year that some days touch. */
    static SortedMap<Integer, byte[]> bitmapsOf(Collection<LocalDate> days) {
        SortedMap<Integer, byte[]> years = new TreeMap<>();
        for (LocalDate day : days) {
            byte[] bitmap = years.computeIfAbsent(day.getYear(), year -> new byte[YEAR_BYTES]);
            int offset = day.getDayOfYear() - 1;
            bitmap[offset / Byte.SIZE] |= (byte) (0x80 >>> (offset % Byte.SIZE));
        }
        return years;
    }

    /** Adds the days of a year's Redis bitmap, which starts at some byte of a buffer. */
    void addYear(int year, ByteBuffer bytes, int start) {
        int offset = (int) (newYear(year) - firstDay);
        for (int done = 0; done < YEAR_BYTES; done += Long.BYTES) {
            // The last word is read so that it ends with the year, and so repeats two bytes.
            int at = Math.min(done, YEAR_BYTES - Long.BYTES);
            addWord(offset + at * Byte.SIZE, bytes.getLong(start + at));
        }
    }

    void add(LocalDate day) {
        addWord((int) (day.toEpochDay() - firstDay), Long.MIN_VALUE);
    }

    boolean has(LocalDate day) {
        return has(day.toEpochDay() - firstDay);
    }

    List<LocalDate> in(Days days) {
        return LongStream.rangeClosed(
                        Math.max(firstDay, days.first().toEpochDay()),
                        Math.min(firstDay + last(), days.last().toEpochDay()))
                .mapToObj(LocalDate::ofEpochDay)
                .filter(this::has)
                .toList();
    }

    /** The latest run of days, unless a whole day has passed since. After a flight west it can end tomorrow. */
    int streak(LocalDate today) {
        int last = last();
        int run = 0;
        if (firstDay + last >= today.toEpochDay() - 1) {
            while (has(last - run)) {
                run++;
            }
        }
        return run;
    }

    int longestStreak() {
        int longest = 0;
        int open = 0;
        for (long word : words) {
            int leading = Long.numberOfLeadingZeros(~word);
            longest = Math.max(longest, Math.max(open + leading, longestWithin(word)));
            open = leading == Long.SIZE ? open + leading : Long.numberOfTrailingZeros(~word);
        }
        return longest;
    }

    int totalDays() {
        int total = 0;
        for (long word : words) {
            total += Long.bitCount(word);
        }
        return total;
    }

    private void addWord(int offset, long days) {
        int shift = offset % Long.SIZE;
        words[offset / Long.SIZE] |= days >>> shift;
        words[offset / Long.SIZE + 1] |= shift == 0 ? 0 : days << (Long.SIZE - shift);
    }

    private boolean has(long offset) {
        return offset >= 0
                && offset / Long.SIZE < words.length
                && words[(int) (offset / Long.SIZE)] << (offset % Long.SIZE) < 0;
    }

    /** The offset of the latest day, or -1. */
    private int last() {
        int word = words.length - 1;
        while (word > 0 && words[word] == 0) {
            word--;
        }
        return (word + 1) * Long.SIZE - 1 - Long.numberOfTrailingZeros(words[word]);
    }

    /** Each step takes one day off every run. */
    private static int longestWithin(long word) {
        int steps = 0;
        for (long runs = word; runs != 0; runs &= runs << 1) {
            steps++;
        }
        return steps;
    }

    private static long newYear(int year) {
        return LocalDate.of(year, 1, 1).toEpochDay();
    }
}
