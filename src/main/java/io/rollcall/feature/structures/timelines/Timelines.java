package io.rollcall.feature.structures.timelines;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.feature.structures.Definition;
import io.rollcall.feature.structures.Definitions;
import io.rollcall.feature.structures.Kind;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Defined;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Moment;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** An app's timelines. A subject is spelled like a user, and may be one. Methods that return no {@link Uni} block. */
@Singleton
record Timelines(Definitions definitions, RedisCalls calls, Clock clock, Limits limits) implements Erasable {
    private static final Kind<Slotting> KIND = new Kind<>("timeline", Slotting.class);
    private static final Script MARK = Script.irreplaceable("feature/structures/timelines/mark.lua");
    private static final Script CLEAR = Script.irreplaceable("feature/structures/timelines/clear.lua");
    private static final int DAYS_AT_ONCE = 366;

    record Timeline(String name, int slotMinutes) {
        static Timeline of(Definition<Slotting> timeline) {
            return new Timeline(timeline.name(), timeline.spec().slotMinutes());
        }
    }

    /** The slot that was marked, and whether it was not before. */
    record Mark(String from, String to, boolean changed) {}

    Defined<Timeline> define(String app, String name, Slotting wanted) {
        return definitions
                .define(app, KIND, name, before -> {
                    Slotting slotting = before.orElse(wanted);
                    if (!slotting.equals(wanted)) {
                        throw new Conflict(
                                "timeline %s has slotMinutes %d, which cannot change; delete it first, or use another name"
                                        .formatted(quote(name), slotting.slotMinutes()));
                    }
                    return slotting;
                })
                .map(Timeline::of);
    }

    List<Timeline> list(String app) {
        return definitions.all(app, KIND).stream().map(Timeline::of).toList();
    }

    Uni<Timeline> describe(String app, String name) {
        return definitions.find(app, KIND, name).map(Timeline::of);
    }

    void delete(String app, String name) {
        definitions.delete(app, KIND, name);
    }

    Uni<Mark> mark(String app, String name, UserId subject, @Nullable Moment moment) {
        return definitions.find(app, KIND, name).chain(timeline -> {
            AppCalendar calendar = timeline.app().calendar();
            Instant now = clock.instant();
            Instant time = moment == null ? now : calendar.instantOf(calendar.plausible(moment, now));
            DaySlots day = DaySlots.holding(calendar, timeline.spec(), time);
            int slot = day.slotAt(time);
            Reading.Span span = Reading.Span.of(calendar.zone(), day.startOf(slot), day.startOf(slot + 1));
            return calls.durably(timeline.call(MARK, partition(subject))
                            .arg(key(timeline, subject))
                            .arg(spelling(day.month()))
                            .arg(day.firstBit() + slot))
                    .map(reply -> new Mark(
                            span.from(), span.to(), timeline.checked(reply).toBoolean()));
        });
    }

    Reading read(String app, String name, UserId subject, @Nullable Moment from, @Nullable Moment to) {
        return read(definitions.get(app, KIND, name), subject, from, to);
    }

    private Reading read(Definition<Slotting> timeline, UserId subject, @Nullable Moment from, @Nullable Moment to) {
        AppCalendar calendar = timeline.app().calendar();
        Interval interval = Interval.of(
                calendar, from, to == null ? new Moment.Day(timeline.app().today(clock)) : to);
        DaySlots first = DaySlots.holding(calendar, timeline.spec(), interval.from());
        DaySlots last =
                DaySlots.holding(calendar, timeline.spec(), interval.to().minusSeconds(1));
        int length = new Days(first.day(), last.day()).within(limits).length();
        List<DaySlots> days =
                Stream.iterate(first, day -> day.next(calendar)).limit(length).toList();
        Reading.Builder reading = new Reading.Builder(interval);
        ListUtils.partition(days, DAYS_AT_ONCE).forEach(some -> read(key(timeline, subject), some, reading));
        return reading.build(calendar.zone());
    }

    void clear(String app, String name, UserId subject) {
        calls.awaitDurably(clearing(definitions.get(app, KIND, name), subject));
    }

    @Override
    public boolean goesByText() {
        return true;
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        Map<String, List<Reading.Span>> marked = new TreeMap<>();
        for (Definition<Slotting> timeline : definitions.all(app, KIND)) {
            calls.await(Call.of(Command.SMEMBERS, key(timeline, user))).stream()
                    .map(month -> YearMonth.of(month.toInteger() / 100, month.toInteger() % 100))
                    .sorted()
                    .map(month ->
                            read(timeline, user, new Moment.Day(month.atDay(1)), new Moment.Day(month.atEndOfMonth())))
                    .forEach(month -> marked.computeIfAbsent(timeline.name(), name -> new ArrayList<>())
                            .addAll(month.spans()));
        }
        return Map.of("timelines", marked);
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        calls.awaitAll(definitions.all(app, KIND).stream()
                .map(timeline -> clearing(timeline, user).bulk())
                .toList());
        calls.awaitReplica(partition(user));
    }

    private void read(String subjectKey, List<DaySlots> days, Reading.Builder reading) {
        List<YearMonth> months = days.stream().map(DaySlots::month).distinct().toList();
        List<byte[]> stored = calls
                .awaitAll(months.stream()
                        .map(month -> Call.of(Command.GET, subjectKey + ":" + spelling(month)))
                        .toList())
                .stream()
                .map(reply -> reply == null ? new byte[0] : reply.toBytes())
                .toList();
        days.forEach(day -> reading.add(day, stored.get(months.indexOf(day.month()))));
    }

    private static Call clearing(Definition<Slotting> timeline, UserId subject) {
        return CLEAR.on(partition(subject)).arg(key(timeline, subject));
    }

    private static String key(Definition<Slotting> timeline, UserId subject) {
        return timeline.key(partition(subject), subject.text());
    }

    private static int partition(UserId subject) {
        return App.partitionOf(subject.text());
    }

    /** 202612: as a number, so that Redis keeps a subject's list of months in its compact form. */
    private static int spelling(YearMonth month) {
        return month.getYear() * 100 + month.getMonthValue();
    }
}
