package io.rollcall.feature.structures.filters;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.ids.Position;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter's size: some shards of equal length, each a filter of its own for the items that hash to it. What
 * follows from the capacity and the error rate is stored beside them, so the sizing is free to change.
 *
 * @param firstName the name under which it was defined, if it has another now; its shards are numbered from that
 */
@RegisterForReflection
record Shape(
        long capacity,
        double errorRate,
        int hashes,
        int shards,
        int shardBytes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String firstName) {
    private static final double MIN_ERROR_RATE = 1e-12;
    /** What Redis's string header takes from an allocator size class. */
    private static final int HEADER_BYTES = 64;

    private static final int SMALLEST_CLASS = 4096;
    private static final double MAX_ROUNDING = 1.05;

    static Shape of(long capacity, double errorRate, long mostBytes) {
        if (capacity < 1) {
            throw new BadInput("capacity is %d; give the number of items expected, at least 1".formatted(capacity));
        }
        if (!(errorRate >= MIN_ERROR_RATE && errorRate < 1)) {
            throw new BadInput("errorRate is %s; it must be at least 1e-12 and below 1, such as 0.01 for 1%%"
                    .formatted(errorRate));
        }
        int hashes = (int) Math.max(1, Math.round(-Math.log(errorRate) / Math.log(2)));
        // The textbook size assumes a fractional number of hashes; this one meets the rate with a whole number.
        double bits = (double) capacity * hashes / -Math.log1p(-Math.pow(errorRate, 1.0 / hashes));
        double bytes = Math.ceil(bits / Byte.SIZE);
        if (bytes > mostBytes) {
            throw new TooLarge(("capacity %d at errorRate %s needs %d bytes, and a filter may have %d"
                            + " (rollcall.limits.filter); lower the capacity or raise the error rate")
                    .formatted(capacity, errorRate, (long) bytes, mostBytes));
        }
        // Few shards make for few commands, and one that fills its size class wastes no memory.
        for (int size = Position.SEGMENT_BYTES + HEADER_BYTES; size >= SMALLEST_CLASS; size /= 2) {
            int shardBytes = size - HEADER_BYTES;
            double shards = Math.ceil(bytes / shardBytes);
            if (shards * shardBytes <= bytes * MAX_ROUNDING) {
                return new Shape(capacity, errorRate, hashes, (int) shards, shardBytes, null);
            }
        }
        return new Shape(capacity, errorRate, hashes, 1, (int) bytes, null);
    }

    /** The same, for a filter that is about to give up a name. */
    Shape leaving(String name) {
        return new Shape(capacity, errorRate, hashes, shards, shardBytes, Objects.requireNonNullElse(firstName, name));
    }

    int shardBits() {
        return shardBytes * Byte.SIZE;
    }

    long bytes() {
        return (long) shards * shardBytes;
    }

    /** The likeliest number of items in a shard with so many bits set. A full shard counts as nearly full. */
    double itemsIn(long setBits) {
        return -Math.log1p(-Math.min((double) setBits, shardBits() - 0.5) / shardBits()) * shardBits() / hashes;
    }

    /** The chance that a shard with so many bits set takes an absent item for present. */
    double errorRateAt(long setBits) {
        return Math.pow((double) setBits / shardBits(), hashes);
    }
}
