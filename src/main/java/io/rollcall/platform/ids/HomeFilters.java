package io.rollcall.platform.ids;

import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppDeleted;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Tells of most ids that they are not in a sealed home dictionary, so that its master is not asked about every id of a
 * large app. A sealed home gains no ids, so a Bloom filter of the hashes in its back pages stays right. Each takes 1 MiB,
 * and passes about one stranger in twenty.
 */
@Singleton
final class HomeFilters {
    /** Further apps ask their homes. */
    private static final int MAX_FILTERS = 16;

    private static final int WORD_BITS = 17;

    /** As in {@code platform/ids/ids.lua}. */
    private static final int PAGE_IDS = 2032;

    private static final int PAGES_AT_ONCE = 16;

    /** A Redis that was away may have come back empty, and the home may then be filled anew. */
    private record Filter(long disruptions, Future<long[]> words) {}

    private final RedisCalls calls;
    private final Map<String, Filter> filters = new ConcurrentHashMap<>();

    HomeFilters(RedisCalls calls) {
        this.calls = calls;
    }

    /** Whether an id may be in a sealed home. All may, until the filter has been read. */
    Predicate<Address.Hashed> of(App app, HomeDictionary.State sealed) {
        if (sealed.size() == 0) {
            return id -> false;
        }
        Filter filter = filters.compute(app.incarnation(), (key, known) -> {
            if (known != null
                    && known.disruptions() == sealed.disruptions()
                    && !known.words().failed()) {
                return known;
            }
            return known == null && filters.size() >= MAX_FILTERS
                    ? null
                    : new Filter(sealed.disruptions(), read(app, sealed.size(), 0, new long[1 << WORD_BITS]));
        });
        if (filter == null || !filter.words().succeeded()) {
            return id -> true;
        }
        long[] words = filter.words().result();
        return id -> (~words[wordOf(id.hash())] & bitsOf(id.hash())) == 0;
    }

    void deleted(@Observes AppDeleted deleted) {
        filters.remove(deleted.app().incarnation());
    }

    private Future<long[]> read(App app, int size, int firstPage, long[] words) {
        int end = Math.min(firstPage + PAGES_AT_ONCE, (size + PAGE_IDS - 1) / PAGE_IDS);
        if (firstPage == end) {
            return Future.succeededFuture(words);
        }
        Call call = Call.to(app.home(), Command.MGET).bulk();
        for (int page = firstPage; page < end; page++) {
            call.arg(app.key(app.home(), "home", "ids", "back", Integer.toString(page)));
        }
        return calls.submit(call).compose(pages -> {
            pages.stream().filter(Objects::nonNull).forEach(page -> add(page.toBytes(), words));
            return read(app, size, end, words);
        });
    }

    private static void add(byte[] page, long[] words) {
        for (IntBuffer hashes = ByteBuffer.wrap(page).asIntBuffer(); hashes.hasRemaining(); ) {
            int hash = hashes.get();
            words[wordOf(hash)] |= bitsOf(hash);
        }
    }

    private static int wordOf(int hash) {
        return hash >>> (Integer.SIZE - WORD_BITS);
    }

    private static long bitsOf(int hash) {
        return 1L << (hash & 63) | 1L << (hash >>> 6 & 63);
    }
}
