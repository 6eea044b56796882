package io.rollcall.engine.people;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.rollcall.engine.days.Leases;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppDeleted;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.ids.PackedIds;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Stamps;
import io.rollcall.platform.time.DayNumbers;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.commons.collections4.ListUtils;

/**
 * What has yet to be moved from linked ids to their users: the queue of new links, and the strays of
 * {@code engine/days/strays.lua}. Methods block, except where they say otherwise.
 */
@Singleton
public final class MergeBacklog {
    /** Past this, links are refused until some have been merged. */
    static final int MAX_QUEUED = 1_000_000;

    private static final Script STATE = new Script("engine/people/state.lua");
    private static final Script BEGIN = new Script("engine/people/begin.lua");
    private static final Script DEQUEUE = new Script("engine/people/dequeue.lua");
    private static final Script DROP_STRAYS = new Script("engine/people/drop-strays.lua");
    private static final Script SET_MERGED = new Script("engine/people/set-merged.lua");
    private static final int PAGE = 1024;
    private static final Duration MAX_SETTLING = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofMillis(20);

    /**
     * The backlog at one moment.
     *
     * @param stamp changes before anything is moved
     * @param withStrays the partitions that have any
     */
    public record State(String stamp, long queued, List<Integer> withStrays) {
        private static final State NO_LINKS = new State("", 0, List.of());

        public boolean isSettled() {
            return queued == 0 && withStrays.isEmpty();
        }
    }

    /** A write under a merged position, or with {@link #ANY} under several. */
    public record Stray(SliceId slice, int offset, String field, String stamp) {
        public static final int ANY = -1;
    }

    private final RedisCalls calls;
    private final LinkedApps linkedApps;
    private final Leases leases;
    private final Set<String> due = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> queued = new ConcurrentHashMap<>();

    MergeBacklog(RedisCalls calls, LinkedApps linkedApps, Leases leases, MeterRegistry meters) {
        this.calls = calls;
        this.linkedApps = linkedApps;
        this.leases = leases;
        Gauge.builder(
                        "rollcall.links.pending",
                        () -> queued.values().stream()
                                .mapToLong(Long::longValue)
                                .sum())
                .description("Links whose earlier events have yet to be moved to their users")
                .register(meters);
    }

    /** The lease of whoever moves an app's linked data, or cannot have it move. Take it before that of the days. */
    public static String lease(App app) {
        return "merge-" + app.incarnation();
    }

    /** Reads the state, and has this instance see to whatever is left. */
    public State state(App app) {
        if (!linkedApps.mayHave(app)) {
            return State.NO_LINKS;
        }
        Response home = calls.await(Links.call(STATE, app));
        List<Integer> partitions = home.get(2).stream().map(Response::toInteger).toList();
        Iterator<Response> exist = calls.awaitAll(partitions.stream()
                        .map(partition -> Call.of(Command.EXISTS, strays(app, partition)))
                        .toList())
                .iterator();
        State state = new State(
                home.get(0).toString(),
                home.get(1).toLong(),
                partitions.stream()
                        .filter(partition -> exist.next().toBoolean())
                        .toList());
        queued.compute(app.incarnation(), (key, before) -> state.queued() == 0 ? null : state.queued());
        if (!state.isSettled()) {
            wake(app);
        }
        return state;
    }

    /** Waits for the app to settle, so that the next question is exact, unless there is much to move. */
    public void awaitSettled(App app) {
        long deadline = System.nanoTime() + MAX_SETTLING.toNanos();
        while (!state(app).isSettled() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    /** Runs work that reads a whole app, with nothing being merged meanwhile. It fails if that did not hold. */
    public void whilePaused(App app, Runnable work) {
        leases.holdOff(lease(app), () -> {
            if (linkedApps.mayHave(app)) {
                leases.await(lease(app)).close();
            }
            String stamp = state(app).stamp();
            work.run();
            if (!state(app).stamp().equals(stamp)) {
                throw new Busy("Redis was away for so long that links were merged meanwhile; try again");
            }
        });
    }

    /** Has this instance look at an app soon. It does not block. */
    public void wake(App app) {
        due.add(app.incarnation());
    }

    /** Whether an app was woken since this was last asked. It does not block. */
    public boolean takeDue(App app) {
        return due.remove(app.incarnation());
    }

    /** Refuses more links while too many wait. It does not block. */
    public void requireRoom(App app) {
        if (queued.getOrDefault(app.incarnation(), 0L) >= MAX_QUEUED) {
            throw new Busy("%d links are waiting to be merged; send these again shortly".formatted(MAX_QUEUED));
        }
    }

    /** The start of the queue. An id may come twice, or have lost its link. */
    public List<UserId> queue(App app, int most) {
        List<UserId> ids = new ArrayList<>();
        for (int from = 0; from < most && from == ids.size(); from += PAGE) {
            ids.addAll(Links.ids(calls.await(Call.of(Command.LRANGE, app.key(Partitions.HOME, "links", "queue"))
                    .arg(from)
                    .arg(from + PAGE - 1L)
                    .bulk())));
        }
        return ids;
    }

    /** Some of a partition's strays. */
    public List<Stray> strays(App app, int partition, int most) {
        Response pairs = calls.await(Call.of(Command.HRANDFIELD, strays(app, partition))
                .arg(most)
                .arg("WITHVALUES")
                .bulk());
        List<Stray> strays = new ArrayList<>();
        for (int i = 0; i < pairs.size(); i += 2) {
            String field = pairs.get(i).toString();
            String[] words = field.split(" ", -1);
            strays.add(new Stray(
                    new SliceId(app, DayNumbers.day(Integer.parseInt(words[1])), Integer.parseInt(words[0])),
                    words[2].equals("*") ? Stray.ANY : Integer.parseInt(words[2]),
                    field,
                    pairs.get(i + 1).toString()));
        }
        return strays;
    }

    /** Call this before moving anything from some segments. */
    public void begin(App app, Set<Integer> segments) {
        Call call = Links.call(BEGIN, app).arg(Stamps.random());
        segments.stream().map(Position::partitionOf).distinct().forEach(call::arg);
        calls.await(call);
    }

    /** Forgets the start of the queue and some strays, which have been moved. */
    public void done(App app, List<UserId> start, List<Stray> strays) {
        strays.stream()
                .collect(Collectors.groupingBy(stray -> stray.slice().partition()))
                .forEach((partition, all) -> ListUtils.partition(all, PAGE).forEach(some -> {
                    Call call = DROP_STRAYS.on(partition).arg(strays(app, partition));
                    some.forEach(stray -> call.arg(stray.field()).arg(stray.stamp()));
                    calls.await(call.bulk());
                }));
        if (!start.isEmpty()) {
            calls.await(Links.call(DEQUEUE, app).arg(start.size()).arg(PackedIds.pack(start.get(start.size() - 1))));
        }
    }

    /** Notes that some positions are those of linked ids, or no longer. */
    public void setMerged(App app, int segment, Bits offsets, boolean merged) {
        for (List<Integer> some : ListUtils.partition(offsets.stream().boxed().toList(), PAGE)) {
            Call call = SET_MERGED
                    .on(Position.partitionOf(segment))
                    .arg(mergedKey(app, segment))
                    .arg(merged ? 1 : 0);
            some.forEach(call::arg);
            calls.await(call.bulk());
        }
    }

    /** The positions of a segment's linked ids. */
    public Bits merged(App app, int segment) {
        Response bitmap =
                calls.await(Call.of(Command.GET, mergedKey(app, segment)).bulk());
        return bitmap == null ? Bits.empty() : Bits.fromRedis(bitmap.toBytes());
    }

    void deleted(@Observes AppDeleted deleted) {
        queued.remove(deleted.app().incarnation());
    }

    private static String mergedKey(App app, int segment) {
        return app.prefix(Position.partitionOf(segment)) + "merged:" + segment;
    }

    private static String strays(App app, int partition) {
        return app.key(partition, "strays");
    }
}
