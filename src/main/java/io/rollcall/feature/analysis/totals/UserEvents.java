package io.rollcall.feature.analysis.totals;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.kept.KeptCursor;
import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.EventName;
import io.rollcall.engine.model.Tag;
import io.rollcall.engine.people.Person;
import io.rollcall.engine.people.Persons;
import io.rollcall.engine.query.DayReader;
import io.rollcall.engine.query.kept.EventLabels;
import io.rollcall.engine.query.kept.KeptRange;
import io.rollcall.engine.query.kept.KeptRanges;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Lists one user's kept events. */
@Singleton
public record UserEvents(DayIndexes indexes, DayReader days, KeptRanges ranges, Persons persons, Exactness exactness) {
    /**
     * One event.
     *
     * @param time a date for an event that had no more
     * @param tags a tag that the event gave twice has a list of values
     */
    @Schema(name = "KeptEvent")
    public record Entry(
            String time,
            @Nullable String event,
            Map<String, Object> tags,
            @Nullable BigDecimal amount) {}

    /**
     * Some events, newest first.
     *
     * @param user null for a visitor who is not linked
     * @param next null on the last page
     */
    public record EventPage(
            @Nullable String user,
            List<String> anonymousIds,
            List<Entry> events,
            @Nullable String next,
            boolean exact,
            List<String> warnings) {}

    /** The last of a day's events that were asked for, and how many came before them. */
    private record Tail(Deque<Entry> events, long before) {}

    /** Blocks. */
    EventPage page(App app, UserId user, EventFilter filter, Days range, EventCursor start, int limit) {
        Exactness.Watch watch = exactness.watch(app);
        DayIndex index = indexes.asked(app, filter, range);
        KeptRange kept = ranges.of(app, range);
        Person person = persons.of(app, user);
        Position position = persons.find(app, List.of(person.user())).get(person.user());
        List<Entry> page = new ArrayList<>();
        Set<String> warnings = new HashSet<>();
        EventCursor next = null;
        List<LocalDate> active = position == null ? List.of() : days.daysOf(index, position, index.firstKept());
        for (int n = active.size() - 1; n >= 0 && next == null && position != null; n--) {
            LocalDate day = active.get(n);
            if (day.isAfter(start.day()) || day.isBefore(index.firstKept()) || !range.contains(day)) {
                continue;
            }
            if (warnings.isEmpty()
                    && kept.notKept(index, position.segment(), Days.of(day)).contains(position.offset())) {
                warnings.add(kept.lacking());
            }
            Tail tail = tail(
                    kept,
                    position,
                    filter,
                    day,
                    day.equals(start.day()) ? start.left() : Long.MAX_VALUE,
                    limit - page.size());
            tail.events().descendingIterator().forEachRemaining(page::add);
            next = tail.before() > 0 ? new EventCursor(day, tail.before()) : null;
        }
        return new EventPage(
                person.userId(),
                person.anonymousIds(),
                page,
                next == null ? null : next.text(),
                warnings.isEmpty() && watch.exact(),
                List.copyOf(warnings));
    }

    /** The last {@code room} of a day's first {@code wanted} events. */
    private static Tail tail(KeptRange kept, Position user, EventFilter filter, LocalDate day, long wanted, int room) {
        Predicate<List<String>> matches = EventLabels.matching(filter);
        var labels = new EventLabels<List<String>>(List.of(filter), parts -> matches.test(parts) ? parts : null);
        ZoneId zone = kept.index().app().calendar().zone();
        Deque<Entry> last = new ArrayDeque<>();
        long read = 0;
        for (KeptCursor event = kept.near(user, day, labels); read < wanted && event.next(); ) {
            for (int copy = 0; event.user() == user.offset() && copy < event.count() && read < wanted; copy++, read++) {
                last.addLast(entry(event, Combination.parse(String.join("", labels.of(event))), zone));
                if (last.size() > room) {
                    last.removeFirst();
                }
            }
        }
        return new Tail(last, read - last.size());
    }

    private static Entry entry(KeptCursor event, Combination combination, ZoneId zone) {
        Map<String, Object> tags = new TreeMap<>();
        combination.tags().stream()
                .collect(Collectors.groupingBy(Tag::key, Collectors.mapping(Tag::value, Collectors.toList())))
                .forEach((key, values) -> tags.put(key, values.size() == 1 ? values.get(0) : values));
        EventName name = combination.event();
        return new Entry(
                event.hasTime()
                        ? DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                                Instant.ofEpochMilli(event.millis()).atZone(zone))
                        : event.day().toString(),
                name == null ? null : name.text(),
                tags,
                event.amount() == Amounts.NONE ? null : Amounts.decimal(event.amount()));
    }
}
