package io.rollcall.feature.signin;

import static io.rollcall.platform.errors.Refusal.quote;
import static java.util.stream.Collectors.groupingBy;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.write.Loader;
import io.rollcall.engine.write.Loaders;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.files.times.DateOrder;
import io.rollcall.platform.files.times.DayFinder;
import io.rollcall.platform.files.times.TimeScanner;
import io.rollcall.platform.ids.Address;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.time.Moment;
import io.rollcall.platform.time.Times;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.collections4.ListUtils;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Takes over the sign-ins that another system holds. It only adds days, so it can be run again. */
@Singleton
record SignInImports(RedisCalls calls, Loaders loaders, Dictionary dictionary, Clock clock) {
    private static final Script MERGE = Script.irreplaceable("feature/signin/merge.lua");
    private static final int MERGED_AT_ONCE = 48;

    /** One user's days, as a request gives them. */
    @Schema(name = "PastSignIns", examples = "{\"user\": \"42\", \"days\": [\"2026-03-01\", \"2026-03-02\"]}")
    public record Entry(@Nullable String user, @Nullable List<String> days) {}

    /** The entries and days that a request held, whether or not they were new. */
    public record Imported(int users, long days) {}

    private record Checked(UserId user, List<LocalDate> days) {}

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Year(Address user, int number, byte[] bitmap) {}

    /** Checks every entry before it writes any. Blocks. */
    Imported load(App app, List<Entry> entries) {
        // A user who lives east of the app may have signed in for its tomorrow.
        LocalDate latest = app.today(clock).plusDays(1);
        TimeScanner dates = new TimeScanner(provenOrder(entries));
        DayFinder finder = new DayFinder(app.calendar(), app.calendar().zone(), clock);
        List<Checked> users = new ArrayList<>();
        for (Entry entry : entries) {
            try {
                users.add(check(entry, day -> dayOf(day, dates, finder), latest));
            } catch (BadInput e) {
                throw new BadInput("entry %d: %s".formatted(users.size() + 1, e.detail()));
            }
        }
        long days = users.stream().mapToLong(user -> user.days().size()).sum();
        if (days > 0) {
            Loader events = loaders.open(app);
            mergeYears(app, users);
            users.stream()
                    .filter(next -> !next.user().meansNoUser(app))
                    .forEach(next -> next.days()
                            .forEach(day ->
                                    events.add(new Event(next.user(), new Moment.Day(day), SignIns.EVENT), day)));
            events.finish();
        }
        return new Imported(users.size(), days);
    }

    /** The order of day and month that some dates prove and none contradicts. */
    private static @Nullable DateOrder provenOrder(List<Entry> entries) {
        TimeScanner dates = new TimeScanner(null);
        Set<DateOrder> proven = EnumSet.noneOf(DateOrder.class);
        for (Entry entry : entries) {
            for (String day : Objects.requireNonNullElse(entry.days(), List.<String>of())) {
                dates.scan(day.strip());
                DateOrder shown = dates.shown();
                if (shown != null) {
                    proven.add(shown);
                }
            }
        }
        return proven.size() == 1 ? proven.iterator().next() : null;
    }

    /** A time counts on the app's day, as that of a sign-in with no {@code timeZone} does. */
    private static LocalDate dayOf(String text, TimeScanner dates, DayFinder finder) {
        TimeScanner.Kind kind = dates.scan(text.strip());
        return switch (kind) {
            case DATE -> Times.inRange("day", text, LocalDate.ofEpochDay(dates.value()));
            case AMBIGUOUS ->
                throw new BadInput("day %s may have its day or its month first; write the days like 2026-12-25"
                        .formatted(quote(text)));
            case LOCAL, INSTANT, EPOCH -> finder.dayOf(kind, dates.value());
            case INVALID -> throw new BadInput("day %s is not a date; write it like 2026-12-25".formatted(quote(text)));
        };
    }

    private static Checked check(Entry entry, Function<String, LocalDate> dayOf, LocalDate latest) {
        String user = entry.user();
        List<String> given = entry.days();
        if (user == null || given == null) {
            throw new BadInput("%s is missing; write it like {\"user\": \"42\", \"days\": [\"2026-01-30\"]}"
                    .formatted(user == null ? "user" : "days"));
        }
        List<LocalDate> days = given.stream().map(dayOf).toList();
        for (LocalDate day : days) {
            if (day.isAfter(latest)) {
                throw new BadInput("day %s is in the future; use none after %s".formatted(day, latest));
            }
        }
        return new Checked(UserId.parse(user), days);
    }

    private void mergeYears(App app, List<Checked> users) {
        Iterator<Position> positions = dictionary
                .assignAll(app, users.stream().map(Checked::user).toList())
                .iterator();
        users.stream()
                .<Year>mapMulti((next, years) -> {
                    Address address = positions.next();
                    Attendance.bitmapsOf(next.days())
                            .forEach((year, bitmap) -> years.accept(new Year(address, year, bitmap)));
                })
                .collect(groupingBy(year -> year.user().partition()))
                .forEach((partition, years) ->
                        ListUtils.partition(years, MERGED_AT_ONCE).forEach(some -> merge(app, partition, some)));
    }

    private void merge(App app, int partition, List<Year> years) {
        Call call = MERGE.on(partition).arg(app.prefix(partition)).arg(partition);
        years.forEach(year -> call.arg(year.user().token()).arg(year.number()).arg(year.bitmap()));
        calls.await(call.bulk());
    }
}
