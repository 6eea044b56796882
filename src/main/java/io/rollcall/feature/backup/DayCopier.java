package io.rollcall.feature.backup;

import io.rollcall.engine.days.DayIndex;
import io.rollcall.engine.days.DayIndexes;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.SliceHead;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.rows.Piece;
import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.time.DayNumbers;
import io.rollcall.platform.time.Days;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Copies an app's days as their rows, from Redis and the archive alike. Their index and windows stay behind. */
@Singleton
record DayCopier(RedisCalls calls, DayIndexes indexes, SliceReader slices) {
    /** Blocks. */
    void save(App app, Consumer<Part> file) {
        DayIndex index = indexes.of(app, EventFilter.ANY, Days.ALL);
        for (int segment : index.segments()) {
            // Those who were seen before come last, since a day may expire while the others are read.
            List<LocalDate> days = new ArrayList<>(index.daysWithData(segment, Days.ALL));
            days.add(Days.BEFORE_ALL);
            slices.read(index, segment, days, LocalDate.MAX, Wanted.ALL_ROWS, slice -> {
                SliceHead head = slice.head();
                for (Piece piece : slice.pieces()) {
                    file.accept(new Part.DayRows(
                            slice.day(),
                            segment,
                            head.has(SegmentDays.SINGLE_TAGS),
                            head.has(SegmentDays.ARCHIVED),
                            piece));
                }
            });
            Response expired = calls.await(
                    Call.of(Command.HGET, DayIndex.key(app, segment)).arg("expired"));
            if (expired != null) {
                file.accept(new Part.Expired(DayNumbers.day(expired.toInteger()), segment));
            }
        }
    }
}
