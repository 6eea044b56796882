package io.rollcall.engine.ingest;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.kept.blocks.LongIntMap;
import io.rollcall.engine.model.EventIds;
import io.rollcall.platform.ids.PackedIds;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Moment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

    /** Changes the list, and returns it. A visitor's events go with those of the user whom a link is about to give them. */
    List<Event> number(List<Event> events, List<IdLink> links) {
        Map<UserId, UserId> users = new HashMap<>();
        links.forEach(link -> users.putIfAbsent(link.from(), link.user()));
        events.replaceAll(event -> event.isKeepable() && event.id() == EventIds.NONE
                ? number(event, users.getOrDefault(event.user(), event.user()))
                : event);
        return events;
    }

    private Event number(Event event, UserId user) {
        long hash = user instanceof UserId.Numeric id ? id.value() : MurmurHash3.hash128x64(PackedIds.pack(user))[0];
        long millis = calendar.instantOf(event.moment()).toEpochMilli();
        hash = LongIntMap.mix(hash) + (event.moment() instanceof Moment.Day ? 2 * millis + 1 : 2 * millis);
        hash = LongIntMap.mix(LongIntMap.mix(hash) + event.amount())
                + event.combination().hash();
        int number = Math.max(seen.get(hash), 0) + 1;
        seen.put(hash, number);
        return event.numbered(number);
    }
}
