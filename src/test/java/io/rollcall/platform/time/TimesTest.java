package io.rollcall.platform.time;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rollcall.platform.errors.BadInput;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    @ParameterizedTest
    @ValueSource(strings = {"Europe/Paris", "UTC", "Etc/GMT+5", "America/Port-au-Prince", "GMT+05:30"})
    void readsAZonedDateTimeAsJavaWritesIt(String zone) {
        for (var text : List.of("2026-03-04T09:30:00Z", "2026-03-04T09:30:01.250Z")) {
            var instant = Instant.parse(text);

            assertEquals(
                    new Moment.Exact(instant),
                    Times.moment("time", instant.atZone(ZoneId.of(zone)).toString()));
        }
    }

    @Test
    void zonesNameNeedsItsOffset() {
        assertThrows(BadInput.class, () -> Times.moment("time", "2026-03-04T09:30[Europe/Paris]"));
    }
}
