package io.rollcall.engine.kept;

import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.kept.blocks.Copy;
import io.rollcall.engine.kept.blocks.Group;
import io.rollcall.engine.kept.blocks.GroupSorter;
import io.rollcall.engine.kept.blocks.IdClaims;
import io.rollcall.engine.kept.blocks.LongIntMap;
import io.rollcall.engine.kept.blocks.Origins;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventIds;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.time.DayNumbers;
import io.rollcall.platform.time.Moment;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one app's kept events by slice, and packs each slice's as a run. It is for one thread at a time. Get one from
 * {@link KeptCompactor#buffer}.
 */
public final class KeptBuffer {
    private static final long MAX_BYTES = 16 << 20;
    private static final long GUEST = new Position(KeptIndex.GUESTS, 0).packed();

    private final class Gathered {
        private final SliceId id;
        private final GroupSorter sorter = new GroupSorter();
        private final long epoch;

        /** Tells an import's events from equal ones that it wrote to the slice before. */
        private final int part = flushes + 1;

        private boolean ofImport;

        Gathered(SliceId id) {
            this.id = id;
            epoch = Group.epochOf(id.day());
        }
    }

    private final App app;
    private final Consumer<KeptWrite> sink;
    private final LocalDate firstKept;
    private final String live;
    private final int today;

    private final Map<SliceId, Gathered> slices = new HashMap<>();
    private final Set<String> losses = new HashSet<>();
    private @Nullable Gathered last;
    private long bytes;

    /** One list of parts for all copies of a combination, by its hash. */
    private LongIntMap numbers = new LongIntMap();

    private List<List<String>> combinations = new ArrayList<>();
    private long nameBytes;
    private int flushes;

    KeptBuffer(App app, Clock clock, Consumer<KeptWrite> sink) {
        this.app = app;
        this.sink = sink;
        firstKept = app.settings().keepEvents() ? KeptIndexes.firstKept(app, clock) : LocalDate.MAX;
        live = Origins.live(clock);
        today = Origins.today(clock);
    }

    /**
     * Adds an event if the app keeps it, and returns the combination for its row.
     *
     * @param position its user's, {@link Position#packed packed}; any for a guest
     */
    public Combination add(Event event, LocalDate day, long position) {
        Combination combination = event.combination();
        if (!event.isKeepable()) {
            return combination;
        }
        String importId = combination.importId();
        if (day.isBefore(firstKept)) {
            if (event.isGuest()) {
                noteLoss(new SliceId(app, day, KeptIndex.GUESTS), importId);
            }
            return combination;
        }
        long place = event.isGuest() ? GUEST : position;
        Gathered slice = slice(day, Position.segmentOf(place));
        slice.ofImport = importId != null;
        int time = event.moment() instanceof Moment.Day
                ? Group.NO_TIME
                : (int) (app.calendar().instantOf(event.moment()).toEpochMilli() - slice.epoch);
        Copy copy = importId == null
                ? new Copy(live, event.id(), event.number(), false)
                : new Copy(importId, EventIds.isGiven(event.id()) ? event.id() : slice.part, 1, false);
        add(slice, Position.offsetOf(place), time, event.amount(), combination.hash(), combination.ownParts(), copy);
        return combination.kept(true);
    }

    /** Adds stored events once more, whatever the app's settings. */
    public void add(LocalDate day, int segment, Group group) {
        for (Copy copy : group.copies()) {
            Gathered slice = slice(day, segment);
            add(slice, group.user(), group.time(), group.amount(), group.hash(), group.parts(), copy);
        }
    }

    /** Notes that a slice lacks events, until the day is deleted or the import, if one is given, is undone. */
    public void noteLoss(SliceId slice, @Nullable String importId) {
        String field = KeptIndexes.LOST + DayNumbers.of(slice.day()) + (importId == null ? "" : "@" + importId);
        if (losses.add(slice.segment() + field)) {
            sink.accept(new KeptWrite(slice, field, new byte[0], 0, today, new byte[0], new byte[0]));
        }
    }

    /** Gives all that it holds to the sink. */
    public void drain() {
        writeAll();
        numbers = new LongIntMap();
        combinations = new ArrayList<>();
        nameBytes = 0;
    }

    private void add(Gathered slice, int user, int time, long amount, long hash, List<String> parts, Copy copy) {
        bytes -= slice.sorter.bytes();
        slice.sorter.add(user, time, amount, hash, shared(hash, parts), copy);
        bytes += slice.sorter.bytes();
        if (bytes + nameBytes > MAX_BYTES) {
            makeRoom(slice);
        }
    }

    private List<String> shared(long hash, List<String> parts) {
        int number = numbers.get(hash);
        if (number != LongIntMap.MISSING) {
            return combinations.get(number);
        }
        numbers.put(hash, combinations.size());
        combinations.add(parts);
        nameBytes += 64;
        parts.forEach(part -> nameBytes += part.length() + 8);
        return parts;
    }

    /** In a file that is in order of time, the last day goes on. Held back, it makes one run, which needs no compacting. */
    private void makeRoom(Gathered newest) {
        if (newest.sorter.bytes() + nameBytes >= MAX_BYTES / 2) {
            drain();
            return;
        }
        slices.remove(newest.id);
        writeAll();
        slices.put(newest.id, newest);
        bytes = newest.sorter.bytes();
    }

    private void writeAll() {
        slices.values().forEach(this::write);
        slices.clear();
        last = null;
        bytes = 0;
        flushes++;
    }

    private void write(Gathered slice) {
        RunWriter run = new RunWriter((stored, block, groups) -> sink.accept(new KeptWrite(
                slice.id,
                stored.fieldStart(),
                block.content(),
                RunWriter.firstArrival(groups, 1),
                today,
                stored.hasIds() ? IdClaims.of(slice.id.day(), groups) : new byte[0],
                IdClaims.users(groups))));
        slice.sorter.sort(slice.ofImport, run::add);
        run.finish();
    }

    private Gathered slice(LocalDate day, int segment) {
        if (last == null || last.id.segment() != segment || !last.id.day().equals(day)) {
            last = slices.computeIfAbsent(new SliceId(app, day, segment), id -> {
                Gathered fresh = new Gathered(id);
                bytes += fresh.sorter.bytes();
                return fresh;
            });
        }
        return last;
    }
}
