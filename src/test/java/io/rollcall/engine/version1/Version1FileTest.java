package io.rollcall.engine.version1;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rollcall.engine.archive.files.ArchiveFile;
import io.rollcall.engine.archive.files.Malformed;
import io.rollcall.engine.rows.Crowd;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;

class Version1FileTest {
    private static final LocalDate DAY = LocalDate.of(2024, 2, 29);

    @Test
    void goldenFileOpens() throws IOException, Malformed {
        int[] crowd = Stream.of(
                        IntStream.range(0, 5000).map(n -> n * 2),
                        IntStream.of(70_000),
                        IntStream.range(200_000, 201_000))
                .flatMapToInt(some -> some)
                .toArray();

        var golden = ByteBuffer.wrap(IOUtils.resourceToByteArray("/golden/archive-v1.rc1"));
        var rows = new ArrayList<Crowd>();

        Version1File file = Version1File.parse(golden);
        file.forEachRow(rows::add);
        int zone = 11 + golden.getChar(9);
        golden.position(zone + Character.BYTES + golden.getChar(zone) + Integer.BYTES);
        var entries = List.of(Version1File.entry(golden), Version1File.entry(golden), Version1File.entry(golden));

        assertEquals(List.of("all", DAY), List.of(file.activity(), file.day()));
        assertEquals(
                List.of("0 false", "0 true", "1 false"),
                entries.stream()
                        .map(entry -> entry.segment() + " " + entry.unnamed())
                        .toList());
        assertArrayEquals(crowd, entries.get(0).users().toArray());
        assertArrayEquals(new int[] {2, 70_000}, rows.get(0).users().toArray());
        assertArrayEquals(new int[] {0, 1_048_063}, rows.get(1).users().toArray());
        assertEquals(
                "0/5ef5ef0364b6939c/2024-02/29.00-01.k3j2h1g0f.rc1",
                ArchiveFile.of("0", Version1File.folder("all"), DAY, "00-01.k3j2h1g0f.rc1")
                        .path());
    }

    @Test
    void flippedBitIsNoticed() throws IOException {
        byte[] golden = IOUtils.resourceToByteArray("/golden/archive-v1.rc1");
        new Random(1).ints(2000, 0, golden.length * Byte.SIZE).forEach(bit -> {
            byte[] damaged = golden.clone();
            damaged[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
            assertThrows(Malformed.class, () -> Version1File.parse(ByteBuffer.wrap(damaged)), "bit " + bit);
        });
    }
}
