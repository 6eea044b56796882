package io.rollcall.feature.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Copies each feed's chunks along with the entry that points to them. An upload flips the pointer and removes the old
 * chunks in one step, so they were whole if the entry is still the same after they have been read.
 */
@Singleton
record FeedCopier(RedisCalls calls) {
    private static final Pattern FEED_FIELD = Pattern.compile("[a-z]+:feed:");

    /** Saves the chunks of the feeds among some fields and values, and returns the entries that go with them. Blocks. */
    List<byte[]> withChunks(App app, List<byte[]> entries, Consumer<Part> file) {
        List<byte[]> settled = new ArrayList<>();
        for (int i = 0; i < entries.size(); i += 2) {
            byte[] field = entries.get(i);
            boolean feed = FEED_FIELD.matcher(new String(field, UTF_8)).lookingAt();
            byte[] value = feed ? settle(app, field, entries.get(i + 1), file) : entries.get(i + 1);
            if (value != null) {
                settled.add(field);
                settled.add(value);
            }
        }
        return settled;
    }

    /** Null if the feed is gone. */
    private byte @Nullable [] settle(App app, byte[] field, byte[] first, Consumer<Part> file) {
        for (byte[] value = first; value != null; ) {
            List<String> chunks = saveChunks(app, new String(value, UTF_8).split(" ", 2)[0], file);
            Response now = calls.await(Call.of(Command.HGET, app.key(Partitions.HOME, "lists", "entries"))
                    .arg(field));
            if (now != null && Arrays.equals(now.toBytes(), value)) {
                return value;
            }
            chunks.forEach(name -> file.accept(new Part.Key(Partitions.HOME, name, 0, List.of())));
            value = now == null ? null : now.toBytes();
        }
        return null;
    }

    private List<String> saveChunks(App app, String version, Consumer<Part> file) {
        List<String> saved = new ArrayList<>();
        while (true) {
            String name = "lists:chunk:" + version + ":" + saved.size();
            Response chunk = calls.await(
                    Call.of(Command.GET, app.prefix(Partitions.HOME) + name).bulk());
            if (chunk == null) {
                return saved;
            }
            file.accept(new Part.Key(Partitions.HOME, name, 0, List.of(chunk.toBytes())));
            saved.add(name);
        }
    }
}
