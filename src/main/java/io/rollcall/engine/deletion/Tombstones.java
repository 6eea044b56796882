package io.rollcall.engine.deletion;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.journal.JournalSettings;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.Removal;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.time.RealTime;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Dated notes of what was deleted, so that no replay brings it back. Leave one before deleting anything. Every method
 * blocks.
 *
 * <p>Redis may lose a note along with the events that it covers, so each instance also remembers the recent ones, and
 * copies those of users to its {@link ErasureLog}.
 */
@Singleton
public final class Tombstones {
    /** An instance that stays away longer than this with a backlog must not be started again. */
    static final Duration KEPT = Duration.ofDays(90);

    private static final Script LEAVE = Script.irreplaceable("engine/deletion/tombstone.lua");

    private static final int PAGE = 1000;

    /** For clocks that differ, and for what is written a little out of its order. */
    public static final long MARGIN_MILLIS = 60_000;

    private record Dated(Removal removal, long at) {}

    private record Note(String incarnation, String text) {}

    /** What was deleted since some time. */
    public static final class Deletions {
        private final List<Dated> removals = new ArrayList<>();
        private final Map<String, Long> users = new HashMap<>();

        public boolean isEmpty() {
            return removals.isEmpty() && users.isEmpty();
        }

        /** What is left of an event that was taken at some time, or null if it has been deleted since. */
        public @Nullable Combination leave(Event event, LocalDate day, long takenAt) {
            Combination left = event.combination();
            for (Dated later : removals) {
                if (left != null
                        && takenAt <= later.at()
                        && later.removal().days().contains(day)) {
                    left = later.removal().leaves(left);
                }
            }
            return erased(event.user(), takenAt) ? null : left;
        }

        /** Whether either id of a link that was taken at some time has been erased since. */
        public boolean ended(IdLink link, long takenAt) {
            return erased(link.from(), takenAt) || erased(link.user(), takenAt);
        }

        /** Whether a user has been erased since something of theirs was taken. */
        public boolean erased(UserId user, long takenAt) {
            return !users.isEmpty() && takenAt <= users.getOrDefault(ErasedUser.digestOf(user), -1L);
        }

        private void add(String note, long at) {
            ErasedUser.parse(note)
                    .ifPresentOrElse(
                            user -> users.merge(user.digest(), at, Math::max),
                            () -> removals.add(new Dated(Removal.parse(note), at)));
        }
    }

    private final RedisCalls calls;
    private final Revisions revisions;
    private final Apps apps;
    private final ErasureLog erasures;
    private final long rememberedMillis;
    private final Map<Note, Long> remembered = new ConcurrentHashMap<>();
    private String revision = "";
    private long readAt;

    Tombstones(RedisCalls calls, Revisions revisions, Apps apps, ErasureLog erasures, JournalSettings settings) {
        this.calls = calls;
        this.revisions = revisions;
        this.apps = apps;
        rememberedMillis = settings.retention().multipliedBy(2).toMillis() + MARGIN_MILLIS;
        this.erasures = erasures;
        erasures.since(RealTime.CLOCK.millis() - rememberedMillis)
                .forEach(line -> remember(line.incarnation(), line.user().note(), line.at()));
    }

    public void leave(App app, Removal removal) {
        leave(app, removal.text(), RealTime.CLOCK.millis());
    }

    /** The note holds a digest of the id, not the id. */
    public void forUser(App app, UserId user, @Nullable Position position, boolean keepBan) {
        ErasureLog.Line line = new ErasureLog.Line(
                app.incarnation(),
                RealTime.CLOCK.millis(),
                new ErasedUser(ErasedUser.digestOf(user), position, keepBan),
                app.name());
        leave(app, line);
        erasures.append(List.of(line));
    }

    /** Leaves the note of an erasure, under the time at which that was made. */
    public void leave(App app, ErasureLog.Line erasure) {
        leave(app, erasure.user().note(), erasure.at());
    }

    /** Whether Redis still has the note of an erasure. */
    public boolean has(App app, ErasureLog.Line erasure) {
        Response at =
                calls.await(Call.of(Command.ZSCORE, key(app)).arg(erasure.user().note()));
        return at != null && at.toDouble() >= erasure.at();
    }

    /** The erasures that Redis has a note of, from a time in epoch milliseconds on. */
    public List<ErasureLog.Line> erasures(App app, long time) {
        List<ErasureLog.Line> lines = new ArrayList<>();
        read(
                app,
                time,
                (note, at) -> ErasedUser.parse(note)
                        .ifPresent(user -> lines.add(new ErasureLog.Line(app.incarnation(), at, user, app.name()))));
        return lines;
    }

    /** What was deleted at or after a time in epoch milliseconds. */
    public Deletions since(App app, long time) {
        Deletions deletions = new Deletions();
        read(app, time, deletions::add);
        remembered.forEach((note, at) -> {
            if (at >= time && note.incarnation().equals(app.incarnation())) {
                deletions.add(note.text(), at);
            }
        });
        return deletions;
    }

    /** Learns of the other instances' notes, and forgets old ones. Call it only while no replay is due. */
    public synchronized void refresh() {
        long now = RealTime.CLOCK.millis();
        String current = revisions.current();
        if (!current.equals(revision)) {
            apps.awaitReload();
            List<ErasureLog.Line> erased = new ArrayList<>();
            apps.all()
                    .forEach(app -> read(app, readAt - MARGIN_MILLIS, (text, at) -> {
                        if (remember(app.incarnation(), text, at)) {
                            ErasedUser.parse(text)
                                    .ifPresent(user ->
                                            erased.add(new ErasureLog.Line(app.incarnation(), at, user, app.name())));
                        }
                    }));
            erasures.append(erased);
            revision = current;
            readAt = now;
            remembered.values().removeIf(at -> at < now - rememberedMillis);
        }
    }

    /** Says whether the note is news. */
    private boolean remember(String incarnation, String text, long at) {
        Note note = new Note(incarnation, text);
        boolean news = at > remembered.getOrDefault(note, -1L);
        remembered.merge(note, at, Math::max);
        return news;
    }

    private void read(App app, long from, ObjLongConsumer<String> reader) {
        for (int skipped = 0; ; skipped += PAGE) {
            Response page = calls.await(Call.of(Command.ZRANGE, key(app))
                    .arg(from)
                    .args(List.of("+inf", "BYSCORE", "WITHSCORES", "LIMIT"))
                    .arg(skipped)
                    .arg(PAGE));
            for (int i = 0; i < page.size(); i += 2) {
                reader.accept(page.get(i).toString(), page.get(i + 1).toDouble().longValue());
            }
            if (page.size() < 2 * PAGE) {
                return;
            }
        }
    }

    private void leave(App app, String note, long at) {
        calls.await(LEAVE.on(Partitions.HOME).arg(key(app)).arg(note).arg(at).arg(at - KEPT.toMillis()));
        remember(app.incarnation(), note, at);
        revisions.advance(app);
        calls.awaitReplicas();
    }

    private static String key(App app) {
        return app.key(Partitions.HOME, "tombstones");
    }
}
