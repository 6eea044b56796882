package io.rollcall.feature.structures.experiments;

import io.rollcall.engine.kept.KeptCursor;
import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.query.kept.EventLabels;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.time.AppCalendar;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds who of one segment's enrolled users reached the goal at or after their enrolment. */
final class SegmentConversions {
    private final AppCalendar calendar;
    private final EnrolmentTimes times;
    private final Set<ArmTable.Doubt> doubts;
    /** For each user, null if they are not counted. */
    private final ArmTable.@Nullable Cell[] cells;

    private final Union converted = new Union();
    private final Union mayHaveConverted = new Union();

    SegmentConversions(AppCalendar calendar, EnrolmentTimes times, int lastUser, Set<ArmTable.Doubt> doubts) {
        this.calendar = calendar;
        this.times = times;
        this.doubts = doubts;
        cells = new ArmTable.Cell[lastUser + 1];
    }

    /** Counts a user in a cell, unless they were enrolled at some epoch millisecond or later. */
    void admit(int user, ArmTable.Cell cell, long end, boolean endIsPast) {
        long enrolled = times.of(user);
        if (enrolled == EnrolmentTimes.UNKNOWN && endIsPast) {
            doubts.add(ArmTable.Doubt.ENROLMENT);
        }
        if (EnrolmentTimes.earliest(enrolled) < end) {
            cells[user] = cell;
            cell.users++;
        }
    }

    void addKept(KeptCursor event, EventLabels<String> currencies) {
        LocalDate day = LocalDate.MIN;
        for (long first = 0, last = 0; event.next(); ) {
            if (!event.day().equals(day)) {
                day = event.day();
                first = startOf(day);
                last = startOf(day.plusDays(1)) - 1;
            }
            ArmTable.Cell cell = cellOf(event.user());
            boolean timed = event.hasTime();
            if (cell != null
                    && counts(
                            event.user(),
                            timed ? event.millis() : first,
                            timed ? event.millis() : last,
                            event.amount() != Amounts.NONE)) {
                cell.amounts.add(currencies.of(event), event);
            }
        }
    }

    /** Takes the users who reached the goal on a day, in activity that was not kept. */
    void addNotKept(LocalDate day, Bits users) {
        long first = startOf(day);
        long last = startOf(day.plusDays(1)) - 1;
        for (int user : users.toArray()) {
            if (cellOf(user) != null && counts(user, first, last, false)) {
                doubts.add(ArmTable.Doubt.AMOUNT);
            }
        }
    }

    void finish() {
        Bits surely = converted.bits();
        Bits perhaps = mayHaveConverted.bits().minus(surely);
        perhaps.stream().mapToObj(this::doubtAbout).forEach(doubts::add);
        surely.or(perhaps).stream().forEach(user -> Objects.requireNonNull(cells[user]).converted++);
    }

    /** Notes a goal that lies between two epoch milliseconds, and says whether it counts. */
    private boolean counts(int user, long first, long last, boolean hasAmount) {
        long enrolled = times.of(user);
        long earliest = EnrolmentTimes.earliest(enrolled);
        if (last < earliest) {
            return false;
        }
        boolean sure = EnrolmentTimes.isExact(enrolled)
                ? first >= earliest
                : enrolled != EnrolmentTimes.UNKNOWN
                        && first
                                >= startOf(calendar.dayOf(Instant.ofEpochMilli(earliest))
                                                .plusDays(1))
                                        - 1;
        (sure ? converted : mayHaveConverted).add(user);
        if (!sure && hasAmount) {
            doubts.add(doubtAbout(user));
        }
        return true;
    }

    private ArmTable.Doubt doubtAbout(int user) {
        return times.of(user) == EnrolmentTimes.UNKNOWN ? ArmTable.Doubt.ENROLMENT : ArmTable.Doubt.ORDER;
    }

    private ArmTable.@Nullable Cell cellOf(int user) {
        return user < cells.length ? cells[user] : null;
    }

    private long startOf(LocalDate day) {
        return calendar.startOf(day).toEpochMilli();
    }
}
