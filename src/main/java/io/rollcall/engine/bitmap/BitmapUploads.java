package io.rollcall.engine.bitmap;

import static java.util.stream.Collectors.groupingBy;

import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.redis.RedisCalls;
import jakarta.inject.Singleton;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes Redis bitmaps that come as request bodies. */
@Singleton
public final class BitmapUploads {
    private static final int MAX_LOOKUPS = 32_768;

    private final Bitmaps bitmaps;
    private final Dictionary dictionary;
    private final RedisCalls calls;
    private final long mostBytes;

    BitmapUploads(Bitmaps bitmaps, Dictionary dictionary, RedisCalls calls, Limits limits) {
        this.bitmaps = bitmaps;
        this.dictionary = dictionary;
        this.calls = calls;
        mostBytes = limits.bitmap().asLongValue();
    }

    /** Refuses a body at once if its {@code Content-Length}, where it has one, is past the limit. */
    public BitmapBody open(InputStream source, @Nullable Long contentLength, long base) {
        if (contentLength != null) {
            BitmapBody.requireWithin(contentLength, mostBytes);
        }
        return new BitmapBody(source, base, mostBytes);
    }

    /** Adds a body's users to a bitmap that is not a day, waits for a replica, and returns their number. Blocks. */
    public long merge(App app, Bitmap into, BitmapBody body) {
        Runnable sameRedis = calls.failoverCheck();
        List<UserId> lookups = new ArrayList<>();
        long users = body.read(app, (bits, segment) -> merge(app, into, segment, bits), user -> {
            lookups.add(user);
            if (lookups.size() == MAX_LOOKUPS) {
                add(app, into, lookups);
                lookups.clear();
            }
        });
        add(app, into, lookups);
        sameRedis.run();
        return users;
    }

    /** Adds users of any kind to a bitmap that is not a day, and waits for a replica. Blocks. */
    public void add(App app, Bitmap into, List<UserId> users) {
        dictionary.assignAll(app, users).stream()
                .collect(groupingBy(Position::segment))
                .forEach((segment, some) -> {
                    merge(
                            app,
                            into,
                            segment,
                            Bits.of(some.stream().mapToInt(Position::offset).toArray()));
                });
        calls.awaitReplicas();
    }

    private void merge(App app, Bitmap into, int segment, Bits users) {
        bitmaps.merge(app, into, segment, users).await().indefinitely();
    }
}
