package io.rollcall.engine.journal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.engine.model.Combination;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Moment;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EventSpoolTest {
    private static final Moment DAY = new Moment.Day(LocalDate.of(2026, 3, 31));

    @Test
    void pilesThatOutgrowMemoryComeBackWholeAndInOrder() {
        var events = IntStream.range(0, 5000)
                .mapToObj(n -> new Event(UserId.of(n), DAY, Combination.PLAIN))
                .toList();
        try (var spool = new EventSpool(64)) {
            for (int n = 0; n < events.size(); n++) {
                spool.add(n / 2500, events.get(n), linkTo(events.get(n)));
            }

            var batches = new ArrayList<Batch>();
            spool.read(1, batches::add);

            assertTrue(batches.size() > 1);
            assertEquals(
                    events.subList(2500, 5000),
                    batches.stream().flatMap(batch -> batch.events().stream()).toList());
            batches.forEach(batch -> assertEquals(
                    batch.events().stream().map(EventSpoolTest::linkTo).toList(), batch.links()));
        }
    }

    private static IdLink linkTo(Event event) {
        return new IdLink(new UserId.Anonymous(event.user()), event.user());
    }
}
