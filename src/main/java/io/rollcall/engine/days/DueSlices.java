package io.rollcall.engine.days;

import io.quarkus.logging.Log;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.redis.RedisDown;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The slices that this instance has written to. Each is due for compacting after many writes, and again once they stop. */
public final class DueSlices {
    /** Compacts a slice, under its app's lease. */
    public interface Work {
        void compact(SliceId id, boolean quiet);
    }

    private record Place(String incarnation, LocalDate day, int segment) {}

    private record Written(App app, int writes, long nanos) {}

    private final Map<Place, Written> written = new ConcurrentHashMap<>();
    private final Leases leases;
    private final int manyWrites;
    private final Duration quietAfter;

    public DueSlices(Leases leases, int manyWrites, Duration quietAfter) {
        this.leases = leases;
        this.manyWrites = manyWrites;
        this.quietAfter = quietAfter;
    }

    /** It may be called on an event loop. */
    public void wrote(SliceId id) {
        written.merge(
                new Place(id.app().incarnation(), id.day(), id.segment()),
                new Written(id.app(), 1, System.nanoTime()),
                (before, now) -> new Written(now.app(), before.writes() + 1, now.nanos()));
    }

    /** Blocks while it does the work on each slice that is due, unless someone else has its app's lease. */
    public void compact(Work work) {
        try {
            written.forEach((place, slice) -> {
                boolean quiet = System.nanoTime() - slice.nanos() > quietAfter.toNanos();
                if (quiet || slice.writes() >= manyWrites) {
                    compactInTurn(place, slice, quiet, work);
                }
            });
        } catch (RedisDown | Busy e) {
            Log.debugf("Slices will be compacted later: %s", e.detail());
        }
    }

    public void forget(App app) {
        written.keySet().removeIf(place -> place.incarnation().equals(app.incarnation()));
    }

    private void compactInTurn(Place place, Written slice, boolean quiet, Work work) {
        leases.tryTake(place.incarnation()).ifPresent(lease -> {
            try (lease) {
                work.compact(new SliceId(slice.app(), place.day(), place.segment()), quiet);
                written.computeIfPresent(
                        place,
                        (key, now) -> quiet && now.equals(slice)
                                ? null
                                : new Written(now.app(), now.writes() - slice.writes(), now.nanos()));
            }
        });
    }
}
