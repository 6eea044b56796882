package io.rollcall.engine.merging;

import io.quarkus.arc.All;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.days.Leases;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.people.Links;
import io.rollcall.engine.people.MergeBacklog;
import io.rollcall.engine.query.DayReader;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Mergeable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Moves an app's backlog, a batch at a time: it marks the linked positions as merged, copies what they hold to their
 * users, and then takes it from them. Each step can be repeated, and the backlog is shortened last, so a crash or a
 * failover only means that some of it is done again. Every method blocks.
 */
@Singleton
record Mover(
        MergeBacklog backlog,
        Links links,
        Dictionary dictionary,
        DayIndexes indexes,
        DayReader days,
        SliceReader slices,
        SliceMover sliceMover,
        @All List<Mergeable> mergeables,
        Leases leases,
        RedisCalls calls,
        Clock clock) {
    /** A batch may have to rewrite every day, so it is as large as the heap allows. */
    private static final int MAX_LINKS = 65_536;

    private static final int MAX_STRAYS = 8192;

    /** Moves one batch, unless there is none or someone else is at it. Either way the app stays due until it has settled. */
    void moveSome(App app) {
        MergeBacklog.State state = backlog.state(app);
        if (!state.isSettled()) {
            leases.tryTake(MergeBacklog.lease(app)).ifPresent(lease -> {
                try (lease) {
                    new Pass(app, lease).run(state);
                }
            });
        }
    }

    private final class Pass {
        private final App app;
        private final Leases.Lease lease;
        private final Runnable sameRedis = calls.failoverCheck();
        private final SortedMap<Integer, Moves> bySegment = new TreeMap<>();

        Pass(App app, Leases.Lease lease) {
            this.app = app;
            this.lease = lease;
        }

        void run(MergeBacklog.State state) {
            List<UserId> queue = backlog.queue(app, MAX_LINKS);
            List<MergeBacklog.Stray> strays = new ArrayList<>();
            state.withStrays()
                    .forEach(partition -> strays.addAll(backlog.strays(
                            app, partition, MAX_STRAYS / state.withStrays().size())));
            List<Mergeable.Merge> merges = place(queue);
            Map<Integer, Bits> fresh = new HashMap<>();
            bySegment.forEach((segment, moves) -> fresh.put(segment, moves.offsets()));
            place(idsOf(strays));

            backlog.begin(app, bySegment.keySet());
            sameRedis.run();
            fresh.forEach((segment, offsets) -> backlog.setMerged(app, segment, offsets, true));
            if (!merges.isEmpty()) {
                mergeables.forEach(mergeable -> mergeable.merge(app, merges));
            }
            DayIndex index = indexes.of(app, EventFilter.ANY, Days.ALL);
            bySegment.forEach((segment, moves) -> {
                SortedSet<LocalDate> touched = daysOf(index, segment, fresh.getOrDefault(segment, Bits.empty()));
                strays.stream()
                        .filter(stray -> stray.slice().segment() == segment)
                        .forEach(stray -> touched.add(stray.slice().day()));
                move(segment, touched, moves);
            });
            calls.awaitReplicas();
            requireSameRedis();
            backlog.done(app, queue, strays);
        }

        /** Finds the positions at both ends of some ids' links. A visitor who has none gets one: an event may be on its way. */
        private List<Mergeable.Merge> place(List<UserId> ids) {
            Map<UserId, UserId> users = links.usersOf(app, new LinkedHashSet<>(ids));
            List<UserId> linked = List.copyOf(users.keySet());
            List<Position> from = dictionary.assignAll(app, linked);
            List<Position> to = dictionary.assignAll(app, List.copyOf(users.values()));
            List<Mergeable.Merge> merges = new ArrayList<>();
            for (int i = 0; i < linked.size(); i++) {
                merges.add(new Mergeable.Merge(from.get(i), to.get(i)));
                bySegment
                        .computeIfAbsent(from.get(i).segment(), segment -> new Moves())
                        .add(from.get(i).offset(), linked.get(i), to.get(i));
            }
            return merges;
        }

        private List<UserId> idsOf(List<MergeBacklog.Stray> strays) {
            Map<Integer, Union> offsets = new HashMap<>();
            for (MergeBacklog.Stray stray : strays) {
                int segment = stray.slice().segment();
                offsets.computeIfAbsent(segment, key -> new Union())
                        .add(
                                stray.offset() == MergeBacklog.Stray.ANY
                                        ? slices.read(stray.slice(), Wanted.EVERYONE)
                                                .users()
                                                .and(backlog.merged(app, segment))
                                        : Bits.of(stray.offset()));
            }
            List<UserId> ids = new ArrayList<>();
            offsets.forEach((segment, some) ->
                    ids.addAll(dictionary.identify(app, segment, some.bits().toArray())));
            return ids;
        }

        /** Most visitors came today or this month, which the cached sets of those who were seen before can tell. */
        private SortedSet<LocalDate> daysOf(DayIndex index, int segment, Bits offsets) {
            SortedSet<LocalDate> found = new TreeSet<>();
            if (offsets.isEmpty()) {
                return found;
            }
            LocalDate today = app.today(clock);
            LocalDate first = Stream.of(today, today.withDayOfMonth(1))
                    .filter(day -> !day.isBefore(index.firstKept()))
                    .filter(day -> days.seenBefore(index, segment, day).andCount(offsets) == 0)
                    .findFirst()
                    .orElse(Days.BEFORE_ALL);
            List<LocalDate> candidates = index.daysWithData(segment, new Days(first, Days.ALL.last()));
            slices.read(index, segment, candidates, LocalDate.MAX, Wanted.EVERYONE, slice -> {
                if (slice.users().andCount(offsets) > 0) {
                    found.add(slice.day());
                }
            });
            return found;
        }

        private void move(int segment, SortedSet<LocalDate> touched, Moves moves) {
            List<LocalDate> ordered = new ArrayList<>(touched);
            // Those who were seen on days that have expired come last, since a day may expire meanwhile.
            if (ordered.remove(Days.BEFORE_ALL) || app.settings().keepDays() != null) {
                ordered.add(Days.BEFORE_ALL);
            }
            for (LocalDate day : ordered) {
                requireSameRedis();
                if (lease.isWanted()) {
                    throw new Busy("a deletion or a backup is waiting");
                }
                sliceMover.move(new SliceId(app, day, segment), moves, sameRedis);
            }
        }

        private void requireSameRedis() {
            lease.requireUnbroken();
            sameRedis.run();
        }
    }
}
