package io.rollcall.engine.sample;

import static io.rollcall.engine.model.EventFilter.ANY;
import static io.rollcall.engine.sample.BareSamples.APP;
import static io.rollcall.engine.sample.BareSamples.TODAY;
import static io.rollcall.engine.sample.BareSamples.count;
import static io.rollcall.engine.sample.BareSamples.filter;
import static io.rollcall.engine.sample.BareSamples.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rollcall.engine.model.Removal;
import io.rollcall.engine.sample.sketch.Estimate;
import io.rollcall.engine.sample.sketch.UserHash;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Days;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The golden files were worked out from docs/changing/storage.md by a separate program. */
class FormatsTest {
    private static final SampleFile.Progress REACHED =
            new SampleFile.Progress(new LogPosition(1774915200000L, 3), 4096);

    @TempDir
    Path directory;

    static byte[] golden(String name) throws IOException {
        return IOUtils.resourceToByteArray("/golden/sample-" + name);
    }

    /** What the golden changes and files of both versions say. */
    static void assertGolden(Sample sample) {
        assertEquals(2, count(sample, ANY, TODAY));
        assertEquals(0, count(sample, ANY, TODAY.minusDays(1)));
        assertEquals(new Estimate(4, 1, 28, 0.25), BareSamples.estimate(ANY, Days.of(TODAY.minusDays(2)), 1, sample));
        assertThrows(Unavailable.class, () -> count(sample, ANY, TODAY.minusDays(91)));
        record(sample, TODAY, 42, 43, null);
        assertEquals(2, count(sample, ANY, TODAY));
    }

    @Test
    void hashesStayAsTheyAre() throws IOException {
        var lines = new String(golden("v1/hashes.tsv"), UTF_8).lines().toList();
        assertEquals(9, lines.size());
        for (var line : lines) {
            var cells = line.split("\t", -1);
            assertEquals(cells[1], HexFormat.of().toHexDigits(UserHash.of(UserId.parse(cells[0]))), cells[0]);
        }
    }

    @Test
    void changesSayTheSameWhenTheyAreWrittenAgain() throws IOException {
        var changes = ChangeFormat.read(golden("v2/changes"));
        for (var read : List.of(changes, ChangeFormat.read(ChangeFormat.write(changes)))) {
            var sample = BareSamples.empty();
            sample.apply(read, LogPosition.START);

            assertGolden(sample);
            assertEquals(2, count(sample, filter("café", "platform:ios", "country:DE"), TODAY));
            assertEquals(2, count(sample, ANY, TODAY.minusDays(40)));
            assertThrows(Unavailable.class, () -> count(sample, filter("café"), TODAY.minusDays(31)));
            assertThrows(Unavailable.class, () -> count(sample, filter("café", "os:old"), TODAY));
        }
    }

    @Test
    void dayOfVersion1CannotAnswerForTwoTags() throws IOException {
        var sample = BareSamples.empty();
        sample.apply(ChangeFormat.read(golden("v1/changes")), LogPosition.START);
        var twoTags = filter(null, "platform:ios", "country:DE");
        record(sample, TODAY.plusDays(1), 0, 3, null, "platform:ios", "country:DE");

        assertEquals(1, count(sample, filter("café", "platform:ios"), TODAY));
        assertEquals(3, count(sample, twoTags, TODAY.plusDays(1)));
        assertEquals(
                "Redis is unavailable, and the sample reaches back only to 2026-04-01 for two tags on one event;"
                        + " ask about later days, or again when Redis is back",
                assertThrows(Unavailable.class, () -> count(sample, twoTags, TODAY))
                        .detail());
    }

    @Test
    void peersAnswerIsReadAndWrittenAsItWas() throws IOException {
        var signed = Excerpt.Signed.read(golden("v2/peer-answer"));
        var sample = BareSamples.empty();
        record(sample, TODAY, 1, 3, null);
        var question = new SampleQuery(APP, ANY, Days.of(TODAY), true);
        var fleet = new FleetSample(question, List.of(signed.excerpt(), sample.excerpt(question)), 0);

        assertEquals("instance1", signed.instance());
        assertEquals(REACHED.cursor(), signed.excerpt().cursor());
        assertEquals(TODAY, signed.excerpt().lastDay());
        assertEquals(3, fleet.estimate(question.days(), 1).count());
        assertEquals(
                UserHash.user(UserHash.of(42)), signed.excerpt().days().get(0).users()[0]);
        assertArrayEquals(golden("v2/peer-answer"), signed.write());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void fileOpensAndGoesOnUnderTheCurrentName(int version) throws IOException {
        var name = "sample-" + version + ".log";
        Files.write(directory.resolve(name), golden("v" + version + "/" + name));
        var sample = BareSamples.empty();

        assertEquals(REACHED, new SampleFile(directory.resolve("sample-2.log"), sample).load());
        assertGolden(sample);
        assertArrayEquals(new String[] {"sample-2.log"}, directory.toFile().list());
    }

    @Test
    void fileThatIsWrittenAnewSaysTheSame() throws IOException {
        var path = fileOf(golden("v2/sample-2.log"));
        var file = new SampleFile(path, BareSamples.empty());
        file.load();
        file.outdate();
        file.save(REACHED);

        var sample = BareSamples.empty();
        assertEquals(REACHED, new SampleFile(path, sample).load());
        assertGolden(sample);
    }

    @Test
    void tornLastRecordIsDroppedAndTheFileGoesOn() throws IOException {
        var whole = golden("v2/sample-2.log");
        var next = new SampleFile.Progress(new LogPosition(1774915200001L, 0), 5000);
        var deletion =
                ChangeFormat.write(List.of(new Change.RemovedEvents(APP, 0, new Removal.OfDays(null, Days.ALL))));
        for (int torn : List.of(1, 20, 40)) {
            var path = fileOf(whole);
            var first = new SampleFile(path, BareSamples.empty());
            first.load();
            first.append(deletion, next);
            Files.write(path, Arrays.copyOf(Files.readAllBytes(path), whole.length + torn));

            var sample = BareSamples.empty();
            var second = new SampleFile(path, sample);
            assertEquals(REACHED, second.load());
            assertGolden(sample);
            second.append(deletion, next);
            assertEquals(next, new SampleFile(path, BareSamples.empty()).load());
        }
    }

    @Test
    void damagedFileIsNoSampleRatherThanASmallerOne() throws IOException {
        var bytes = golden("v2/sample-2.log");
        bytes[bytes.length - 3] ^= 1;
        var sample = BareSamples.empty();

        assertEquals(SampleFile.Progress.NONE, new SampleFile(fileOf(bytes), sample).load());
        assertEquals(0, sample.bytes());
    }

    @Test
    void fileThatCannotBeKeptUpIsRemoved() throws IOException {
        var path = fileOf(golden("v2/sample-2.log"));
        Files.createDirectory(directory.resolve("sample-2.log.new"));
        var file = new SampleFile(path, BareSamples.empty());
        file.load();
        file.outdate();

        file.save(REACHED);

        assertFalse(Files.exists(path));
    }

    private Path fileOf(byte[] bytes) throws IOException {
        return Files.write(directory.resolve("sample-2.log"), bytes);
    }
}
