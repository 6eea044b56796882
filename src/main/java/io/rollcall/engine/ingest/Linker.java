package io.rollcall.engine.ingest;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.people.LinkedApps;
import io.rollcall.engine.people.Links;
import io.rollcall.engine.people.MergeBacklog;
import io.rollcall.engine.people.Persons;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.RedisDown;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Readies events and links for writing: it puts a linked visitor's events under their user, leaves out visitors whom the
 * app does not count, and applies each link's reach.
 *
 * <p>The first only saves the mover work, and is given up if Redis is slow. The other two need Redis to have all that came
 * before, and are otherwise left to the {@link Replay}.
 */
@Singleton
final class Linker {
    private static final Duration PATIENCE = Duration.ofMillis(250);
    private static final Duration PAUSE = Duration.ofMillis(20);

    /** @param unready whether it must be readied again when it is replayed, and so must not be written before */
    record Readied(List<Event> events, List<IdLink> links, boolean unready) {}

    private final Links links;
    private final Persons persons;
    private final LinkedApps linkedApps;
    private final MergeBacklog backlog;
    private final WriteQueue queue;

    Linker(Links links, Persons persons, LinkedApps linkedApps, MergeBacklog backlog, Recorder recorder) {
        this.links = links;
        this.persons = persons;
        this.linkedApps = linkedApps;
        this.backlog = backlog;
        queue = recorder.queue();
    }

    /** Whether a batch has no link and no anonymous id, and so is ready as it is. */
    static boolean isPlain(List<Event> events, List<IdLink> given) {
        for (Event event : events) {
            if (event.user() instanceof UserId.Anonymous) {
                return false;
            }
        }
        return given.isEmpty();
    }

    /** Whether readying a batch is more than a saving. */
    static boolean isNeeded(App app, List<Event> events, List<IdLink> given) {
        return hasReach(given) || (!app.settings().countAnonymous() && !isPlain(events, List.of()));
    }

    /** For a request. */
    Uni<Readied> readyIfAble(App app, List<Event> events, List<IdLink> given) {
        if (!given.isEmpty()) {
            backlog.requireRoom(app);
            linkedApps.note(app);
        }
        boolean needed = isNeeded(app, events, given);
        Readied asItIs = new Readied(events, given, needed);
        if (queue.outage().isPresent()) {
            // The replay's last stretch is short, and would have to start again for an unready batch.
            return needed && queue.isQueueing()
                    ? Uni.createFrom()
                            .voidItem()
                            .onItem()
                            .delayIt()
                            .by(PAUSE)
                            .chain(() -> readyIfAble(app, events, given))
                    : Uni.createFrom().item(asItIs);
        }
        Uni<Readied> readied = ready(app, events, given);
        return announced(app, given)
                .chain(() ->
                        needed ? readied : readied.ifNoItem().after(PATIENCE).recoverWithItem(asItIs))
                .onFailure(RedisDown.class)
                .recoverWithItem(asItIs);
    }

    /** Ends when links may be written. */
    Uni<Void> announced(App app, List<IdLink> given) {
        return given.isEmpty() ? Uni.createFrom().voidItem() : linkedApps.announce(app);
    }

    /** Has the links that were just written merged. */
    void written(App app) {
        backlog.wake(app);
    }

    Uni<Readied> ready(App app, List<Event> events, List<IdLink> given) {
        Set<UserId> visitors = new HashSet<>();
        events.stream()
                .map(Event::user)
                .filter(UserId.Anonymous.class::isInstance)
                .forEach(visitors::add);
        Uni<List<IdLink>> decided = hasReach(given)
                ? Uni.createFrom()
                        .item(() -> persons.decide(app, given))
                        .runSubscriptionOn(Infrastructure.getDefaultWorkerPool())
                : Uni.createFrom().item(given);
        return decided.chain(plain -> links.follow(app, visitors, Links.ELSEWHERE)
                .map(users -> new Readied(underUsers(app, events, plain, users), plain, false)));
    }

    private static List<Event> underUsers(App app, List<Event> events, List<IdLink> coming, Map<UserId, UserId> users) {
        boolean countsAll = app.settings().countAnonymous();
        Set<UserId> aboutToBeLinked =
                countsAll ? Set.of() : coming.stream().map(IdLink::from).collect(Collectors.toSet());
        List<Event> counted = new ArrayList<>(events.size());
        for (Event event : events) {
            UserId user = event.user() instanceof UserId.Anonymous ? users.get(event.user()) : event.user();
            if (user != null) {
                counted.add(user.equals(event.user()) ? event : event.by(user));
            } else if (countsAll || aboutToBeLinked.contains(event.user())) {
                counted.add(event);
            }
        }
        return counted;
    }

    static boolean hasReach(List<IdLink> given) {
        return given.stream().anyMatch(link -> link.reach() != IdLink.Reach.VISITOR);
    }
}
