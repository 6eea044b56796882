package io.rollcall.feature.signin;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.ingest.Recorder;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.model.EventName;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Idempotency;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Problem;
import io.rollcall.platform.ids.Bans;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Moment;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Daily sign-ins. Only Redis can tell which call was the first; the event that follows is recorded like any other. */
@Singleton
record SignIns(
        SignInQueue queue,
        RedisCalls calls,
        Idempotency idempotency,
        Dictionary dictionary,
        Recorder recorder,
        Apps apps,
        Bans bans,
        Clock clock)
        implements Erasable {
    static final Combination EVENT = Combination.of(new EventName("sign-in"), List.of());
    static final EventFilter FILTER = EventFilter.of(EVENT.event());

    private static final Script READ = new Script("feature/signin/read.lua");
    private static final Script TAKE_BACK = Script.irreplaceable("feature/signin/take-back.lua");
    private static final Script ERASE = Script.irreplaceable("feature/signin/erase.lua");

    /** @param date as the caller wrote it, if the time came from that: {@code yesterday} is another day after midnight */
    Uni<SignIn> signIn(
            App app,
            UserId user,
            @Nullable Moment time,
            @Nullable String date,
            @Nullable ZoneId zone,
            @Nullable String key) {
        String request = (date == null ? text(time) : date) + (zone == null ? "" : " " + zone.getId());
        String ticket = idempotency.ticket(key, request, "sign-in", user.text());
        SignInTime when = SignInTime.of(app, time, zone, clock.instant());
        Optional<BadInput> flaw = when.flaw(app.settings().makeUpDays());
        if (flaw.isPresent()) {
            return refuse(app, user, ticket, flaw.get());
        }
        Uni<SignIn> stored = app.settings().refuseBlacklisted()
                ? bans.isBanned(app, user)
                        .chain(banned ->
                                banned ? refuse(app, user, ticket, blacklisted(user)) : store(app, user, when, ticket))
                : store(app, user, when, ticket);
        return stored.onFailure(SignInQueue.AppChanged.class)
                .recoverWithUni(
                        () -> apps.recent(app.name()).chain(current -> signIn(current, user, time, date, zone, key)));
    }

    /** Blocks. */
    Attendance attendance(App app, UserId user, LocalDate today) {
        return Attendance.unpack(
                ByteBuffer.wrap(read(app, user).await().indefinitely().get(0).toBytes()), today);
    }

    Uni<SignInCalendar> calendar(App app, UserId user, Days days, LocalDate today) {
        return read(app, user).map(stored -> {
            Attendance all = Attendance.unpack(ByteBuffer.wrap(stored.get(0).toBytes()), today);
            MakeUps makeUps = MakeUps.unpack(ByteBuffer.wrap(stored.get(1).toBytes()));
            return new SignInCalendar(
                    all.in(days),
                    makeUps.in(days),
                    all.streak(today),
                    all.longestStreak(),
                    all.totalDays(),
                    makeUps.left(app, today));
        });
    }

    /** Takes one day out of a user's calendar, and leaves its event. */
    Uni<TakenBack> takeBack(App app, UserId user, LocalDate date, @Nullable ZoneId zone) {
        LocalDate today = SignInTime.today(app, zone, clock.instant());
        return dictionary
                .at(
                        app,
                        user,
                        address -> calls.durably(
                                address.call(TAKE_BACK, app).arg(date.getYear()).arg(date.getDayOfYear())))
                .map(reply -> {
                    ByteBuffer packed = ByteBuffer.wrap(reply.toBytes());
                    boolean removed = packed.get() == 1;
                    Attendance left = Attendance.unpack(packed, today);
                    return new TakenBack(removed, left.streak(today), left.longestStreak(), left.totalDays());
                });
    }

    @Override
    public Map<String, ?> describe(App app, UserId user, @Nullable Position position) {
        SignInCalendar all =
                calendar(app, user, Days.ALL, app.today(clock)).await().indefinitely();
        return Map.of("signIns", all.days(), "madeUp", all.madeUp());
    }

    @Override
    public void erase(App app, UserId user, @Nullable Position position) {
        if (position != null) {
            Call call = ERASE.on(position.partition()).arg(app.prefix(position.partition()));
            calls.awaitDurably(call.arg(position.segment()).arg(position.offset()));
        }
    }

    /** A user's years, and then their make-ups. */
    private Uni<Response> read(App app, UserId user) {
        return dictionary.at(app, user, address -> calls.send(address.call(READ, app)));
    }

    private Uni<SignIn> store(App app, UserId user, SignInTime when, String ticket) {
        recorder.requireRoom();
        return dictionary
                .at(app, user, address -> queue.send(app, address, when, ticket))
                .chain(reply -> {
                    byte[] answer = Idempotency.answer(reply).toBytes();
                    Moment eventDay = new Moment.Day(
                            SignInTime.unpack(ByteBuffer.wrap(answer)).eventDay());
                    return recorder.record(app, new Event(user, eventDay, EVENT))
                            .replaceWith(SignIn.unpack(answer));
                });
    }

    /** A repeat still gets its first answer, since midnight or a ban may have come between the two. */
    private Uni<SignIn> refuse(App app, UserId user, String ticket, RuntimeException refusal) {
        return ticket.isEmpty()
                ? Uni.createFrom().failure(refusal)
                : dictionary
                        .find(app, user)
                        .chain(position -> idempotency.recall(
                                app, position.map(Position::partition).orElse(Partitions.HOME), ticket))
                        .map(first ->
                                SignIn.unpack(first.orElseThrow(() -> refusal).toBytes()));
    }

    private static RuntimeException blacklisted(UserId user) {
        return new Problem.Raised(
                403,
                "user %s is on the blacklist, and the app's refuseBlacklisted is true".formatted(quote(user.text())));
    }

    /** A repeat must say this again. Its fingerprint is stored, so it cannot rest on a record's {@code toString}. */
    private static String text(@Nullable Moment time) {
        if (time instanceof Moment.Exact exact) {
            return exact.instant().toString();
        } else if (time instanceof Moment.Local local) {
            return local.time().toString();
        }
        return time instanceof Moment.Day day ? day.date().toString() : "now";
    }
}
