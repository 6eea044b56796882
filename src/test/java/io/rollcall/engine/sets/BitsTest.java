package io.rollcall.engine.sets;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.rollcall.platform.ids.Position;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every operation against plain sets, on sparse, dense and run-shaped data. */
class BitsTest {
    private final Random random = new Random(1);

    @Test
    void algebraAgreesWithPlainSets() {
        for (int round = 0; round < 200; round++) {
            BitSet a = some();
            BitSet b = some();

            assertSame(a, b, BitSet::and, bits(a).and(bits(b)));
            assertSame(a, b, BitSet::or, bits(a).or(bits(b)));
            assertSame(a, b, BitSet::xor, bits(a).xor(bits(b)));
            assertSame(a, b, BitSet::andNot, bits(a).minus(bits(b)));
            assertEquals(a.stream().filter(b::get).count(), bits(a).andCount(bits(b)));
            assertEquals(a.length() - 1, bits(a).last());
            assertEquals(a.get(77), bits(a).contains(77));
        }
    }

    @Test
    void countsAgainstManySetsAgreeWithPlainSets() {
        for (int round = 0; round < 100; round++) {
            BitSet own = some();
            List<BitSet> others = Stream.generate(this::some).limit(round % 20).toList();

            assertArrayEquals(
                    others.stream()
                            .mapToInt(other ->
                                    (int) other.stream().filter(own::get).count())
                            .toArray(),
                    bits(own).andCounts(others.stream().map(BitsTest::bits).toList()));
        }
    }

    @Test
    void redisBitmapOfAnyLengthComesBack() {
        for (int length = 0; length < 40; length++) {
            byte[] bitmap = new byte[length];
            random.nextBytes(bitmap);

            assertArrayEquals(Arrays.copyOf(bitmap, 40), Bits.fromRedis(bitmap).toRedis(40));
        }
    }

    @Test
    void unionKeepsWhatItHasGivenAndWhatItWasGiven() {
        for (int round = 0; round < 50; round++) {
            Union union = new Union();
            BitSet all = new BitSet();
            var seen = new IdentityHashMap<Bits, int[]>();
            for (int step = 0; step < 6; step++) {
                BitSet more = some();
                Bits given = bits(more);
                if (random.nextBoolean()) {
                    union.add(given);
                } else {
                    more.stream().forEach(union::add);
                }
                all.or(more);
                seen.put(given, more.stream().toArray());
                if (random.nextBoolean()) {
                    seen.put(union.bits(), all.stream().toArray());
                }
            }
            seen.put(union.bits(), all.stream().toArray());

            seen.forEach((bits, offsets) -> assertArrayEquals(offsets, bits.toArray()));
        }
    }

    @Test
    void tallyAndSlidingUnionAgreeWithCounting() {
        List<BitSet> days = Stream.generate(this::some).limit(20).toList();
        Tally tally = new Tally();
        SlidingUnion window = new SlidingUnion(7);
        for (int n = 0; n < days.size(); n++) {
            tally.add(bits(days.get(n)));
            window.add(bits(days.get(n)));

            assertEquals(
                    days.subList(Math.max(0, n - 6), n + 1).stream()
                            .flatMapToInt(BitSet::stream)
                            .distinct()
                            .count(),
                    window.bits().count());
        }
        int[] times = new int[Position.SEGMENT_BITS];
        days.forEach(day -> day.stream().forEach(user -> times[user]++));
        for (int least : List.of(1, 2, 3, 5, 8)) {
            assertArrayEquals(
                    IntStream.range(0, times.length)
                            .filter(user -> times[user] >= least)
                            .toArray(),
                    tally.atLeast(least).toArray());
        }
    }

    private BitSet some() {
        int range = List.of(100, 5000, Position.SEGMENT_BITS).get(random.nextInt(3));
        BitSet set = new BitSet();
        random.ints(List.of(0, 1, 17, 1024, 1025, 3000).get(random.nextInt(6)), 0, range)
                .forEach(set::set);
        if (random.nextInt(4) == 0) {
            int start = random.nextInt(range);
            set.set(start, Math.min(range, start + 300));
        }
        return set;
    }

    private static Bits bits(BitSet set) {
        return Bits.of(set.stream().toArray());
    }

    private static void assertSame(BitSet a, BitSet b, BiConsumer<BitSet, BitSet> operation, Bits actual) {
        BitSet expected = (BitSet) a.clone();
        operation.accept(expected, b);
        assertArrayEquals(expected.stream().toArray(), actual.stream().toArray());
        assertEquals(expected.cardinality(), actual.count());
    }
}
