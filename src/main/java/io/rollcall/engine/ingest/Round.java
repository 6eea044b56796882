package io.rollcall.engine.ingest;

import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Block;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.rows.Rows;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;

/** One app's events of one round, on their way from ids to the steps that write them. */
final class Round {
    private static final int MAX_PAIRS = 1024;
    private static final int MAX_NAMES = 256;

    private final App app;
    private final RecentWrites recent;
    private final int number;
    private final BitSet partitions = new BitSet();

    // The events whose users are being looked up, and the index of each one's user among those.
    private final Map<UserId, Integer> strangers = new LinkedHashMap<>();
    private final List<Waiting> waiting = new ArrayList<>();

    private final Map<Long, Rows> slices = new HashMap<>();
    private final Set<String> names = new HashSet<>();
    private final List<Step> steps = new ArrayList<>();
    private final Compactor compactor;

    private record Waiting(int stranger, LocalDate day, Combination combination) {}

    Round(App app, RecentWrites recent, Compactor compactor) {
        this.app = app;
        this.recent = recent;
        this.compactor = compactor;
        number = recent.numberOf(app);
    }

    App app() {
        return app;
    }

    void add(PlacedEvents.Run run) {
        PlacedEvents placed = run.of();
        UserId last = null;
        long lastPosition = PlacedEvents.UNKNOWN;
        for (int i = run.from(); i < run.to(); i++) {
            Event event = placed.events.get(i);
            long position = placed.positions[i];
            if (position == PlacedEvents.UNKNOWN) {
                lastPosition = event.user().equals(last) ? lastPosition : recent.positions.get(number, event.user());
                last = event.user();
                position = lastPosition;
            }
            if (position == PlacedEvents.UNKNOWN) {
                int stranger = strangers.computeIfAbsent(event.user(), user -> strangers.size());
                waiting.add(new Waiting(stranger, placed.days[i], event.combination()));
            } else {
                add(position, placed.days[i], event.combination());
            }
        }
    }

    /** The users who need a look-up. */
    List<UserId> strangers() {
        return List.copyOf(strangers.keySet());
    }

    /** Takes their positions. */
    void found(long[] positions) {
        strangers.forEach((user, index) -> recent.positions.put(number, user, positions[index]));
        waiting.forEach(event -> add(positions[event.stranger()], event.day(), event.combination()));
    }

    /** The partitions of all its users, those of repeats too. */
    IntStream partitions() {
        return partitions.stream();
    }

    /** The steps that write what is new. Names come first, so that no question meets a row whose names it would refuse. */
    List<Step> steps() {
        slices.forEach(this::write);
        ListUtils.partition(List.copyOf(names), MAX_NAMES).forEach(some -> steps.add(0, Step.names(app, some)));
        return steps;
    }

    private void add(long position, LocalDate day, Combination combination) {
        partitions.set(Position.partitionOf(Position.segmentOf(position)));
        int row = recent.combinations.of(combination);
        if (!recent.addRow(number, row, day, position)) {
            return;
        }
        if (recent.addNames(number, row)) {
            names.addAll(combination.names());
        }
        long place = day.toEpochDay() << Integer.SIZE | Position.segmentOf(position);
        Rows rows = slices.computeIfAbsent(place, key -> new Rows(recent.combinations));
        rows.add(row, Position.offsetOf(position));
        if (rows.size() == MAX_PAIRS) {
            write(place, rows);
            slices.remove(place);
        }
    }

    private void write(long place, Rows rows) {
        SliceId slice = new SliceId(app, LocalDate.ofEpochDay(place >> Integer.SIZE), (int) place);
        for (Piece piece : rows.pack()) {
            steps.add(Step.rows(slice, (Block) piece));
            compactor.wrote(slice, true);
        }
    }
}
