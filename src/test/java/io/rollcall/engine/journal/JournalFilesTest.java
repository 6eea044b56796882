package io.rollcall.engine.journal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventIds;
import io.rollcall.engine.model.EventName;
import io.rollcall.engine.model.Tag;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Moment;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dfuzz.rounds} and {@code -Dfuzz.seed} make the fuzzing longer and different. */
class JournalFilesTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 500);
    private static final Logger DAMAGE_LOG = Logger.getLogger(JournalFiles.class.getName());

    private final Random random = new Random(Long.getLong("fuzz.seed", 1));

    @TempDir
    Path directory;

    private record Read(List<Batch> batches, int damage) {}

    @BeforeAll
    static void hush() {
        DAMAGE_LOG.setLevel(Level.OFF);
    }

    @AfterAll
    static void speak() {
        DAMAGE_LOG.setLevel(null);
    }

    @Test
    void firstVersionIsRead() throws IOException {
        byte[] golden = Files.readAllBytes(Path.of("src/test/resources/golden/data-dir-v1/journal/1772323200.rj1"));
        var any = Combination.PLAIN;
        var batches = List.of(
                new Batch(
                        "default",
                        "0",
                        1_772_323_200_000L,
                        List.of(new Event(UserId.of(7), new Moment.Day(LocalDate.parse("2026-03-01")), any))),
                new Batch(
                        "shop",
                        "k3v9x0q2m",
                        1_772_380_800_000L,
                        List.of(
                                new Event(UserId.of(42), new Moment.Exact(Instant.parse("2026-03-01T16:00:00Z")), any),
                                new Event(
                                        UserId.parse("3f2504e0-4f89-41d3-9a0c-0305e82c3301"),
                                        new Moment.Local(LocalDateTime.parse("2026-03-02T01:00")),
                                        any),
                                new Event(
                                        UserId.parse("Zoë"),
                                        new Moment.Day(LocalDate.parse("2026-03-02")),
                                        Combination.of(new EventName("buy"), List.of(new Tag("platform", "ios")))))));

        var uncounted = batches.stream()
                .map(batch -> new Batch(
                        batch.app(),
                        batch.incarnation(),
                        batch.takenAt(),
                        batch.events().stream()
                                .map(event -> event.numbered(Event.UNCOUNTED))
                                .toList()))
                .toList();
        assertEquals(new Read(uncounted, 0), read(golden));
    }

    @Test
    void batchesComeBackAsTheyWent() throws IOException {
        List<Batch> batches = batches(ROUNDS);

        assertEquals(new Read(batches, 0), read(bytes(batches)));
    }

    @Test
    void lastRecordTornAnywhereIsDroppedWithoutComplaint() throws IOException {
        List<Batch> batches = batches(2);
        byte[] whole = bytes(batches);

        for (int length = bytes(batches.subList(0, 1)).length; length < whole.length; length++) {
            assertEquals(new Read(batches.subList(0, 1), 0), read(Arrays.copyOf(whole, length)));
        }
    }

    @Test
    void damageToAnyByteOfARecordCostsThatRecordAndIsReported() throws IOException {
        List<Batch> batches = batches(3);

        for (int at = bytes(batches.subList(0, 1)).length; at < bytes(batches.subList(0, 2)).length; at++) {
            byte[] file = bytes(batches);
            file[at] ^= (byte) (1 << random.nextInt(8));
            assertEquals(new Read(List.of(batches.get(0), batches.get(2)), 1), read(file));
        }
    }

    @Test
    void overwrittenStretchesCostJustTheRecordsThatTheyTouch() throws IOException {
        for (int round = 0; round < ROUNDS; round++) {
            List<Batch> batches = batches(8);
            byte[] sound = bytes(batches);
            byte[] file = sound.clone();
            for (int blows = random.nextInt(4); blows >= 0; blows--) {
                byte[] junk = new byte[1 + random.nextInt(100)];
                if (random.nextBoolean()) {
                    random.nextBytes(junk);
                }
                int at = random.nextInt(file.length);
                System.arraycopy(junk, 0, file, at, Math.min(junk.length, file.length - at));
            }
            List<Batch> untouched = new ArrayList<>();
            int start = 0;
            for (Batch batch : batches) {
                int end = start + RecordFormat.write(batch).remaining();
                if (Arrays.equals(sound, start, end, file, start, end)) {
                    untouched.add(batch);
                }
                start = end;
            }

            Read read = read(file);

            assertEquals(untouched, read.batches());
            if (read.damage() == 0 && untouched.size() < batches.size()) {
                // All that passes for a torn end is a length that points past it, with no sound record after.
                int at = bytes(untouched).length;
                assertEquals(batches.subList(0, untouched.size()), untouched);
                assertTrue(ByteBuffer.wrap(file).getInt(at + 4) > file.length - at - RecordFormat.HEADER_BYTES);
            }
        }
    }

    @Test
    void nonsenseWithARightChecksumNeverStopsTheReader() throws IOException {
        for (int round = 0; round < ROUNDS; round++) {
            List<Batch> batches = batches(2);
            ByteBuffer file = ByteBuffer.wrap(bytes(batches));
            int length = file.getInt(4);
            file.put(RecordFormat.HEADER_BYTES + random.nextInt(length), (byte) random.nextInt());
            var checksum = new CRC32C();
            checksum.update(file.array(), RecordFormat.HEADER_BYTES, length);
            file.putInt(8, (int) checksum.getValue());

            Read read = read(file.array());

            assertEquals(2, read.batches().size() + read.damage());
            assertEquals(batches.get(1), read.batches().get(read.batches().size() - 1));
        }
    }

    @Test
    void fileThatSomeoneDeletedIsReportedOnceAndTheRestIsRead() throws IOException {
        List<Batch> batches = batches(2);
        Files.write(directory.resolve("1.rj1"), bytes(batches.subList(0, 1)));
        Files.write(directory.resolve("2.rj1"), bytes(batches.subList(1, 2)));
        Files.writeString(directory.resolve("2 (copy).rj1"), "not one of ours");
        var files = new JournalFiles(directory);
        Files.delete(directory.resolve("1.rj1"));

        assertEquals(new Read(batches.subList(1, 2), 1), read(files));
        assertEquals(1, read(files).damage());
    }

    @Test
    void runBeginsPastTheFilesThatAKilledRunNeverWrote() throws IOException {
        var killed = new JournalFiles(directory);
        long unwritten = killed.begin(0);
        for (int i = 0; i < 100; i++) {
            unwritten = JournalFiles.nextFile(unwritten);
        }
        killed.trim(unwritten, 0);
        killed.close();

        var next = new JournalFiles(directory);
        assertTrue(next.begin(0) > unwritten);
        next.close();
    }

    @Test
    void trimmingSparesWhatRedisLacks() throws IOException {
        for (int number = 1; number <= 4; number++) {
            Files.write(directory.resolve(number + ".rj1"), new byte[100]);
        }
        var files = new JournalFiles(directory);
        long inThirdFile = JournalFiles.nextFile(JournalFiles.nextFile(files.first())) + 50;

        files.trim(inThirdFile, 350);
        assertEquals(300, files.bytes());
        files.trim(inThirdFile, 0);

        assertFalse(Files.exists(directory.resolve("2.rj1")));
        assertEquals(200, new JournalFiles(directory).bytes());
    }

    private Read read(byte[] file) throws IOException {
        Files.write(directory.resolve("1.rj1"), file);
        return read(new JournalFiles(directory));
    }

    private static Read read(JournalFiles files) throws IOException {
        List<Batch> batches = new ArrayList<>();
        files.read(0, Long.MAX_VALUE, (batch, end) -> batches.add(batch));
        return new Read(batches, files.damage());
    }

    private static byte[] bytes(List<Batch> batches) {
        var file = new ByteArrayOutputStream();
        batches.stream()
                .map(RecordFormat::write)
                .forEach(record -> file.write(record.array(), record.arrayOffset(), record.limit()));
        return file.toByteArray();
    }

    private List<Batch> batches(int count) {
        return Stream.generate(() -> new Batch(
                        "shop",
                        "k3v9x0q2m",
                        random.nextLong(),
                        Stream.generate(this::event)
                                .limit(1 + random.nextInt(4))
                                .toList()))
                .limit(count)
                .toList();
    }

    private Event event() {
        long second = random.nextLong(-2_000_000_000L, 4_000_000_000L);
        var time = LocalDateTime.ofEpochSecond(second, 1_000_000 * random.nextInt(1000), ZoneOffset.UTC);
        var moments = List.<Moment>of(
                new Moment.Exact(time.toInstant(ZoneOffset.UTC)),
                new Moment.Local(time),
                new Moment.Day(time.toLocalDate()));
        var tags = IntStream.range(0, random.nextInt(8) == 0 ? Tag.MAX_PER_EVENT : 0)
                .mapToObj(n -> new Tag("k" + n, text(2)))
                .toList();
        return new Event(
                random.nextBoolean() ? UserId.of(random.nextLong() >> random.nextInt(64)) : UserId.parse(text(64)),
                moments.get(random.nextInt(3)),
                Combination.of(random.nextBoolean() ? null : new EventName(text(8)), tags),
                random.nextBoolean() ? Amounts.NONE : random.nextLong() >> 8,
                random.nextBoolean() ? EventIds.NONE : random.nextLong(),
                1 + random.nextInt(3));
    }

    private String text(int most) {
        var letters = List.of("a", "7", "é", "語", "😀", ",", "{");
        var text = new StringBuilder();
        random.ints(1 + random.nextInt(most), 0, letters.size()).forEach(n -> text.append(letters.get(n)));
        return text.toString();
    }
}
