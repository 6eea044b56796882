package io.rollcall.engine.sample;

import io.rollcall.engine.fleet.Member;
import io.rollcall.engine.fleet.Roster;
import io.rollcall.engine.journal.Instance;
import io.rollcall.engine.model.Count;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.people.LinkedApps;
import io.rollcall.engine.sample.sketch.Estimate;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Gathers the fleet's sample while Redis is down. It is the one copy that has read furthest in the log, plus what each
 * instance has not yet sent there. The rest of a copy that is behind adds nothing, and may hold what has been deleted.
 */
@Singleton
public final class Estimates {
    /** Each may hold a peer's whole sample in memory. */
    private static final int AT_ONCE = 3;

    private static final int WAIT_SECONDS = 10;
    private static final String COUNTS_IDS =
            "While Redis is down, a linked visitor may be counted twice: once by their anonymous id, and once as the user";

    private final Sample sample;
    private final Peers peers;
    private final Roster roster;
    private final Instance self;
    private final LinkedApps linkedApps;
    private final Clock clock;
    private final Semaphore turns = new Semaphore(AT_ONCE, true);

    Estimates(Sample sample, Peers peers, Roster roster, Instance self, LinkedApps linkedApps, Clock clock) {
        this.linkedApps = linkedApps;
        this.clock = clock;
        this.sample = sample;
        this.peers = peers;
        this.roster = roster;
        this.self = self;
    }

    /** Estimates the users who were active on at least {@code minDays} days of each window. Blocks. */
    public List<Count> of(App app, EventFilter filter, List<Days> windows, int minDays) {
        awaitTurn();
        try {
            FleetSample fleet = gather(new SampleQuery(app.incarnation(), filter, Days.covering(windows), false));
            return windows.stream()
                    .map(window -> count(app, fleet, window, minDays))
                    .toList();
        } finally {
            turns.release();
        }
    }

    /** This instance's answer to a peer. */
    byte[] answer(SampleQuery question) {
        return new Excerpt.Signed(self.id(), sample.excerpt(question)).write();
    }

    /** The sample holds ids and not people. So with links, all that is sure is that there are no more people than ids. */
    private Count count(App app, FleetSample fleet, Days window, int minDays) {
        Estimate estimate = fleet.estimate(window, minDays);
        boolean linked = linkedApps.has(app);
        return new Count(
                estimate.count(),
                window.first(),
                window.last(),
                app.settings().timeZone(),
                fleet.partial(window, app.today(clock)),
                false,
                null,
                linked ? 0 : estimate.low(),
                (linked ? fleet.estimate(window, 1) : estimate).high(),
                estimate.rate(),
                fleet.missingPeers(),
                linked ? List.of(COUNTS_IDS) : null);
    }

    private FleetSample gather(SampleQuery question) {
        List<Peers.Answer> answers = peers.ask(peers.addresses(), question).stream()
                .filter(answer -> !answer.instance().equals(self.id()))
                .toList();
        // Read after the peers, so that whatever they have sent to the log is here or shows in their cursors.
        Excerpt unshared = sample.excerpt(question);
        Excerpt base = sample.excerpt(question.inWhole());
        if (base.cursor().equals(LogPosition.NONE)) {
            throw new Unavailable("Redis is unavailable, and this instance has no sample to estimate from:"
                    + " it gets one when it first reaches Redis");
        }
        Set<String> heard = new HashSet<>(Set.of(self.id()));
        List<Excerpt> excerpts = new ArrayList<>(List.of(unshared));
        for (Peers.Answer answer : answers) {
            if (heard.add(answer.instance())) {
                excerpts.add(answer.excerpt());
            }
        }
        Optional<Peers.Answer> furthest = answers.stream()
                .filter(answer -> answer.excerpt().cursor().compareTo(base.cursor()) > 0)
                .max(Comparator.comparing(answer -> answer.excerpt().cursor()));
        Optional<Excerpt> ahead = furthest.flatMap(peer -> whole(peer, question));
        if (ahead.isEmpty()) {
            furthest.ifPresent(peer -> heard.remove(peer.instance()));
        }
        excerpts.add(0, ahead.orElse(base));
        return new FleetSample(question, excerpts, missing(heard));
    }

    private Optional<Excerpt> whole(Peers.Answer peer, SampleQuery question) {
        return peers.ask(List.of(peer.address()), question.inWhole()).stream()
                .map(Peers.Answer::excerpt)
                .filter(excerpt -> !excerpt.cursor().equals(LogPosition.NONE))
                .findAny();
    }

    private int missing(Set<String> heard) {
        return (int) roster.view().members().stream()
                .map(Member::id)
                .filter(id -> !heard.contains(id))
                .count();
    }

    private void awaitTurn() {
        try {
            if (!turns.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw new Busy("Redis is unavailable, and too many counts are being estimated; ask again shortly");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Unavailable("This instance is stopping", e);
        }
    }
}
