package io.rollcall.engine.deletion;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Names;
import io.rollcall.engine.model.Removal;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.commons.collections4.ListUtils;
import org.jboss.logging.Logger;

/** Frees the event names and tag values that no row has any more. */
@Singleton
record UnusedNames(
        Vocabulary vocabulary, DayIndexes indexes, SliceReader reader, KeptRemovals kept, Revisions revisions) {
    private static final int DAYS_AT_ONCE = 8;

    /** With more history than this, a name that may be unused keeps its place: an undo should not read years of days. */
    private static final int MAX_SLICES = 8192;

    private static final Logger LOG = Logger.getLogger(UnusedNames.class);

    private record Run(int segment, List<LocalDate> days) {}

    /** Blocks. It reads days from the latest back, until it has met every name. */
    void free(App app, Removal removal) {
        Set<String> unmet = new HashSet<>(vocabulary.names(app));
        DayIndex before = indexes.of(app, EventFilter.ANY, Days.ALL);
        // Deleting a tag has read every day anyway.
        int most = removal instanceof Removal.OfTag ? Integer.MAX_VALUE : MAX_SLICES;
        try {
            if (!strikeOff(unmet, before, before::of, most)) {
                return;
            }
        } catch (Unavailable e) {
            LOG.debugf("Keeping all names, since a day cannot be read: %s", e.detail());
            return;
        }
        if (unmet.isEmpty()) {
            return;
        }
        vocabulary.remove(app, unmet);
        revisions.advance(app);

        // From the new revision on, a writer adds its names again. One that wrote just before it has not.
        Set<String> back = new HashSet<>(unmet);
        DayIndex after = indexes.of(app, EventFilter.ANY, Days.ALL);
        strikeOff(
                unmet,
                after,
                segment -> after.of(segment).changedSince(before.of(segment).entries()),
                Integer.MAX_VALUE);
        back.removeAll(unmet);
        vocabulary.add(app, back);
    }

    /** False if it gave up, with more than so many slices to read. */
    private boolean strikeOff(Set<String> unmet, DayIndex index, IntFunction<SegmentDays> days, int most) {
        kept.strikeOffGuests(index.app(), unmet);
        List<Run> runs = new ArrayList<>();
        for (int segment : index.segments()) {
            List<LocalDate> latestFirst =
                    new ArrayList<>(days.apply(segment).daysWith(SegmentDays.LABELLED | SegmentDays.ARCHIVED));
            Collections.reverse(latestFirst);
            ListUtils.partition(latestFirst, DAYS_AT_ONCE).forEach(some -> runs.add(new Run(segment, some)));
        }
        runs.sort(Comparator.comparing((Run run) -> run.days().get(0)).reversed());
        Consumer<String> meet = name -> unmet.remove(Names.composedPart(name));
        // A crowd's combination is all that is needed of it, and that is known without fetching it.
        Predicate<Combination> noting = crowd -> {
            crowd.names().forEach(meet);
            return false;
        };
        int read = 0;
        for (Iterator<Run> left = runs.iterator(); left.hasNext() && !unmet.isEmpty(); ) {
            Run run = left.next();
            read += run.days().size();
            if (read > most) {
                return false;
            }
            reader.read(
                    index,
                    run.segment(),
                    run.days(),
                    LocalDate.MAX,
                    new Wanted(true, noting, true, false),
                    slice ->
                            slice.pieces().forEach(block -> block.rows().names().forEach(meet)));
        }
        return true;
    }
}
