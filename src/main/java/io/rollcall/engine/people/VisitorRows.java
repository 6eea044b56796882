package io.rollcall.engine.people;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.EventSpool;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.model.Combination;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Moment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Holds an import's links and anonymous events back until its end, so that a visitor's rows are written under their user
 * wherever in the file the link is. They lie in piles by visitor, and only one pile's links are in memory at a time. It
 * blocks, and is for one thread.
 */
public final class VisitorRows implements AutoCloseable {
    private static final int PILES = 64;
    private static final int RESOLVED_AT_ONCE = 16_384;
    private static final int RECENT_LINKS = 1 << 14;

    /** Ties go by the user's id, so that the order of the rows never matters. */
    private static final Comparator<TimedLink> EARLIEST = Comparator.comparing(TimedLink::time)
            .thenComparing(timed -> timed.link().user().text())
            .thenComparing(timed -> timed.link().reach(), Comparator.reverseOrder());

    private record TimedLink(IdLink link, Instant time) {}

    private final App app;
    private final @Nullable String importId;
    private final Links links;
    private final Persons persons;
    private final MergeBacklog backlog;
    private final EventSpool events = new EventSpool(PILES);

    /** Each with an event that holds its time. */
    private final EventSpool timedLinks = new EventSpool(PILES);

    /** A user's rows mostly repeat one link, so those that come later than one in here are dropped at once. */
    private final @Nullable TimedLink[] recent = new TimedLink[RECENT_LINKS];

    private boolean linked;
    private boolean mayMergeUsers;

    VisitorRows(App app, @Nullable String importId, Links links, Persons persons, MergeBacklog backlog) {
        this.app = app;
        this.importId = importId;
        this.links = links;
        this.persons = persons;
        this.backlog = backlog;
    }

    /** Takes an event of an anonymous id. */
    public void add(Event event) {
        events.add(pileOf(event.user()), event);
    }

    /** Takes a link. Of a visitor's links, the earliest in time is made. */
    public void add(IdLink link, Moment moment) {
        TimedLink timed = new TimedLink(link, app.calendar().instantOf(moment));
        int slot = link.from().hashCode() & (RECENT_LINKS - 1);
        TimedLink before = recent[slot];
        boolean beaten =
                before != null && before.link().from().equals(link.from()) && EARLIEST.compare(before, timed) <= 0;
        if (!beaten && !link.meansNoUser(app)) {
            recent[slot] = timed;
            timedLinks.add(pileOf(link.from()), new Event(Event.GUEST, moment, Combination.PLAIN), link);
            if (!linked && importId != null) {
                links.expect(app);
            }
            linked = true;
            mayMergeUsers |= link.reach() == IdLink.Reach.OR_USER;
        }
    }

    /** Whether {@link #finish} must find the import's other events in Redis, to tell which ids are users'. */
    public boolean mayMergeUsers() {
        return mayMergeUsers;
    }

    /** Makes the links, and gives the events back: each under its user, if its visitor has one. */
    public void finish(Consumer<Event> taker) {
        if (importId != null && linked) {
            for (int pile = 0; pile < PILES; pile++) {
                List<IdLink> own = earliestLinks(pile);
                links.add(app, importId, mayMergeUsers ? decide(pile, own) : own);
            }
            // Only now, so that they are one batch, which is moved while the events are written.
            backlog.wake(app);
        }
        for (int pile = 0; pile < PILES; pile++) {
            Map<UserId, UserId> unmade = new HashMap<>();
            if (importId == null) {
                earliestLinks(pile).forEach(link -> unmade.put(link.from(), link.user()));
            }
            List<Event> waiting = new ArrayList<>();
            events.read(pile, batch -> {
                waiting.addAll(batch.events());
                if (waiting.size() >= RESOLVED_AT_ONCE) {
                    resolve(waiting, unmade, taker);
                }
            });
            resolve(waiting, unmade, taker);
        }
    }

    /** Waits a while for what the links move from elsewhere. */
    public void awaitMerged() {
        if (linked) {
            backlog.awaitSettled(app);
        }
    }

    @Override
    public void close() {
        events.close();
        timedLinks.close();
    }

    private List<IdLink> earliestLinks(int pile) {
        Map<UserId, TimedLink> earliest = new HashMap<>();
        timedLinks.read(pile, batch -> {
            for (int i = 0; i < batch.links().size(); i++) {
                IdLink link = batch.links().get(i);
                Instant time = app.calendar().instantOf(batch.events().get(i).moment());
                earliest.merge(link.from(), new TimedLink(link, time), BinaryOperator.minBy(EARLIEST));
            }
        });
        return earliest.values().stream().sorted(EARLIEST).map(TimedLink::link).toList();
    }

    /** An id that has anonymous events in the file is a visitor's, although Redis has not seen those yet. */
    private List<IdLink> decide(int pile, List<IdLink> own) {
        Set<UserId> seen = new HashSet<>();
        events.read(pile, batch -> batch.events().forEach(event -> seen.add(event.user())));
        return persons.decide(
                app,
                own.stream()
                        .map(link -> seen.contains(link.from()) ? new IdLink(link.from(), link.user()) : link)
                        .toList());
    }

    private void resolve(List<Event> waiting, Map<UserId, UserId> unmade, Consumer<Event> taker) {
        Set<UserId> visitors = waiting.stream().map(Event::user).collect(Collectors.toSet());
        Map<UserId, UserId> users =
                importId == null ? links.usersOf(app, visitors) : links.awaitFollow(app, visitors, importId);
        for (Event event : waiting) {
            UserId user = users.getOrDefault(event.user(), unmade.get(event.user()));
            taker.accept(user == null ? event : event.by(user));
        }
        waiting.clear();
    }

    private static int pileOf(UserId visitor) {
        return Math.floorMod(Integer.reverseBytes(visitor.hashCode() * 0x9E3779B9), PILES);
    }
}
