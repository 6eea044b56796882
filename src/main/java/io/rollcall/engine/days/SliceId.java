package io.rollcall.engine.days;

import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Stamps;
import io.rollcall.platform.time.DayNumbers;
import io.vertx.redis.client.Command;
import java.time.LocalDate;
import org.apache.commons.codec.digest.DigestUtils;

/** A slice: one segment of one day of an app. It is the unit in which days are written, read, archived and edited. */
public record SliceId(App app, LocalDate day, int segment) {
    public int partition() {
        return Position.partitionOf(segment);
    }

    /** Begins a call to a script whose first arguments are the prefix, the day, the segment and a new stamp. */
    public Call call(Script script) {
        return script.on(partition())
                .arg(app.prefix(partition()))
                .arg(DayNumbers.of(day))
                .arg(segment)
                .arg(Stamps.random())
                .bulk();
    }

    /** The call that notes, in a segment that has no such note yet, that the days up to this one have expired. */
    public Call notingExpiry() {
        return Call.evenAtMaxmemory(Command.HSETNX, DayIndex.key(app, segment))
                .arg("expired")
                .arg(DayNumbers.of(day));
    }

    /** The key of a crowd's bitmap or, for {@link Slice#EVERYONE}, of everyone's. See {@code engine/days/slices.lua}. */
    public String bitmapKey(String field) {
        return field.equals(Slice.EVERYONE)
                ? key("day:")
                : eventsKey() + ":" + DigestUtils.sha1Hex(field.substring(1)).substring(0, 20);
    }

    String eventsKey() {
        return key("events:");
    }

    private String key(String kind) {
        return app.prefix(partition()) + kind + DayNumbers.of(day) + ":" + segment;
    }
}
