package io.rollcall.engine.query;

import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.rows.RowSelector;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/** Reads the users of several selections side by side, and fetches a day's rows once for all of them. */
@Singleton
public record JointReader(SliceReader slices) {
    private static final int EVERYONE_AHEAD = 32;

    /**
     * Gives, for each day in order, the users of each selection's groups in one segment. Days with no data may be left
     * out. Every index must hold all the days. Blocks.
     */
    public void days(
            List<SelectedEvents> selections, int segment, Days within, BiConsumer<LocalDate, List<List<Bits>>> reader) {
        selections.forEach(selection -> selection.index().requireKept(within.first()));
        List<LocalDate> days = selections.stream()
                .flatMap(selection -> selection.index().daysWithData(segment, within).stream())
                .distinct()
                .sorted()
                .toList();
        List<Reading> readings = new ArrayList<>();
        IntStream.range(0, selections.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        n -> selections.get(n).needsRows() ? 1 : 0, TreeMap::new, Collectors.toList()))
                .values()
                .forEach(places -> readings.add(new Reading(selections, places, segment, within.first())));
        // The last reading, which is the large one, is passed on as it comes. The others are held for a run of days.
        Reading last = readings.remove(readings.size() - 1);
        int run = readings.isEmpty() ? Integer.MAX_VALUE / 2 : EVERYONE_AHEAD;
        for (List<LocalDate> some : ListUtils.partition(days, run)) {
            Map<LocalDate, List<List<Bits>>> open = new HashMap<>();
            Function<LocalDate, List<List<Bits>>> usersOn = day -> open.computeIfAbsent(
                    day, key -> new ArrayList<>(Collections.nCopies(selections.size(), List.of())));
            readings.forEach(reading -> reading.read(some, usersOn, day -> {}));
            last.read(some, usersOn, day -> {
                reader.accept(day, usersOn.apply(day));
                open.remove(day);
            });
        }
    }

    /** One pass over some days, for the selections at some places of the list. */
    private final class Reading {
        private final List<SelectedEvents> selections;
        private final List<Integer> places;
        private final List<RowSelector> selectors;
        private final int segment;
        private final LocalDate needed;

        Reading(List<SelectedEvents> all, List<Integer> places, int segment, LocalDate needed) {
            this.places = places;
            this.segment = segment;
            this.needed = needed;
            selections = places.stream().map(all::get).toList();
            selectors = selections.stream().map(SelectedEvents::selector).toList();
        }

        void read(List<LocalDate> days, Function<LocalDate, List<List<Bits>>> usersOn, Consumer<LocalDate> done) {
            Wanted wanted =
                    selections.get(0).needsRows() ? new Wanted(true, this::matches, true, false) : Wanted.EVERYONE;
            slices.read(selections.get(0).index(), segment, days, needed, wanted, slice -> {
                Iterable<Piece> pieces = slice.pieces();
                for (int i = 0; i < places.size(); i++) {
                    usersOn.apply(slice.day()).set(places.get(i), groups(i, pieces));
                }
                done.accept(slice.day());
            });
        }

        private boolean matches(Combination combination) {
            return selections.stream().anyMatch(selection -> selection.matches(combination));
        }

        private List<Bits> groups(int i, Iterable<Piece> pieces) {
            List<Union> groups = Stream.generate(Union::new)
                    .limit(selections.get(i).split().groups())
                    .toList();
            pieces.forEach(piece -> selectors.get(i).select(piece, groups::get));
            return groups.stream().map(Union::bits).toList();
        }
    }
}
