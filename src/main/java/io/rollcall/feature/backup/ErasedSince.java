package io.rollcall.feature.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rollcall.engine.days.Leases;
import io.rollcall.engine.deletion.ErasedUser;
import io.rollcall.engine.deletion.ErasureLog;
import io.rollcall.engine.deletion.RestoredErasure;
import io.rollcall.engine.deletion.Tombstones;
import io.rollcall.engine.people.MergeBacklog;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.RealTime;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps users who are erased after a backup has begun out of the file, and out of what is restored from it. It blocks. */
@Singleton
record ErasedSince(
        Tombstones tombstones,
        ErasureLog log,
        Apps apps,
        Dictionary dictionary,
        Leases leases,
        Event<RestoredErasure> restored) {
    /** A check that fails once a user has been erased. What a backup has sent by then cannot be taken back. */
    Runnable nobodyFromNow(App app) {
        long since = RealTime.CLOCK.millis() - Tombstones.MARGIN_MILLIS;
        List<ErasureLog.Line> before;
        // An erasure holds this lease, so none is half done.
        try (Leases.Lease lease = leases.await(MergeBacklog.lease(app))) {
            before = tombstones.erasures(app, since);
        }
        return () -> {
            if (!tombstones.erasures(app, since).equals(before)) {
                throw new Conflict("a user was erased during the backup, and may be in what was sent; take it again");
            }
        };
    }

    /** For a restore under some name. Erasures count that were made in an app of that name, or of the file's. */
    Search search(String name, Part.Header header) {
        long since = header.takenAt().toEpochMilli();
        List<String> names = List.of(name, header.app());
        List<ErasureLog.Line> lines = new ArrayList<>(log.since(since));
        lines.removeIf(line -> !names.contains(line.app()));
        names.forEach(each -> apps.cached(each).ifPresent(app -> lines.addAll(tombstones.erasures(app, since))));
        Search search = new Search();
        lines.forEach(line -> search.erased.merge(line.user().digest(), line.user(), (a, b) -> a.keptBan() ? b : a));
        return search;
    }

    /** Looks for the erased users among a file's ids, since only digests of theirs are known. */
    final class Search {
        private final Map<String, ErasedUser> erased = new HashMap<>();
        private final Map<UserId, ErasedUser> found = new HashMap<>();

        void see(Part part) {
            if (erased.isEmpty()) {
                return;
            }
            if (part instanceof Part.Ids ids) {
                ids.ids().forEach(id -> see(id.user()));
            } else if (part instanceof Part.Key key && key.name().matches("counter:.*:users")) {
                // A counter's users need have no position.
                key.values().forEach(id -> see(UserId.parse(new String(id, UTF_8))));
            }
        }

        void eraseFrom(App draft) {
            for (ErasedUser user : erased.values()) {
                Position position = user.position();
                if (position != null && Position.isDirect(position.segment())) {
                    dictionary
                            .identify(draft, position.segment(), new int[] {position.offset()})
                            .forEach(this::see);
                }
            }
            found.forEach((id, user) -> restored.fire(new RestoredErasure(draft, id, user.keptBan())));
        }

        private void see(UserId id) {
            ErasedUser user = erased.get(ErasedUser.digestOf(id));
            if (user != null) {
                found.put(id, user);
            }
        }
    }
}
