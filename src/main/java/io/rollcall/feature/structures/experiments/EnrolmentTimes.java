package io.rollcall.feature.structures.experiments;

import io.rollcall.engine.sets.Bits;
import io.rollcall.feature.structures.Definition;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Moment;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import java.time.Instant;
import java.util.List;
import org.apache.commons.collections4.ListUtils;

/**
 * When some users of one segment were enrolled. A time is stored as twice its milliseconds since 1899, plus one unless
 * only its day is known. So stored times sort as the times do, and 0 is left for a user whom an earlier release enrolled.
 */
final class EnrolmentTimes {
    static final long UNKNOWN = 0;

    /** As in {@code feature/structures/experiments/times.lua}. A page fills one size class of Redis's allocator. */
    private static final int USERS_A_PAGE = 168;

    private static final int BYTES = 6;
    private static final int PAGES_AT_ONCE = 128;
    private static final long ORIGIN = Instant.parse("1899-01-01T00:00:00Z").toEpochMilli();

    private final byte[][] pages = new byte[Position.SEGMENT_BITS / USERS_A_PAGE + 1][0];

    /** Blocks. */
    EnrolmentTimes(RedisCalls calls, Definition<Design> experiment, int segment, Bits users) {
        List<Integer> needed = users.stream()
                .map(offset -> offset / USERS_A_PAGE)
                .distinct()
                .boxed()
                .toList();
        for (List<Integer> some : ListUtils.partition(needed, PAGES_AT_ONCE)) {
            List<String> keys = some.stream()
                    .map(page -> experiment.key(Position.partitionOf(segment), "times", "" + segment, "" + page))
                    .toList();
            Response found = calls.await(Call.of(Command.MGET, keys.get(0))
                    .args(keys.subList(1, keys.size()))
                    .bulk());
            for (int i = 0; i < some.size(); i++) {
                if (found.get(i) != null) {
                    pages[some.get(i)] = found.get(i).toBytes();
                }
            }
        }
    }

    /** A user's time, as it is stored. */
    long of(int offset) {
        byte[] page = pages[offset / USERS_A_PAGE];
        int from = offset % USERS_A_PAGE * BYTES;
        long stored = UNKNOWN;
        for (int at = from; at < from + BYTES && from + BYTES <= page.length; at++) {
            stored = stored << Byte.SIZE | Byte.toUnsignedLong(page[at]);
        }
        return stored;
    }

    static long stored(AppCalendar calendar, Moment time) {
        return (calendar.instantOf(time).toEpochMilli() - ORIGIN) << 1 | (time instanceof Moment.Day ? 0 : 1);
    }

    /** The first epoch millisecond that a stored time can stand for. */
    static long earliest(long stored) {
        return (stored >> 1) + ORIGIN;
    }

    /** Whether a stored time is known to the millisecond. */
    static boolean isExact(long stored) {
        return (stored & 1) == 1;
    }
}
