package io.rollcall.feature.admin;

import io.rollcall.engine.archive.ArchivedApps;
import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.bitmap.NamedSets;
import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.Tag;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.engine.query.DayReader;
import io.rollcall.engine.query.SegmentExecutor;
import io.rollcall.engine.traits.Trait;
import io.rollcall.engine.traits.TraitCodes;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Describes what an app holds. */
@Singleton
final class Inventory {
    /** Measuring walks all the keys in Redis. Where that is slow, the figures serve for a hundred times as long. */
    private static final Duration SLOW = Duration.ofSeconds(2);

    private static final int REUSE_FACTOR = 100;

    private record Measured(long users, Map<String, Long> bytes, Instant at, Instant reusedUntil, String revision) {}

    private final DayIndexes indexes;
    private final DayReader reader;
    private final Bitmaps bitmaps;
    private final NamedSets namedSets;
    private final SegmentExecutor executor;
    private final Vocabulary vocabulary;
    private final TraitCodes traitCodes;
    private final Footprint footprint;
    private final ArchivedApps archive;
    private final Revisions revisions;
    private final Clock clock;
    private final Map<String, Measured> slow = new ConcurrentHashMap<>();

    Inventory(
            DayIndexes indexes,
            DayReader reader,
            Bitmaps bitmaps,
            NamedSets namedSets,
            SegmentExecutor executor,
            Vocabulary vocabulary,
            TraitCodes traitCodes,
            Footprint footprint,
            ArchivedApps archive,
            Revisions revisions,
            Clock clock) {
        this.indexes = indexes;
        this.reader = reader;
        this.bitmaps = bitmaps;
        this.namedSets = namedSets;
        this.executor = executor;
        this.vocabulary = vocabulary;
        this.traitCodes = traitCodes;
        this.footprint = footprint;
        this.archive = archive;
        this.revisions = revisions;
        this.clock = clock;
    }

    /** Blocks. */
    AppDescription describe(App app) {
        Set<String> events = new TreeSet<>();
        Map<String, List<String>> tags = new TreeMap<>();
        for (String name : vocabulary.names(app)) {
            if (name.startsWith(",")) {
                Tag tag = Tag.ofPart(name);
                tags.computeIfAbsent(tag.key(), key -> new ArrayList<>()).add(tag.value());
            } else {
                events.add(
                        Objects.requireNonNull(Combination.parse(name).event()).text());
            }
        }
        Map<String, List<String>> traits = new TreeMap<>();
        for (Trait trait : traitCodes.all(app)) {
            traits.put(
                    trait.name(),
                    traitCodes.values(trait).values().stream()
                            .distinct()
                            .sorted()
                            .toList());
        }
        DayIndex index = indexes.of(app, EventFilter.ANY, Days.ALL);
        Measured measured = measure(index);
        return new AppDescription(
                app.name(),
                app.settings(),
                measured.users(),
                index.span().map(Days::first).orElse(null),
                index.span().map(Days::last).orElse(null),
                List.copyOf(events),
                tags,
                traits,
                measured.bytes(),
                measured.at());
    }

    private Measured measure(DayIndex index) {
        App app = index.app();
        Instant start = clock.instant();
        slow.values().removeIf(old -> old.reusedUntil().isBefore(start));
        // Every undo and erasure changes the revision.
        String revision = revisions.current(app).await().indefinitely();
        Measured known = slow.get(app.incarnation());
        if (known != null && known.revision().equals(revision)) {
            return known;
        }
        long users = users(index);
        Map<String, Long> bytes = footprint.of(app);
        long archived = archive.bytes(app);
        if (archived > 0) {
            bytes.put("archive", archived);
        }
        Duration took = Duration.between(start, clock.instant());
        Measured measured = new Measured(users, bytes, start, start.plus(took.multipliedBy(REUSE_FACTOR)), revision);
        if (took.compareTo(SLOW) > 0) {
            slow.put(app.incarnation(), measured);
        }
        return measured;
    }

    private long users(DayIndex index) {
        App app = index.app();
        List<Bitmap> others = namedSets.known(app);
        return executor.sum(bitmaps.segments(app), 1, segment -> new long[] {
            reader.seenBefore(index, segment, Days.ALL.last())
                    .or(bitmaps.union(app, others, segment))
                    .count()
        })[0];
    }
}
