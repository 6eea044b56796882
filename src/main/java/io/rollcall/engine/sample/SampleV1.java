package io.rollcall.engine.sample;

import static io.rollcall.engine.sample.ChangeFormat.day;
import static io.rollcall.engine.sample.ChangeFormat.text;
import static io.rollcall.engine.sample.sketch.SampledKeys.UNKNOWN;

import io.netty.buffer.ByteBuf;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.Removal;
import io.rollcall.engine.sample.sketch.SampledKeys;
import io.rollcall.engine.sample.sketch.Sketch;
import io.rollcall.engine.sample.sketch.UserHash;
import io.rollcall.platform.time.Days;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Reads version 1 of the sample. It had a sketch for each
 * <i>activity</i>: {@code all} or one event name, with no tag or one. See docs/changing/storage.md.
 */
final class SampleV1 {
    /** In a sketch of {@code all}: the user had an event with no name. */
    private static final long UNNAMED = 2;

    private SampleV1() {}

    /** What the change with this letter means in version 2. */
    static List<Change> read(byte kind, ByteBuf in) {
        String app = text(in);
        return switch (kind) {
            case 'U' -> users(app, text(in), day(in), in.readLong(), ChangeFormat.longs(in));
            case 'H' -> List.of(new Change.Horizon(app, day(in), day(in), LocalDate.MIN));
            case 'D' ->
                List.of(new Change.RemovedEvents(
                        app, 0, new Removal.OfDays(Combination.parse(text(in)).event(), new Days(day(in), day(in)))));
            case 'E' -> List.of(new Change.ErasedUser(app, 0, in.readLong()));
            default -> throw new IllegalStateException("The sample has a change of unknown kind " + kind);
        };
    }

    /** A user of {@code all} who had only named events has the unknown combination, in case those were given up. */
    private static List<Change> users(String app, String activity, LocalDate day, long limit, long[] hashes) {
        Combination combination = Combination.parse(activity);
        boolean named = combination.event() != null;
        long under = limit == Sketch.EVERYONE ? limit : UserHash.user(limit);
        Change users = new Change.Users(
                app,
                day,
                under == Sketch.EVERYONE ? Map.of() : Map.of(SampledKeys.event(combination.key()), under),
                new String[] {combination.key(), UNKNOWN},
                Arrays.stream(hashes)
                        .map(hash -> UserHash.pair(hash, named || (hash & UNNAMED) != 0 ? 0 : 1))
                        .toArray());
        return combination.tags().isEmpty()
                ? List.of(users)
                : List.of(users, Change.Horizon.ofTwoTags(app, day.plusDays(1)));
    }
}
