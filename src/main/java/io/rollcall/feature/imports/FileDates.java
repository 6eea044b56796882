package io.rollcall.feature.imports;

import io.rollcall.feature.imports.rows.Place;
import io.rollcall.feature.imports.rows.RowReader;
import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.times.DateOrder;
import io.rollcall.platform.files.times.TimeScanner;
import io.rollcall.platform.files.times.TimeScanner.Kind;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Scans one file's times, and learns from them whether its dates have the day or the month first. */
final class FileDates {
    private final Convention<DateOrder> order;
    private final TimeScanner unordered = new TimeScanner(null);
    private TimeScanner scanner;

    FileDates(@Nullable DateOrder given) {
        order = new Convention<>(new Ask("dateOrder", List.of("DMY", "MDY")), given);
        scanner = given == null ? unordered : new TimeScanner(given);
    }

    Convention<DateOrder> order() {
        return order;
    }

    /** {@link Kind#AMBIGUOUS} only until some date has settled the order. */
    Kind scan(RowReader row, Supplier<Place> place) {
        Kind kind = row.scanTime(scanner);
        if (kind == Kind.AMBIGUOUS) {
            order.need(() -> say(row, place, "may have its day or its month first"));
        } else if (scanner == unordered
                || (kind == Kind.INVALID
                        && order.given() == null
                        && row.scanTime(unordered).isTime())) {
            learn(row, place);
        }
        return kind;
    }

    /** For a time that had to wait for the order. */
    Kind scan(String time) {
        return scanner.scan(time);
    }

    /** That of the last scan. */
    long value() {
        return scanner.value();
    }

    private void learn(RowReader row, Supplier<Place> place) {
        DateOrder shown = unordered.shown();
        if (shown != null) {
            order.prove(
                    shown, () -> say(row, place, shown == DateOrder.DMY ? "has its day first" : "has its month first"));
            if (scanner == unordered) {
                scanner = new TimeScanner(shown);
                row.scanTime(scanner);
            }
        }
    }

    private static String say(RowReader row, Supplier<Place> place, String what) {
        return "the date %s on %s %s".formatted(Refusal.quote(row.time()), place.get(), what);
    }
}
