package io.rollcall.engine.ingest;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.kept.blocks.LongIntMap;
import io.rollcall.engine.model.EventIds;
import io.rollcall.platform.ids.PackedIds;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Moment;
import java.util.List;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * Numbers the equal events of one request: the first, the second. Stored events with equal numbers are one, so they all
 * count, and the request sent again adds nothing. It holds a hash of each, and not the event.
 */
final class EqualEvents {
    private final AppCalendar calendar;
    private final LongIntMap seen = new LongIntMap();

    EqualEvents(AppCalendar calendar) {
        this.calendar = calendar;
    }

    /** Changes the list, and returns it. */
    List<Event> number(List<Event> events) {
        events.replaceAll(event -> event.isKeepable() && event.id() == EventIds.NONE ? number(event) : event);
        return events;
    }

    private Event number(Event event) {
        long hash = event.user() instanceof UserId.Numeric id
                ? id.value()
                : MurmurHash3.hash128x64(PackedIds.pack(event.user()))[0];
        long millis = calendar.instantOf(event.moment()).toEpochMilli();
        hash = LongIntMap.mix(hash) + (event.moment() instanceof Moment.Day ? 2 * millis + 1 : 2 * millis);
        hash = LongIntMap.mix(LongIntMap.mix(hash) + event.amount())
                + event.combination().hash();
        int number = Math.max(seen.get(hash), 0) + 1;
        seen.put(hash, number);
        return event.numbered(number);
    }
}
