package io.rollcall.platform.ids;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LongTableTest {
    private final LongTable table = new LongTable();

    @Test
    void equalsAMapWhileItHasRoom() {
        var random = new Random(1);
        var plain = new HashMap<List<Long>, Long>();

        for (int i = 0; i < 30_000; i++) {
            long high = random.nextLong(-3, 3);
            long low = random.nextLong(-1000, 1000);
            long value = random.nextLong(3);
            assertEquals(plain.getOrDefault(List.of(high, low), LongTable.MISSING), table.get(high, low));
            assertEquals(plain.put(List.of(high, low), value) == null, table.put(high, low, value));
        }
    }

    @Test
    void fullTableDropsOldEntriesAndNeverTheRecentOnes() {
        for (long key = 0; key < 1_500_000; key++) {
            assertTrue(table.put(7, key, key));
            long recent = Math.max(0, key - 10_000);
            assertEquals(recent, table.get(7, recent));
        }

        assertTrue(kept(1_300_000, 1_500_000) > 198_000);
        assertTrue(kept(0, 200_000) < 2000);
        assertFalse(table.put(7, 1_499_999, 0));
    }

    private long kept(long from, long to) {
        return LongStream.range(from, to)
                .filter(key -> table.get(7, key) == key)
                .count();
    }
}
