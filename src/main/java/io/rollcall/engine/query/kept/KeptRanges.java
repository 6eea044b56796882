package io.rollcall.engine.query.kept;

import io.rollcall.engine.kept.KeptIndexes;
import io.rollcall.engine.kept.KeptReader;
import io.rollcall.engine.query.JointReader;
import io.rollcall.platform.app.App;
import io.rollcall.platform.time.Days;
import jakarta.inject.Singleton;

/** Opens the kept events of some days for a question. */
@Singleton
public record KeptRanges(KeptIndexes indexes, KeptReader events, JointReader rows) {
    /** Call it after reading the question's {@link DayIndex}, so that it knows the events of all those rows. Blocks. */
    public KeptRange of(App app, Days days) {
        return new KeptRange(indexes.of(app, days), days, events, rows);
    }
}
