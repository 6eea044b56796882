package io.rollcall.feature.signin;

import io.rollcall.platform.app.App;
import io.rollcall.platform.time.Days;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One user's make-ups. Each counts against the quota of the month in which it was made. */
record MakeUps(List<MakeUp> all) {
    record MakeUp(LocalDate day, YearMonth madeIn) {}

    /** From what make-ups.lua keeps. */
    static MakeUps unpack(ByteBuffer packed) {
        List<MakeUp> all = new ArrayList<>();
        while (packed.hasRemaining()) {
            LocalDate day = LocalDate.ofYearDay(packed.getShort(), packed.getShort());
            int month = packed.getInt();
            all.add(new MakeUp(day, YearMonth.of(month / 100, month % 100)));
        }
        return new MakeUps(all);
    }

    List<LocalDate> in(Days days) {
        return all.stream().map(MakeUp::day).filter(days::contains).sorted().toList();
    }

    /** Null if the app has no quota. */
    @Nullable
    Integer left(App app, LocalDate today) {
        Integer quota = app.settings().makeUpsPerMonth();
        long used = all.stream()
                .filter(makeUp -> makeUp.madeIn().equals(YearMonth.from(today)))
                .count();
        return quota == null ? null : (int) Math.max(0, quota - used);
    }
}
