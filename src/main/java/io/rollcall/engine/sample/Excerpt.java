package io.rollcall.engine.sample;

import static io.rollcall.engine.sample.ChangeFormat.day;
import static io.rollcall.engine.sample.ChangeFormat.longs;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.rollcall.engine.sample.sketch.UserHash;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The users that one instance's copy holds for a question.
 *
 * @param firstDay the first day for which the copy can answer it
 * @param lastDay the app's last day with data, asked about or not; {@link LocalDate#MIN} if it has none
 * @param occurred whether each of its names and tags has any day at all
 */
record Excerpt(LogPosition cursor, LocalDate firstDay, LocalDate lastDay, boolean occurred, List<SampledDay> days) {
    /** All of a day's users whose hashes are under a limit, in rising order. */
    @SuppressWarnings("ArrayRecordComponent")
    record SampledDay(LocalDate day, long limit, long[] users) {
        /** From pairs in any order. */
        static SampledDay of(LocalDate day, long limit, LongStream pairs) {
            long[] users =
                    pairs.filter(pair -> pair < limit).map(UserHash::user).toArray();
            Arrays.sort(users);
            int size = 0;
            for (long user : users) {
                if (size == 0 || users[size - 1] != user) {
                    users[size++] = user;
                }
            }
            return new SampledDay(day, limit, Arrays.copyOf(users, size));
        }

        SampledDay plus(SampledDay other) {
            return of(
                    day,
                    Math.min(limit, other.limit),
                    LongStream.concat(Arrays.stream(users), Arrays.stream(other.users)));
        }
    }

    /** An excerpt, and the id of the instance that gave it. */
    record Signed(String instance, Excerpt excerpt) {
        static Signed read(byte[] bytes) {
            ByteBuf in = Unpooled.wrappedBuffer(bytes);
            String instance = ChangeFormat.text(in);
            LogPosition cursor = new LogPosition(in.readLong(), in.readLong());
            LocalDate lastDay = day(in);
            boolean occurred = in.readBoolean();
            LocalDate firstDay = day(in);
            List<SampledDay> days = new ArrayList<>();
            while (in.isReadable()) {
                days.add(new SampledDay(day(in), in.readLong(), longs(in)));
            }
            return new Signed(instance, new Excerpt(cursor, firstDay, lastDay, occurred, days));
        }

        byte[] write() {
            ByteBuf out = ChangeFormat.text(Unpooled.buffer(), instance)
                    .writeLong(excerpt.cursor().millis())
                    .writeLong(excerpt.cursor().sequence());
            day(out, excerpt.lastDay()).writeBoolean(excerpt.occurred());
            day(out, excerpt.firstDay());
            excerpt.days()
                    .forEach(sampled -> longs(day(out, sampled.day()).writeLong(sampled.limit()), sampled.users()));
            return ByteBufUtil.getBytes(out);
        }
    }
}
