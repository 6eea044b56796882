package io.rollcall.platform.time;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Limits;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/** The days from {@code first} to {@code last}, both included. */
public record Days(LocalDate first, LocalDate last) {
    /** Every day on which an event can lie. */
    public static final Days ALL = new Days(LocalDate.of(1900, 1, 1), LocalDate.of(9998, 12, 31));

    /** Stands for all the days that {@code keepDays} has deleted, whose users still count as seen before. */
    public static final LocalDate BEFORE_ALL = ALL.first.minusDays(1);

    public Days {
        if (last.isBefore(first)) {
            throw new BadInput("from (%s) is after to (%s); swap them".formatted(first, last));
        }
    }

    public static Days of(LocalDate day) {
        return new Days(day, day);
    }

    public static Days endingOn(LocalDate last, int length) {
        return new Days(last.minusDays(length - 1L), last);
    }

    /** From the first day of some periods that are in order to the last day of them. */
    public static Days covering(List<Days> periods) {
        return new Days(periods.get(0).first, periods.get(periods.size() - 1).last);
    }

    /** The shortest range that holds these days and the others. */
    public Days span(Days other) {
        return new Days(
                first.isBefore(other.first) ? first : other.first, last.isAfter(other.last) ? last : other.last);
    }

    /** The days that it shares with a range that it touches. */
    public Days overlap(Days other) {
        return new Days(
                first.isAfter(other.first) ? first : other.first, last.isBefore(other.last) ? last : other.last);
    }

    public int length() {
        return (int) (last.toEpochDay() - first.toEpochDay() + 1);
    }

    public boolean contains(LocalDate day) {
        return !day.isBefore(first) && !day.isAfter(last);
    }

    public Stream<LocalDate> stream() {
        return first.datesUntil(last.plusDays(1));
    }

    /** These days, if a request may ask about so many. */
    public Days within(Limits limits) {
        if (length() > limits.rangeDays()) {
            throw new BadInput("the range from %s to %s has %d days; ask for at most %d"
                    .formatted(first, last, length(), limits.rangeDays()));
        }
        return this;
    }
}
