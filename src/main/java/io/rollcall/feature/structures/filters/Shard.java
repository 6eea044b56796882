package io.rollcall.feature.structures.filters;

import io.rollcall.feature.structures.Definition;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Text;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/**
 * Some of a request's items that fall in one shard. A few travel as offsets. For many it is cheaper to move the whole
 * shard, since Redis handles a byte of a string hundreds of times faster than an argument.
 */
record Shard(Definition<Shape> filter, int segment, List<Probe> probes) {
    private static final int MAX_ITEM_BYTES = 65_536;
    private static final int BYTES_PER_OFFSET_WRITTEN = 256;
    private static final int BYTES_PER_OFFSET_READ = 1024;

    /** Groups items by shard, with the shards of a partition side by side. */
    static List<Shard> of(Definition<Shape> filter, List<String> items) {
        Map<Integer, List<Probe>> byShard = new HashMap<>();
        for (int i = 0; i < items.size(); i++) {
            Probe probe = Probe.of(filter.spec(), i, valid(i, items.get(i)));
            byShard.computeIfAbsent(probe.shard(), shard -> new ArrayList<>()).add(probe);
        }
        int first = firstSegment(filter);
        return byShard.entrySet().stream()
                .map(shard -> new Shard(filter, first + shard.getKey(), shard.getValue()))
                .sorted(Comparator.comparingInt(Shard::partition))
                .toList();
    }

    /** Shards are numbered from here, so that small filters do not all lie in one partition. */
    static int firstSegment(Definition<Shape> filter) {
        return App.partitionOf(Objects.requireNonNullElse(filter.spec().firstName(), filter.name()));
    }

    int partition() {
        return Position.partitionOf(segment);
    }

    String key() {
        return filter.bitmap().denseKey(filter.app(), segment);
    }

    int bits() {
        return probes.size() * shape().hashes();
    }

    boolean writtenWhole() {
        return bits() > shape().shardBytes() / BYTES_PER_OFFSET_WRITTEN;
    }

    boolean readWhole() {
        return bits() > shape().shardBytes() / BYTES_PER_OFFSET_READ;
    }

    /** The same items, in pieces of at most so many bits. */
    Stream<Shard> split(int mostBits) {
        return ListUtils.partition(probes, mostBits / shape().hashes()).stream()
                .map(some -> new Shard(filter, segment, some));
    }

    /** Appends the key, the number of offsets, and the offsets. */
    void appendOffsets(Call call) {
        call.arg(key()).arg(bits());
        for (Probe probe : probes) {
            for (int n = 0; n < shape().hashes(); n++) {
                call.arg(probe.offset(shape(), n));
            }
        }
    }

    /** The shard as it would be with only these items in it. */
    byte[] mask() {
        byte[] mask = new byte[shape().shardBytes()];
        for (Probe probe : probes) {
            for (int n = 0; n < shape().hashes(); n++) {
                int offset = probe.offset(shape(), n);
                mask[offset >>> 3] |= (byte) (0x80 >>> (offset & 7));
            }
        }
        return mask;
    }

    /** Whether the shard's string, which may stop short of its length, has all of an item's bits. */
    boolean holds(byte[] stored, Probe probe) {
        for (int n = 0; n < shape().hashes(); n++) {
            int offset = probe.offset(shape(), n);
            if (offset >>> 3 >= stored.length || (stored[offset >>> 3] & (0x80 >>> (offset & 7))) == 0) {
                return false;
            }
        }
        return true;
    }

    private Shape shape() {
        return filter.spec();
    }

    private static String valid(int index, String item) {
        try {
            return Text.bounded("the item", item, MAX_ITEM_BYTES);
        } catch (BadInput e) {
            throw new BadInput("items[%d]: %s".formatted(index, e.detail()));
        }
    }
}
