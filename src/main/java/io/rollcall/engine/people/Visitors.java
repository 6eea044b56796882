package io.rollcall.engine.people;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.EventSpool;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.write.Loader;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Moment;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stands before an import's {@link Loader}, so that a visitor's rows are written under their user wherever in the file the
 * link is. Links and anonymous events are put aside until the end, in piles by visitor, and only one pile's links are in
 * memory at a time. It blocks, and is for one thread.
 */
public final class Visitors implements AutoCloseable {
    private static final int PILES = 64;
    private static final int RESOLVED_AT_ONCE = 16_384;
    private static final int RECENT_LINKS = 1 << 14;
    private static final Duration MAX_SETTLING = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofMillis(20);

    /** Ties go by the user's id, so that the order of the rows never matters. */
    private static final Comparator<TimedLink> EARLIEST = Comparator.comparing(TimedLink::time)
            .thenComparing(link -> link.user().text());

    private record TimedLink(UserId from, UserId user, Instant time) {}

    private final App app;
    private final Loader loader;
    private final String importId;
    private final Links links;
    private final MergeBacklog backlog;
    private final EventSpool events = new EventSpool(PILES);

    /** Each link is two events at its time: its visitor's, and then its user's. */
    private final EventSpool linkEnds = new EventSpool(PILES);

    /** A user's rows mostly repeat one link, so those that come later than one in here are dropped at once. */
    private final @Nullable TimedLink[] recent = new TimedLink[RECENT_LINKS];

    private final List<Event> waiting = new ArrayList<>();
    private boolean linked;
    private long skipped;

    Visitors(App app, Loader loader, String importId, Links links, MergeBacklog backlog) {
        this.app = app;
        this.loader = loader;
        this.importId = importId;
        this.links = links;
        this.backlog = backlog;
    }

    /** As {@link Loader#add(Event, LocalDate)}, for an event of a user or of a visitor. */
    public void add(Event event, LocalDate day) {
        if (event.user() instanceof UserId.Anonymous) {
            events.add(pileOf(event.user()), event);
        } else {
            loader.add(event, day);
        }
    }

    /** Notes a row that has both ids. Of a visitor's links, the earliest in time is made. */
    public void link(UserId from, UserId user, Moment moment) {
        TimedLink link = new TimedLink(from, user, app.calendar().instantOf(moment));
        int slot = from.hashCode() & (RECENT_LINKS - 1);
        TimedLink before = recent[slot];
        boolean beaten = before != null && before.from().equals(from) && EARLIEST.compare(before, link) <= 0;
        if (!beaten && !from.meansNoUser(app) && !user.meansNoUser(app)) {
            recent[slot] = link;
            linkEnds.add(pileOf(from), new Event(from, moment, Combination.PLAIN));
            linkEnds.add(pileOf(from), new Event(user, moment, Combination.PLAIN));
            linked = true;
        }
    }

    /** Makes the links, writes the visitors' events, and {@linkplain Loader#finish finishes} the loader. */
    public void finish() {
        for (int pile = 0; linked && pile < PILES; pile++) {
            links.add(app, importId, earliestLinks(pile));
        }
        for (int pile = 0; pile < PILES; pile++) {
            events.read(pile, event -> {
                waiting.add(event);
                if (waiting.size() == RESOLVED_AT_ONCE) {
                    resolve();
                }
            });
        }
        resolve();
        loader.finish();
        // So that the next question is exact, unless there is much to move.
        long deadline = System.nanoTime() + MAX_SETTLING.toNanos();
        while (linked && !backlog.state(app).isSettled() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    /** How many events {@link #finish} left out, since their visitors are not linked and the app counts no such. */
    public long skipped() {
        return skipped;
    }

    @Override
    public void close() {
        events.close();
        linkEnds.close();
    }

    private List<IdLink> earliestLinks(int pile) {
        Map<UserId, TimedLink> earliest = new HashMap<>();
        Queue<UserId> from = new ArrayDeque<>();
        linkEnds.read(pile, end -> {
            if (from.isEmpty()) {
                from.add(end.user());
            } else {
                TimedLink link =
                        new TimedLink(from.remove(), end.user(), app.calendar().instantOf(end.moment()));
                earliest.merge(link.from(), link, BinaryOperator.minBy(EARLIEST));
            }
        });
        return earliest.values().stream()
                .sorted(EARLIEST)
                .map(link -> new IdLink(link.from(), link.user()))
                .toList();
    }

    private void resolve() {
        Set<UserId> visitors = waiting.stream().map(Event::user).collect(Collectors.toSet());
        Map<UserId, UserId> users =
                links.follow(app, visitors, importId).await().indefinitely();
        for (Event event : waiting) {
            UserId user = users.get(event.user());
            if (user == null && !app.settings().countAnonymous()) {
                skipped++;
            } else {
                loader.add(user == null ? event : event.by(user), app.calendar().dayOf(event.moment()));
            }
        }
        waiting.clear();
    }

    private static int pileOf(UserId visitor) {
        return Math.floorMod(Integer.reverseBytes(visitor.hashCode() * 0x9E3779B9), PILES);
    }
}
