package io.rollcall.feature.backup;

import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Address;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.IdScan;
import io.rollcall.platform.ids.PackedIds;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Copies the dictionary as ids and positions, and not as buckets, which split while they are read. It must come after all the bitmaps: then every
 * position in them is below the count that it saves, and is never given out again.
 */
@Singleton
record IdCopier(RedisCalls calls, IdScan scan) {
    private static final Script WRITE = Script.irreplaceable("feature/backup/write-ids.lua");
    private static final int IDS_PER_RECORD = 256;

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
        int segment = Part.Ids.segment(app, partition);
        int count = scan.count(app, segment);
        if (count == 0) {
            return;
        }
        List<Part.Ids.Id> ids = new ArrayList<>();
        Runnable flush = () -> {
            file.accept(new Part.Ids(partition, count, List.copyOf(ids)));
            ids.clear();
        };
        scan.each(app, segment, (packed, position) -> {
            // A later id has no bit in the file, and may be one that was erased and has come back.
            if (position < count) {
                ids.add(new Part.Ids.Id(PackedIds.unpack(packed), position));
            }
            if (ids.size() == IDS_PER_RECORD) {
                flush.run();
            }
        });
        // Even with no id left, the count keeps the positions of erased users out of use.
        flush.run();
    }

    private static Call call(Script script, App app, int dictionary) {
        int segment = Part.Ids.segment(app, dictionary);
        return script.on(Position.partitionOf(segment)).arg(Dictionary.prefix(app, segment));
    }
}
