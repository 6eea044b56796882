package io.rollcall.feature.admin;

import io.quarkus.arc.All;
import io.quarkus.logging.Log;
import io.quarkus.scheduler.Scheduled;
import io.rollcall.engine.deletion.DayErasure;
import io.rollcall.engine.deletion.KeptRemovals;
import io.rollcall.engine.fleet.PendingWrites;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.traits.Traits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Takes out what was written at a user's position during their erasure, and would else be counted with no id. */
@Singleton
final class LateWrites {
    private record Place(String incarnation, Position position) {}

    private final List<Erasable> holders;
    private final List<PendingWrites> pending;
    private final Dictionary dictionary;
    private final Apps apps;
    private final Revisions revisions;
    private final Map<Place, String> appsOfUnswept = new ConcurrentHashMap<>();

    LateWrites(
            DayErasure days,
            KeptRemovals kept,
            Traits traits,
            @All List<PendingWrites> pending,
            Dictionary dictionary,
            Apps apps,
            Revisions revisions) {
        holders = List.of(days, kept, traits);
        this.pending = pending;
        this.dictionary = dictionary;
        this.apps = apps;
        this.revisions = revisions;
    }

    /** Blocks. Call it once no id leads to the position. An import may still know it, and is swept up after. */
    void sweep(App app, Position position) {
        Place place = new Place(app.incarnation(), position);
        appsOfUnswept.put(place, app.name());
        boolean last = isQuiet(app);
        // Its new revision makes the writers of events look the id up again.
        try (Revisions.Deletion deletion = revisions.deleting(app)) {
            holders.forEach(holder -> holder.erase(app, Event.GUEST, position));
        }
        if (last) {
            appsOfUnswept.remove(place);
        }
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void sweepAgain() {
        try {
            appsOfUnswept.forEach((place, name) -> {
                App app = apps.cached(name).orElse(null);
                if (app == null || !app.incarnation().equals(place.incarnation())) {
                    appsOfUnswept.remove(place);
                } else if (isQuiet(app)) {
                    sweepIfStillFree(app, place);
                }
            });
        } catch (Refusal e) {
            Log.debugf("An erased user's position will be swept later: %s", e.detail());
        }
    }

    /** A failover may have taken the position back meanwhile, and given it to someone else. */
    private void sweepIfStillFree(App app, Place place) {
        Position position = place.position();
        if (dictionary
                .identify(app, position.segment(), new int[] {position.offset()})
                .isEmpty()) {
            sweep(app, position);
        } else {
            appsOfUnswept.remove(place);
        }
    }

    private boolean isQuiet(App app) {
        return pending.stream().noneMatch(writes -> writes.pendingFor(app));
    }
}
