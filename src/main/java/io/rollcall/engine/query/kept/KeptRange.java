package io.rollcall.engine.query.kept;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.kept.KeptCursor;
import io.rollcall.engine.kept.KeptIndex;
import io.rollcall.engine.kept.KeptReader;
import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.JointReader;
import io.rollcall.engine.query.SelectedEvents;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.app.AppSettings;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * All that happened on some days, in two parts: the events that were kept, and the rows of the activity that was not. Of
 * that, only the user, the day, the name and the tags are known. The methods that read block.
 */
public record KeptRange(KeptIndex index, Days days, KeptReader events, JointReader rows) {
    public boolean hasEvents() {
        return index.hasEvents(days);
    }

    public boolean hasEvents(int segment) {
        return !index.days(segment, days).isEmpty();
    }

    /** A segment's kept events, by user. */
    public KeptCursor byUser(int segment, EventLabels<?> labels) {
        return events.byUser(index, segment, days, labels.labeller());
    }

    /** A segment's kept events, by day. */
    public KeptCursor byDay(int segment, EventLabels<?> labels) {
        return events.byDay(index, segment, days, labels.labeller());
    }

    /** A day's kept events of a user, among those of some neighbours. */
    public KeptCursor near(Position user, LocalDate day, EventLabels<?> labels) {
        return events.near(index, user, Days.of(day), labels.labeller());
    }

    /** The currencies of the amounts in a segment's matching events. */
    public Set<String> currencies(int segment, EventFilter filter) {
        EventLabels<String> labels = EventLabels.currencies(filter);
        Set<String> found = new HashSet<>();
        for (KeptCursor event = byDay(segment, labels); event.next(); ) {
            if (event.amount() != Amounts.NONE) {
                found.add(labels.of(event));
            }
        }
        return found;
    }

    /** As {@link JointReader#days}, for the activity that was not kept. */
    public void notKept(
            List<SelectedEvents> selections, int segment, Days within, BiConsumer<LocalDate, List<List<Bits>>> reader) {
        List<SelectedEvents> unmarked =
                selections.stream().map(SelectedEvents::withoutKept).toList();
        SegmentDays stored = selections.get(0).index().of(segment).within(within);
        boolean unnamed = selections.stream()
                .anyMatch(selection -> selection.index().filter().events().isEmpty());
        Set<LocalDate> lacking = new HashSet<>(index.unkeptDays(segment, stored, unnamed));
        Set<LocalDate> withEvents = new HashSet<>(index.days(segment, within));
        // The rows of events that have been dropped are still marked as kept.
        Function<LocalDate, List<SelectedEvents>> toRead = day -> !lacking.contains(day)
                ? List.of()
                : withEvents.contains(day) && !index.isLost(segment, day) ? unmarked : selections;
        List<LocalDate> all = stored.days();
        for (int from = 0, to = 0; from < all.size(); from = to) {
            List<SelectedEvents> run = toRead.apply(all.get(from));
            while (to < all.size() && toRead.apply(all.get(to)).equals(run)) {
                to++;
            }
            if (!run.isEmpty()) {
                rows.days(run, segment, new Days(all.get(from), all.get(to - 1)), reader);
            }
        }
    }

    /** A segment's users with activity on some days that matches the index's filter and was not kept. */
    public Bits notKept(DayIndex matching, int segment, Days within) {
        Union users = new Union();
        notKept(
                List.of(SelectedEvents.of(matching)),
                segment,
                within,
                (day, found) -> users.add(found.get(0).get(0)));
        return users.bits();
    }

    /**
     * What to tell a caller whose question matches activity that was not kept.
     *
     * @throws Conflict if nothing on these days was
     */
    public String lacking() {
        if (!hasEvents()) {
            throw new Conflict("no event from %s to %s was kept with its time and amount; %s"
                    .formatted(days.first(), days.last(), advice()));
        }
        return "some matching activity was not kept with its time and amount, and is left out; " + advice();
    }

    private String advice() {
        AppSettings settings = index.app().settings();
        if (!settings.keepEvents()) {
            return "set the app's keepEvents to true, and send or import the events again";
        }
        return "an event is kept if it has a name or an amount and keepEvents was true when it arrived"
                + (settings.keepEventDays() == null
                        ? ""
                        : ", for keepEventDays (%d)".formatted(settings.keepEventDays()))
                + ", so name the event, or ask about later days";
    }
}
