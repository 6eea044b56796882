package io.rollcall.feature.backup;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.KeyScan;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/** Copies the keys of flags, sign-ins, lists and the other features as they stand. Saving blocks. */
@Singleton
record KeyCopier(KeyScan keys, RedisCalls calls, FeedCopier feeds) {
    /**
     * A scan finds only the keys that exist all through it, so the order matters. A segment that stops being a set
     * during the first pass is a string all through the second. Indexes and definitions come after what they lead to,
     * and a counter's value after its users, so that a restored stock is never too high.
     */
    private static final List<Predicate<KeyKind>> PASSES = List.of(
            kind -> kind == KeyKind.SPARSE_SEGMENT,
            kind -> kind.type() == KeyKind.Type.STRING && kind != KeyKind.FEED_CHUNK,
            kind -> kind.type() == KeyKind.Type.SET && kind != KeyKind.SPARSE_SEGMENT,
            kind -> kind.type() == KeyKind.Type.HASH);

    private static final int KEYS_AT_ONCE = 32;
    private static final int PAGE_ENTRIES = 128;
    private static final int RECORD_BYTES = 1 << 17;

    private record Found(String key, String name, KeyKind kind) {
        int partition() {
            return Partitions.ofKey(key);
        }
    }

    void save(App app, Consumer<Part> file) {
        for (Predicate<KeyKind> pass : PASSES) {
            keys.pages(app.keyPattern()).forEach(page -> {
                List<Found> due = page.stream()
                        .map(key -> found(app, key))
                        .filter(key -> pass.test(key.kind()))
                        .toList();
                ListUtils.partition(due, KEYS_AT_ONCE).forEach(some -> save(app, some, file));
            });
        }
    }

    /** The calls that write a record into an app, to be sent in order. */
    List<Call> restoring(App app, Part.Key part) {
        String key = app.prefix(part.partition()) + part.name();
        if (part.values().isEmpty()) {
            return List.of(Call.of(Command.UNLINK, key));
        }
        KeyKind kind = part.kind();
        Call write = Call.of(
                switch (kind.type()) {
                    case SET -> Command.SADD;
                    case HASH -> Command.HSET;
                    default -> Command.SET;
                },
                key);
        part.values().forEach(write::arg);
        List<Call> writes = new ArrayList<>(List.of(write.irreplaceable()));
        if (part.expiresAt() > 0) {
            writes.add(Call.of(Command.PEXPIREAT, key).arg(part.expiresAt()));
        }
        if (KeyKind.of(part.name() + "~").equals(Optional.of(KeyKind.SPARSE_SEGMENT))) {
            // The file holds both forms of a segment that grew during the backup, and this is the later.
            writes.add(Call.of(Command.UNLINK, key + "~"));
        } else if (kind == KeyKind.TIMELINE_MONTH) {
            int colon = key.lastIndexOf(':');
            writes.add(Call.of(Command.SADD, key.substring(0, colon)).arg(key.substring(colon + 1)));
        }
        return writes;
    }

    private void save(App app, List<Found> some, Consumer<Part> file) {
        // The expiry is read first: a key that goes in between has no value, and so does not come back for ever.
        List<Response> replies = calls.awaitAll(some.stream()
                .flatMap(
                        key -> Stream.of(Call.of(Command.PEXPIRETIME, key.key()).bulk(), reading(key, "0")))
                .toList());
        for (int i = 0; i < some.size(); i++) {
            Found key = some.get(i);
            long expiresAt = Math.max(0, replies.get(2 * i).toLong());
            Consumer<List<byte[]>> record =
                    values -> file.accept(new Part.Key(key.partition(), key.name(), expiresAt, values));
            Response reply = replies.get(2 * i + 1);
            if (key.kind().type() != KeyKind.Type.STRING) {
                savePages(
                        key,
                        reply,
                        values -> cut(
                                key.kind() == KeyKind.LIST_ENTRIES ? feeds.withChunks(app, values, file) : values,
                                record));
            } else if (reply != null) {
                record.accept(List.of(reply.toBytes()));
            }
        }
    }

    private void savePages(Found key, Response first, Consumer<List<byte[]>> reader) {
        Response page = first;
        while (true) {
            reader.accept(page.get(1).stream().map(Response::toBytes).toList());
            String cursor = page.get(0).toString();
            if (cursor.equals("0")) {
                return;
            }
            page = calls.await(reading(key, cursor));
        }
    }

    /** Cuts values into records of a bounded size, and never between a field and its value. */
    private static void cut(List<byte[]> values, Consumer<List<byte[]>> record) {
        int from = 0;
        int bytes = 0;
        for (int to = 1; to <= values.size(); to++) {
            bytes += values.get(to - 1).length;
            if (to == values.size() || (to % 2 == 0 && (bytes >= RECORD_BYTES || to - from == Part.MAX_VALUES))) {
                record.accept(values.subList(from, to));
                from = to;
                bytes = 0;
            }
        }
    }

    private static Call reading(Found key, String cursor) {
        if (key.kind().type() == KeyKind.Type.STRING) {
            return Call.of(Command.GET, key.key()).bulk();
        }
        Command scan = key.kind().type() == KeyKind.Type.SET ? Command.SSCAN : Command.HSCAN;
        return Call.of(scan, key.key())
                .arg(cursor)
                .arg("COUNT")
                .arg(PAGE_ENTRIES)
                .bulk();
    }

    private static Found found(App app, String key) {
        String name = key.substring(app.prefix(0).length());
        return new Found(
                key,
                name,
                KeyKind.of(name).orElseThrow(() -> new IllegalStateException("KeyKind lacks the key " + quote(name))));
    }
}
