package io.rollcall.engine.kept;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.engine.days.Leases;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.deletion.DayRemovals;
import io.rollcall.engine.kept.blocks.Labeller;
import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.ImportIds;
import io.rollcall.engine.model.Removal;
import io.rollcall.engine.rows.CombinationNumbers;
import io.rollcall.engine.write.Loader;
import io.rollcall.engine.write.Loaders;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.time.Days;
import io.rollcall.testing.TestApp;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Writes and reads an app's kept events below its routes. */
@Singleton
class Keeping {
    @Inject
    Apps apps;

    @Inject
    Loaders loaders;

    @Inject
    DayRemovals removals;

    @Inject
    Dictionary dictionary;

    @Inject
    KeptIndexes indexes;

    @Inject
    KeptReader reader;

    @Inject
    KeptCompactor compactor;

    @Inject
    Leases leases;

    @Inject
    Clock clock;

    App of(TestApp app) {
        return apps.get(app.name());
    }

    KeptIndex index(TestApp app) {
        return indexes.of(of(app), Days.ALL);
    }

    void post(TestApp app, List<Sent> events) {
        assertTrue(ok(app.post("events", events.stream().map(Sent::json).toList()))
                .asString()
                .contains("\"rejected\":0"));
    }

    /** Returns the import's id. */
    String load(TestApp app, Iterable<Sent> events) {
        String id = ImportIds.fresh(clock);
        Loader loader = loaders.open(of(app));
        events.forEach(event -> loader.add(event.event(id), event.day()));
        loader.finish();
        return id;
    }

    void undo(TestApp app, String importId) {
        removals.remove(of(app), new Removal.OfImport(importId, Days.ALL));
    }

    void compact(TestApp app) {
        eachSlice(app, slice -> compactor.compact(slice, true));
    }

    void eachSlice(TestApp app, Consumer<SliceId> work) {
        try (var lease = leases.await(of(app).incarnation())) {
            index(app).slices(Days.ALL, KeptIndex.KeptDay::hasEvents).forEach(work);
        }
    }

    long total(TestApp app) {
        var index = index(app);
        long total = 0;
        for (int segment : index.segments()) {
            for (var event = reader.byDay(index, segment, Days.ALL, new Labeller(parts -> 0)); event.next(); ) {
                total += event.count();
            }
        }
        return total;
    }

    /** How often each event counts, with no id. It checks their order too. */
    Map<Sent, Integer> events(TestApp app) {
        var index = index(app);
        var numbers = new CombinationNumbers();
        var labeller = new Labeller(parts -> numbers.of(String.join("", parts)));
        Map<Sent, Integer> events = new HashMap<>();
        for (int segment : index.segments()) {
            long[] last = {-1, 0};
            String user = null;
            for (var event = reader.byUser(index, segment, Days.ALL, labeller); event.next(); ) {
                long millis = event.hasTime() ? event.millis() : event.day().toEpochDay() * 86_400_000;
                assertTrue(event.user() > last[0] || (event.user() == last[0] && millis >= last[1]));
                if (event.user() != last[0] && segment != KeptIndex.GUESTS) {
                    user = dictionary
                            .identify(index.app(), segment, new int[] {event.user()})
                            .get(0)
                            .text();
                }
                last = new long[] {event.user(), millis};
                assertEquals(null, events.put(sent(user, numbers.get(event.label()), event), event.count()));
            }
        }
        return events;
    }

    private static Sent sent(String user, Combination combination, KeptCursor event) {
        LocalDate day = event.day();
        return new Sent(
                user,
                combination.event() == null ? null : combination.event().text(),
                combination.tags().isEmpty() ? null : combination.tags().get(0).value(),
                event.hasTime() ? Instant.ofEpochMilli(event.millis()).toString() : day.toString(),
                event.amount() == Amounts.NONE
                        ? null
                        : Amounts.decimal(event.amount()).toString(),
                null);
    }
}
