package io.rollcall.feature.structures.timelines;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;

/**
 * A stretch of a subject's timeline.
 *
 * @param slots how many slots the stretch touches
 * @param spans the runs of marked slots
 * @param truncated whether there are more spans than are listed; the counts are whole even so
 */
record Reading(long slots, long marked, List<Span> spans, boolean truncated) {
    private static final int MAX_SPANS = 10_000;

    /** From the start of a slot to the end of the same or a later one, in the app's zone. */
    @RegisterForReflection
    record Span(String from, String to) {
        static Span of(ZoneId zone, Instant from, Instant to) {
            DateTimeFormatter format = DateTimeFormatter.ISO_OFFSET_DATE_TIME.withZone(zone);
            return new Span(format.format(from), format.format(to));
        }
    }

    /** Takes an interval's days in order. */
    static final class Builder {
        private final Interval interval;
        private final List<Interval> runs = new ArrayList<>();
        private long slots;
        private long marked;
        private boolean truncated;

        Builder(Interval interval) {
            this.interval = interval;
        }

        void add(DaySlots day, byte[] month) {
            int first = day.slotAt(interval.from());
            int end = day.slotsBefore(interval.to());
            slots += end - first;
            int stored = Math.min(end, month.length * Byte.SIZE - day.firstBit());
            for (int slot = first; slot < stored; slot++) {
                int bit = day.firstBit() + slot;
                if ((month[bit >>> 3] & (0x80 >>> (bit & 7))) != 0) {
                    mark(day, slot);
                }
            }
        }

        Reading build(ZoneId zone) {
            List<Span> spans = runs.stream()
                    .map(run -> Span.of(zone, run.from(), run.to()))
                    .toList();
            return new Reading(slots, marked, spans, truncated);
        }

        private void mark(DaySlots day, int slot) {
            marked++;
            int last = runs.size() - 1;
            if (last >= 0 && runs.get(last).to().equals(day.startOf(slot))) {
                runs.set(last, new Interval(runs.get(last).from(), day.startOf(slot + 1)));
            } else if (runs.size() < MAX_SPANS) {
                runs.add(new Interval(day.startOf(slot), day.startOf(slot + 1)));
            } else {
                truncated = true;
            }
        }
    }
}
