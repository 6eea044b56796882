package io.rollcall.feature.imports;

import io.rollcall.feature.imports.Labels.Label;
import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.times.DateOrder;
import io.rollcall.platform.files.times.TimeScanner;
import io.rollcall.platform.ids.UserId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows that are held back until they have shown that the file is fit to write, and how its dates are meant. */
final class FirstRows {
    static final int COUNT = 10_000;

    record Row(Place place, UserId user, String time, Label label) {
        String where() {
            return "%s on %s".formatted(Refusal.quote(time), place);
        }
    }

    private final List<Row> rows = new ArrayList<>();

    void add(Row row) {
        rows.add(row);
    }

    List<Row> rows() {
        return rows;
    }

    /** The order that the dates prove; null if none of them needs one. Refuses if they leave it open. */
    @Nullable
    DateOrder dateOrder() {
        TimeScanner scanner = new TimeScanner(null);
        Map<DateOrder, Row> proofs = new EnumMap<>(DateOrder.class);
        Row ambiguous = null;
        for (Row row : rows) {
            boolean open = scanner.scan(row.time()) == TimeScanner.Kind.AMBIGUOUS;
            DateOrder shown = scanner.shown();
            if (shown != null) {
                proofs.putIfAbsent(shown, row);
            } else if (open && ambiguous == null) {
                ambiguous = row;
            }
        }
        Row dayFirst = proofs.get(DateOrder.DMY);
        Row monthFirst = proofs.get(DateOrder.MDY);
        if (dayFirst != null && monthFirst != null) {
            throw refusal("%s has its day first, but %s its month".formatted(dayFirst.where(), monthFirst.where()));
        }
        if (proofs.isEmpty() && ambiguous != null) {
            throw refusal("%s may have its day or its month first, and none of the first rows tells which"
                    .formatted(ambiguous.where()));
        }
        return dayFirst != null ? DateOrder.DMY : monthFirst != null ? DateOrder.MDY : null;
    }

    private static BadInput refusal(String why) {
        return new Ask("dateOrder", List.of("DMY", "MDY"))
                .refusal("the date %s; pass dateOrder=DMY or dateOrder=MDY. Nothing was written".formatted(why));
    }
}
