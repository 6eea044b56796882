package io.rollcall.platform.redis;

import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Lists keys on every master. It walks the whole keyspace, so it is for upkeep and not for questions. */
@Singleton
public record KeyScan(RedisCalls calls, Topology topology) {
    private static final int PAGE = 1000;
    private static final int UNLINKED_AT_ONCE = 128;

    /** Pages of the keys that match a pattern; blocks as it is read. As with {@code SCAN}, a key may come twice. */
    public Stream<List<String>> pages(String pattern) {
        // A cursor means nothing to another server, which would skip keys without a word.
        Runnable sameRedis = calls.failoverCheck();
        return topology.onePartitionPerMaster().stream()
                .flatMap(partition -> Stream.iterate(
                        page(partition, "0", pattern), Objects::nonNull, last -> next(partition, last, pattern)))
                .map(page -> {
                    sameRedis.run();
                    return page.get(1).stream().map(Response::toString).toList();
                })
                .filter(keys -> !keys.isEmpty());
    }

    /** Removes the keys that match a pattern, and says whether there were any. Blocks. */
    public boolean unlink(String pattern) {
        return pages(pattern)
                        .flatMap(page -> ListUtils.partition(page, UNLINKED_AT_ONCE).stream())
                        .mapToLong(keys -> calls.awaitAll(keys.stream()
                                        .map(key -> Call.of(Command.UNLINK, key).bulk())
                                        .toList())
                                .size())
                        .sum()
                > 0;
    }

    private @Nullable Response next(int partition, Response last, String pattern) {
        String cursor = last.get(0).toString();
        return cursor.equals("0") ? null : page(partition, cursor, pattern);
    }

    private Response page(int partition, String cursor, String pattern) {
        return calls.await(Call.to(partition, Command.SCAN)
                .arg(cursor)
                .arg("MATCH")
                .arg(pattern)
                .arg("COUNT")
                .arg(PAGE)
                .bulk());
    }
}
