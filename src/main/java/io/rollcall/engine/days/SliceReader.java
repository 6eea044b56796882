package io.rollcall.engine.days;

import io.rollcall.engine.archive.files.Archive;
import io.rollcall.engine.archive.files.DamagedFile;
import io.rollcall.engine.rows.Piece;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.time.DayNumbers;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Reads slices into the service, from Redis and the archive, with only a few in memory at a time. Every method blocks.
 *
 * <p>Users move while they are read: from a tail to packed blocks, to the archive, and to those who were seen before. So a
 * reader takes a slice's head in one step and then gets what that points to. If any of it has gone, it starts that slice
 * again.
 */
@Singleton
public record SliceReader(RedisCalls calls, Archive archive) {
    private static final Script HEADS = new Script("engine/days/heads.lua");
    private static final int HEADS_AT_ONCE = 128;
    private static final int RUN_BYTES = 1 << 20;
    private static final int RUN_FILES = 16;
    private static final int MAX_TRIES = 100;

    /** Gives a segment of each of some days, in their order. It fails if one from {@code needed} on has expired. */
    public void read(
            DayIndex index,
            int segment,
            List<LocalDate> days,
            LocalDate needed,
            Wanted wanted,
            Consumer<Slice> reader) {
        new Reading(index.app(), segment, days, needed, wanted).run(reader);
    }

    /** One slice. */
    public Slice read(SliceId id, Wanted wanted) {
        List<Slice> one = new ArrayList<>();
        new Reading(id.app(), id.segment(), List.of(id.day()), LocalDate.MAX, wanted).run(one::add);
        return one.get(0);
    }

    /** What a slice's rows consist of just now. */
    public SliceHead head(SliceId id) {
        return new Reading(id.app(), id.segment(), List.of(id.day()), LocalDate.MAX, Wanted.ALL_ROWS)
                .heads()
                .get(0);
    }

    /** Some of a slice's blocks, or none if any has gone. */
    List<Piece> blocks(SliceHead head, List<String> fields) {
        return new SliceFetch(calls, archive, Wanted.ALL_ROWS, List.of(head.inRedis(fields)))
                .await().stream().flatMap(slice -> slice.held().stream()).toList();
    }

    private final class Reading {
        private final App app;
        private final int segment;
        private final List<LocalDate> days;
        private final LocalDate needed;
        private final Wanted wanted;
        private final Set<String> damaged = new HashSet<>();
        private int done;

        Reading(App app, int segment, List<LocalDate> days, LocalDate needed, Wanted wanted) {
            this.app = app;
            this.segment = segment;
            this.days = days;
            this.needed = needed;
            this.wanted = wanted;
        }

        void run(Consumer<Slice> reader) {
            for (int tries = 0; done < days.size(); tries++) {
                if (tries == MAX_TRIES) {
                    throw new Busy(
                            "the day %s keeps changing while it is read; ask again shortly".formatted(days.get(done)));
                }
                int before = done;
                deliver(new ArrayDeque<>(heads()), reader);
                tries = done > before ? 0 : tries;
            }
        }

        private void deliver(Queue<SliceHead> heads, Consumer<Slice> reader) {
            for (SliceFetch next = null; next != null || !heads.isEmpty(); ) {
                if (next == null && heads.element().isLarge(wanted)) {
                    reader.accept(inParts(heads.remove()));
                    done++;
                    continue;
                }
                SliceFetch current = next == null ? fetch(heads) : next;
                next = canFetch(heads) ? fetch(heads) : null;
                List<Slice> slices = await(current);
                if (slices.isEmpty()) {
                    return;
                }
                slices.forEach(reader);
                done += slices.size();
            }
        }

        /** A file that has been replaced is deleted, so only one that the head names a second time is damaged. */
        private List<Slice> await(SliceFetch fetch) {
            try {
                return fetch.await();
            } catch (DamagedFile e) {
                if (!damaged.add(e.path())) {
                    throw e;
                }
                return List.of();
            }
        }

        private Slice inParts(SliceHead head) {
            Reading again = new Reading(app, segment, List.of(head.id().day()), needed, wanted);
            return new Slice(
                    head,
                    Map.of(),
                    List.of(),
                    List.of(),
                    () -> new LargeSlice(
                            calls, archive, wanted, head, () -> again.heads().get(0)));
        }

        private boolean canFetch(Queue<SliceHead> heads) {
            return !heads.isEmpty() && !heads.element().isLarge(wanted);
        }

        private SliceFetch fetch(Queue<SliceHead> heads) {
            List<SliceHead> run = new ArrayList<>();
            long bytes = 0;
            for (int files = 0; canFetch(heads) && bytes < RUN_BYTES && files < RUN_FILES; ) {
                SliceHead head = heads.remove();
                run.add(head);
                bytes += wanted.leaveLarge() ? head.bytes(wanted) / 8 : head.bytes(wanted);
                files += head.archived().isPresent() ? 1 : 0;
            }
            return new SliceFetch(calls, archive, wanted, run);
        }

        private List<SliceHead> heads() {
            int partition = Position.partitionOf(segment);
            Call call = HEADS.on(partition)
                    .arg(app.prefix(partition))
                    .arg(segment)
                    .arg(wanted.rows() ? 1 : 0)
                    .bulk();
            days.subList(done, Math.min(days.size(), done + HEADS_AT_ONCE))
                    .forEach(day -> call.arg(DayNumbers.of(day)));
            Response reply = calls.await(call);
            if (reply.get(1) != null
                    && !needed.isAfter(DayNumbers.day(reply.get(1).toInteger()))) {
                throw DayIndex.gone(
                        needed, DayNumbers.day(reply.get(1).toInteger()).plusDays(1));
            }
            String layoutStamp = reply.get(0) == null ? "" : reply.get(0).toString();
            List<SliceHead> heads = new ArrayList<>();
            for (int i = 2; i < reply.size(); i++) {
                heads.add(
                        SliceHead.parse(new SliceId(app, days.get(done + i - 2), segment), layoutStamp, reply.get(i)));
            }
            return heads;
        }
    }
}
