package io.rollcall.engine.query;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.rows.RowSelector;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Tally;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.ObjIntConsumer;
import org.apache.commons.collections4.ListUtils;

/** Reads the users who match a question's filter into the service, one segment at a time. Every method blocks. */
@Singleton
public record DayReader(SliceReader slices, Windows windows, RedisBitmaps inRedis) {
    private static final int CHECKED_AT_ONCE = 64;

    /** Gives a segment's users on each of some days, in order. Days with no data may be left out. */
    public void days(DayIndex index, int segment, Days within, BiConsumer<LocalDate, Bits> reader) {
        index.requireKept(within.first());
        read(index, segment, index.daysWithData(segment, within), within.first(), reader);
    }

    /** Gives a segment's users in each of some periods that follow one another, with the period's index. */
    public void periods(DayIndex index, int segment, List<Days> periods, ObjIntConsumer<Bits> reader) {
        var open = new Object() {
            int period;
            Union users = new Union();

            void closeBefore(LocalDate day) {
                for (; period < periods.size() && periods.get(period).last().isBefore(day); period++) {
                    reader.accept(users.bits(), period);
                    users = new Union();
                }
            }
        };
        days(index, segment, Days.covering(periods), (day, bits) -> {
            open.closeBefore(day);
            open.users.add(bits);
        });
        open.closeBefore(LocalDate.MAX);
    }

    /** A segment's users who were active on at least {@code minDays} of some days. */
    public Bits active(DayIndex index, int segment, Days within, int minDays) {
        index.requireKept(within.first());
        if (index.of(segment).within(within).size() < minDays) {
            return Bits.empty();
        }
        if (minDays == 1) {
            return windows.users(index, segment, within).orElseGet(() -> {
                Union union = new Union();
                days(index, segment, within, (day, bits) -> union.add(bits));
                return union.bits();
            });
        }
        Tally tally = new Tally();
        days(index, segment, within, (day, bits) -> tally.add(bits));
        return tally.atLeast(minDays);
    }

    /**
     * A segment's users who were ever active before a day, even on days that have expired. The index must begin with
     * {@link Days#ALL}.
     */
    public Bits seenBefore(DayIndex index, int segment, LocalDate day) {
        index.requireKept(day);
        if (!day.isAfter(Days.ALL.first())) {
            return Bits.empty();
        }
        return windows.seenBefore(index, segment, day).orElseGet(() -> {
            Union seen = new Union();
            List<LocalDate> days = index.daysWithData(segment, new Days(Days.BEFORE_ALL, day.minusDays(1)));
            read(index, segment, Windows.withExpiredLast(index, days), day, (earlier, users) -> seen.add(users));
            return seen.bits();
        });
    }

    /** The days of an index on which one user was active. It fails if one from {@code needed} on has expired. */
    public List<LocalDate> daysOf(DayIndex index, Position user, LocalDate needed) {
        List<LocalDate> days = index.daysWithData(user.segment(), index.days());
        RowSelector selector = new RowSelector(index.filter(), Split.NONE);
        Set<LocalDate> found = new TreeSet<>();
        Map<String, LocalDate> large = new LinkedHashMap<>();
        slices.read(
                index, user.segment(), days, needed, Wanted.of(index.filter()).leavingLarge(), slice -> {
                    slice.keysLeft().forEach(key -> large.put(key, slice.day()));
                    if (selector.users(slice.pieces()).contains(user.offset())) {
                        found.add(slice.day());
                    }
                });
        for (List<String> keys : ListUtils.partition(List.copyOf(large.keySet()), CHECKED_AT_ONCE)) {
            inRedis.holding(keys, user.offset()).forEach(key -> found.add(large.get(key)));
        }
        if (!large.isEmpty() && inRedis.moved(index, user.segment())) {
            found.clear();
            read(index, user.segment(), days, needed, (day, users) -> {
                if (users.contains(user.offset())) {
                    found.add(day);
                }
            });
        }
        return List.copyOf(found);
    }

    private void read(
            DayIndex index, int segment, List<LocalDate> days, LocalDate needed, BiConsumer<LocalDate, Bits> reader) {
        RowSelector selector = new RowSelector(index.filter(), Split.NONE);
        slices.read(
                index,
                segment,
                days,
                needed,
                Wanted.of(index.filter()),
                slice -> reader.accept(slice.day(), selector.users(slice.pieces())));
    }
}
