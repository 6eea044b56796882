package io.rollcall.feature.structures.filters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.platform.ids.Position;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapeTest {
    private static final long LIMIT = 4L << 30;

    /** The expected values come from another implementation of MurmurHash3, Python's mmh3. */
    @ParameterizedTest
    @CsvSource({
        "sku-1,    6843, 678937, 514206, 843704",
        "42,       5222, 699285, 320262, 681382",
        "naïve 🌍, 6162, 189458, 485105, 173208"
    })
    void itemsKeepTheirBitsForEver(String item, int shard, int first, int second, int third) {
        var shape = new Shape(800_000_000, 0.01, 7, 7323, 131_008, null);
        var probe = Probe.of(shape, 0, item);

        assertEquals(shard, probe.shard());
        assertEquals(
                List.of(first, second, third),
                IntStream.range(0, 3).mapToObj(n -> probe.offset(shape, n)).toList());
    }

    @Test
    void everySizeMeetsItsRateInLittleMoreThanTheOptimalBits() {
        var random = new Random(7);
        for (int i = 0; i < 10_000; i++) {
            long capacity = (long) Math.pow(10, random.nextDouble(2, 8.5));
            double rate = Math.pow(10, random.nextDouble(-12, -0.7));
            var shape = Shape.of(capacity, rate, LIMIT);

            double bits = shape.bytes() * 8.0;
            double optimal = -capacity * Math.log(rate) / Math.pow(Math.log(2), 2);
            double expectedRate = Math.pow(1 - Math.exp(-shape.hashes() * (capacity / bits)), shape.hashes());
            assertTrue(bits <= 1.1 * optimal && expectedRate <= rate * 1.000_001, shape::toString);
            assertTrue(shape.shardBytes() <= Position.SEGMENT_BYTES, shape::toString);
        }
    }
}
