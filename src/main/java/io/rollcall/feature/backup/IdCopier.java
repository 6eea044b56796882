package io.rollcall.feature.backup;

import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Address;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.PackedIds;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Copies the dictionary as ids and positions, and not as buckets, which split while they are read. A split only moves
 * ids to a new last bucket, so a walk upwards meets each id, some twice. It must come after all the bitmaps: then every
 * position in them is below the count that it saves, and is never given out again.
 */
@Singleton
final class IdCopier {
    private static final Script READ = new Script("feature/backup/read-ids.lua");
    private static final Script WRITE = Script.irreplaceable("feature/backup/write-ids.lua");
    private static final int BUCKETS_AT_ONCE = 16;
    private static final int IDS_PER_RECORD = 256;

    private final RedisCalls calls;

    IdCopier(RedisCalls calls) {
        this.calls = calls;
    }

    /** Blocks. */
    void save(App app, Consumer<Part> file) {

        IntStream.rangeClosed(0, Part.Ids.HOME).forEach(partition -> save(app, partition, file));
    }

    /** Blocks, and says whether the record agreed with the app and with the earlier ones. */
    boolean restore(App app, Part.Ids part) {
        Call call = call(WRITE, app, part.partition()).arg(part.count());
        for (Part.Ids.Id id : part.ids()) {
            Address address = new Address.Hashed(id.user());
            if (Address.direct(app, id.user()) != null
                    || (part.partition() != Part.Ids.HOME && address.partition() != part.partition())) {
                return false;
            }
            call.arg(address.token()).arg(id.position());
        }
        return calls.await(call.bulk()).toBoolean();
    }

    private void save(App app, int partition, Consumer<Part> file) {
        Response page = page(app, partition, 0);
        int count = page.get(0).toInteger();
        while (count > 0) {
            List<Part.Ids.Id> ids = new ArrayList<>();
            page.stream().skip(2).forEach(bucket -> {
                for (int i = 0; i < bucket.size(); i += 2) {
                    int position = bucket.get(i + 1).toInteger();
                    // A later id has no bit in the file, and may be one that was erased and has come back.
                    if (position < count) {
                        ids.add(new Part.Ids.Id(PackedIds.unpack(bucket.get(i).toBytes()), position));
                    }
                }
            });
            // Even with no id left, the count keeps the positions of erased users out of use.
            for (int from = 0; from == 0 || from < ids.size(); from += IDS_PER_RECORD) {
                file.accept(
                        new Part.Ids(partition, count, ids.subList(from, Math.min(ids.size(), from + IDS_PER_RECORD))));
            }
            int next = page.get(1).toInteger();
            if (next == 0) {
                return;
            }
            page = page(app, partition, next);
        }
    }

    private Response page(App app, int partition, int firstBucket) {
        return calls.await(
                call(READ, app, partition).arg(firstBucket).arg(BUCKETS_AT_ONCE).bulk());
    }

    private static Call call(Script script, App app, int dictionary) {
        int segment = Part.Ids.segment(app, dictionary);
        return script.on(Position.partitionOf(segment)).arg(Dictionary.prefix(app, segment));
    }
}
