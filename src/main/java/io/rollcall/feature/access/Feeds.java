package io.rollcall.feature.access;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.feature.access.feeds.FeedFile;
import io.rollcall.feature.access.lists.Entry;
import io.rollcall.feature.access.lists.Feed;
import io.rollcall.feature.access.lists.ListName;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.files.bytes.TextFile;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** Replaces and removes feeds. Both block, and this instance's copy has the change when they return. */
@Singleton
final class Feeds {
    private static final int WAIT_SECONDS = 20;

    private final StoredLists stored;
    private final ListCaches caches;
    private final AccessSettings settings;
    private final Clock clock;

    // Sorting a feed takes twice its size in memory.
    private final Semaphore oneAtATime = new Semaphore(1, true);

    Feeds(StoredLists stored, ListCaches caches, AccessSettings settings, Clock clock) {
        this.stored = stored;
        this.caches = caches;
        this.settings = settings;
        this.clock = clock;
    }

    FeedFile.FeedReport replace(App app, ListName list, String name, @Nullable String column, InputStream body)
            throws InterruptedException {
        if (!oneAtATime.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS)) {
            throw new Busy("another feed is still being uploaded to this instance; send this one again shortly");
        }
        try {
            FeedFile file = read(body, column);
            Feed feed = Feed.of(list, name, file.report().accepted(), clock.instant(), file.ranges());
            Entry replaced = caches.refresh(app).get(feed.field());
            caches.checkRoom(feed.bytes() - (replaced == null ? 0 : replaced.bytes()));
            stored.stage(app, feed, file.ranges());
            stored.update(app, feed.field(), any -> Optional.of(feed));
            caches.refresh(app, feed);
            return file.report();
        } finally {
            oneAtATime.release();
        }
    }

    void remove(App app, ListName list, String name) {
        boolean removed = stored.update(app, Entry.field(list, Feed.KIND, name), any -> Optional.empty());
        caches.refresh(app);
        if (!removed) {
            throw new NotFound("the %s has no feed %s; GET %1$s/feeds lists them".formatted(list, quote(name)));
        }
    }

    private FeedFile read(InputStream body, @Nullable String column) {
        long limit = settings.feedFile().asLongValue();
        try (InputStream text = BoundedInputStream.builder()
                .setInputStream(TextFile.unpacked(body))
                .setMaxCount(limit + 1)
                .setOnMaxCount((most, count) -> {
                    throw new TooLarge(
                            "the feed is over %d bytes; split it, or raise rollcall.access.feed-file".formatted(limit));
                })
                .get()) {
            return FeedFile.read(text, column, settings.feedSize().asLongValue());
        } catch (IOException e) {
            throw TextFile.damaged(e);
        }
    }
}
