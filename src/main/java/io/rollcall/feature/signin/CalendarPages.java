package io.rollcall.feature.signin;

import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** Reads all the calendars of an app from the pages that years.lua keeps. Every method blocks. */
@Singleton
record CalendarPages(PageIndex index, RedisCalls calls) {
    /** {@code PAGE_USERS} in years.lua. */
    private static final int PAGE_USERS = 22;

    private static final int PAGES_AT_ONCE = 128;

    /** The numbers of one segment's pages, by year. */
    record Listed(int segment, SortedMap<Integer, Bits> byYear) {
        Bits numbers() {
            return byYear.values().stream().reduce(Bits.empty(), Bits::or);
        }

        /** The offsets that the pages have room for. */
        Bits users() {
            Union users = new Union();
            numbers().stream()
                    .forEach(page -> IntStream.range(
                                    page * PAGE_USERS, Math.min((page + 1) * PAGE_USERS, Position.SEGMENT_BITS))
                            .forEach(users::add));
            return users.bits();
        }
    }

    private record Page(int year, ByteBuffer bytes) {}

    /** By segment. */
    SortedMap<Integer, Listed> list(App app) {
        SortedMap<Integer, Listed> listed = new TreeMap<>();
        index.pages(app).forEach((segment, byYear) -> listed.put(segment, new Listed(segment, byYear)));
        return listed;
    }

    /** Gives each calendar on some pages with its user's offset, in rising order. Some may be empty. */
    void read(App app, Listed listed, ObjIntConsumer<Attendance> reader) {
        int[] numbers = listed.numbers().toArray();
        for (int from = 0; from < numbers.length; from += PAGES_AT_ONCE) {
            int[] some = Arrays.copyOfRange(numbers, from, Math.min(numbers.length, from + PAGES_AT_ONCE));
            fetch(app, listed, some).forEach((number, years) -> readPage(number, years, reader));
        }
    }

    /** By number, each page's years in rising order. */
    private SortedMap<Integer, List<Page>> fetch(App app, Listed listed, int[] numbers) {
        int partition = Position.partitionOf(listed.segment());
        SortedMap<Integer, List<Page>> pages = new TreeMap<>();
        listed.byYear().forEach((year, held) -> {
            int[] wanted = Arrays.stream(numbers).filter(held::contains).toArray();
            if (wanted.length == 0) {
                return;
            }
            String stem = app.prefix(partition) + "sign-ins:" + year + ":" + listed.segment() + ":";
            Call get = Call.to(partition, Command.MGET).bulk();
            Arrays.stream(wanted).forEach(number -> get.arg(stem + number));
            Response replies = calls.await(get);
            for (int i = 0; i < wanted.length; i++) {
                Response reply = replies.get(i);
                if (reply != null) {
                    pages.computeIfAbsent(wanted[i], number -> new ArrayList<>())
                            .add(new Page(year, ByteBuffer.wrap(reply.toBytes())));
                }
            }
        });
        return pages;
    }

    private static void readPage(int number, List<Page> years, ObjIntConsumer<Attendance> reader) {
        for (int user = 0; user < PAGE_USERS; user++) {
            Attendance days = new Attendance(
                    years.get(0).year(), years.get(years.size() - 1).year());
            for (Page page : years) {
                days.addYear(page.year(), page.bytes(), user * Attendance.YEAR_BYTES);
            }
            reader.accept(days, number * PAGE_USERS + user);
        }
    }
}
