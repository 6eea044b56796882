package io.rollcall.engine.days;

import io.rollcall.engine.archive.files.Archive;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Block;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import io.vertx.core.buffer.impl.BufferImpl;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets what the heads of a run of slices point to. Its requests go out when it is made, so that they are under way while
 * the run before it is counted.
 */
final class SliceFetch {
    /** A smaller bitmap is fetched sooner than a script is run on it. */
    private static final int LARGE_BYTES = 32 << 10;

    /** The client's work on a reply grows with the square of its size. */
    private static final int REPLY_BYTES = 256 << 10;

    /** About what is asked for at once. Only a slice with many crowds has more. */
    private static final int WAVE_BYTES = 4 << 20;

    /** Once a slice has this many pieces, its further crowds are held {@link Crowd#compact compact}. */
    private static final int MAX_BITMAPS = 32;

    /** @param taker takes the reply, and says whether all that was asked for is still there */
    private record Request(Call call, int bytes, Predicate<@Nullable Response> taker) {}

    private record Wave(List<Request> requests, CompletableFuture<List<Response>> replies) {}

    private final RedisCalls calls;
    private final Archive archive;
    private final Wanted wanted;
    private final List<Slice> slices = new ArrayList<>();
    private final Queue<Request> unsent = new ArrayDeque<>();
    private final List<Supplier<List<Runnable>>> files = new ArrayList<>();
    private Wave wave;

    SliceFetch(RedisCalls calls, Archive archive, Wanted wanted, List<SliceHead> heads) {
        this.calls = calls;
        this.archive = archive;
        this.wanted = wanted;
        heads.forEach(this::plan);
        if (!unsent.isEmpty()) {
            // Last on the same connection, so it speaks for all the requests before it.
            SliceHead head = heads.get(0);
            request(
                    Call.of(
                                    Command.HGET,
                                    DayIndex.key(head.id().app(), head.id().segment()))
                            .arg("moves"),
                    0,
                    layoutStamp -> head.layoutStamp().equals(layoutStamp == null ? "" : layoutStamp.toString()));
        }
        wave = send();
    }

    /** Blocks for the slices. There are none if something has moved since their heads were read. */
    List<Slice> await() {
        for (; !wave.requests().isEmpty(); wave = send()) {
            List<Response> found =
                    Uni.createFrom().completionStage(wave.replies()).await().indefinitely();
            for (int i = 0; i < found.size(); i++) {
                if (!wave.requests().get(i).taker().test(found.get(i))) {
                    return List.of();
                }
            }
        }
        files.stream().flatMap(table -> table.get().stream()).toList().forEach(Runnable::run);
        return slices;
    }

    private Wave send() {
        List<Request> requests = new ArrayList<>();
        for (int bytes = 0; bytes < WAVE_BYTES && !unsent.isEmpty(); ) {
            Request request = unsent.remove();
            requests.add(request);
            bytes += request.bytes();
        }
        return new Wave(
                requests,
                Future.all(requests.stream()
                                .map(request -> calls.submit(request.call()))
                                .toList())
                        .map(all -> all.<Response>list())
                        .toCompletionStage()
                        .toCompletableFuture());
    }

    private void plan(SliceHead head) {
        Slice slice = new Slice(head, new LinkedHashMap<>(), new ArrayList<>(), new ArrayList<>());
        slices.add(slice);
        Combination only = head.only();
        if (only != null && wanted.crowds().test(only)) {
            if (head.bitmapBytes() > 0) {
                planBitmap(slice, Slice.EVERYONE, only, head.bitmapBytes());
            } else {
                slice.inRedis().put(Slice.EVERYONE, new Crowd(only, head.few()));
            }
        }
        List<String> blocks = new ArrayList<>();
        int bytes = 0;
        for (int i = 0; i < head.small().size(); i++) {
            slice.inRedis().put(head.fields().get(i), head.small().get(i));
        }
        for (String field : head.small().isEmpty() ? head.fields() : List.<String>of()) {
            if (!SliceHead.isCrowd(field)) {
                blocks.add(field);
                bytes += SliceHead.bytesOf(field);
            } else if (wanted.crowds().test(SliceHead.crowdOf(field))) {
                planBitmap(slice, field, SliceHead.crowdOf(field), SliceHead.bytesOf(field));
            }
            if (bytes >= REPLY_BYTES) {
                planBlocks(slice, blocks);
                blocks = new ArrayList<>();
                bytes = 0;
            }
        }
        planBlocks(slice, blocks);
        head.archived().filter(location -> wanted.archived()).ifPresent(location -> planFile(slice, location));
    }

    private void planBitmap(Slice slice, String field, Combination combination, int bytes) {
        String key = slice.head().id().bitmapKey(field);
        if (wanted.leaveLarge() && bytes >= LARGE_BYTES) {
            slice.keysLeft().add(key);
            return;
        }
        request(Call.of(Command.GET, key), bytes, bitmap -> {
            if (bitmap != null) {
                Bits users = Bits.fromRedis(
                        ((BufferImpl) bitmap.toBuffer()).byteBuf().nioBuffer());
                slice.inRedis().put(field, crowd(slice, combination, users));
            }
            return bitmap != null;
        });
    }

    private void planBlocks(Slice slice, List<String> fields) {
        if (fields.isEmpty()) {
            return;
        }
        int bytes = fields.stream().mapToInt(SliceHead::bytesOf).sum();
        request(Call.of(Command.HMGET, slice.head().id().eventsKey()).args(fields), bytes, reply -> {
            for (int i = 0; i < fields.size(); i++) {
                Response block = Objects.requireNonNull(reply).get(i);
                if (block == null) {
                    return false;
                }
                slice.inRedis().put(fields.get(i), new Block(block.toBytes()));
            }
            return true;
        });
    }

    /** Every table of the run is asked for before any crowd, and every crowd before any is waited for. */
    private void planFile(Slice slice, ArchivedSlice location) {
        SliceFile file = new SliceFile(slice.head().id(), location.name());
        if (!wanted.rows()) {
            Runnable everyone = taking(slice, Combination.PLAIN, file.requestEveryone(archive, location));
            files.add(() -> List.of(everyone));
            return;
        }
        Supplier<SliceFile.Contents> table = file.requestTable(archive, location);
        files.add(() -> {
            SliceFile.Contents contents = table.get();
            slice.elsewhere().addAll(contents.blocks());
            return contents.crowds().stream()
                    .filter(place -> wanted.crowds().test(place.combination()))
                    .map(place -> taking(slice, place.combination(), file.request(archive, place)))
                    .toList();
        });
    }

    private static Runnable taking(Slice slice, Combination combination, Supplier<Bits> users) {
        return () -> slice.elsewhere().add(crowd(slice, combination, users.get()));
    }

    private static Crowd crowd(Slice slice, Combination combination, Bits users) {
        Crowd crowd = new Crowd(combination, users);
        return slice.inRedis().size() + slice.elsewhere().size() < MAX_BITMAPS ? crowd : crowd.compact();
    }

    private void request(Call call, int bytes, Predicate<@Nullable Response> taker) {
        unsent.add(new Request(call.bulk(), bytes, taker));
    }
}
