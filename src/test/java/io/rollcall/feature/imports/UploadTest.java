package io.rollcall.feature.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.files.Upload;
import io.rollcall.platform.files.bytes.SizeLimits;
import io.rollcall.platform.files.bytes.TextFile;
import io.rollcall.platform.files.table.Hints;
import io.rollcall.platform.files.table.ImportWarnings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;

class UploadTest {
    @Test
    void gzipMembersAreAllReadThoughTheyArriveApart() throws IOException {
        var body =
                new SequenceInputStream(new ByteArrayInputStream(gzip("a\n")), new ByteArrayInputStream(gzip("b\n")));

        assertEquals("a\nb\n", read(body));
    }

    @Test
    void limitsApplyToTheUnpackedBytes() throws IOException {
        var line = "x".repeat(99) + "\n";

        assertEquals(
                1_000, read(new ByteArrayInputStream(gzip(line.repeat(10)))).length());
        assertThrows(TooLarge.class, () -> read(new ByteArrayInputStream(gzip(line.repeat(10) + "x"))));
        assertThrows(TooLarge.class, () -> read(new ByteArrayInputStream(gzip("a\nx" + line))));
    }

    @Test
    void allThatAZipOrWorkbookUnpacksToCountsTowardsOneLimit() throws IOException {
        var rows = "user,time\n" + "ada,2026-03-04\n".repeat(4_000);
        var sheet = Zips.row("user", "time") + Zips.row("ada", "2026-03-04").repeat(2_000);

        unpack(Zips.zip("a.csv.gz", gzip(rows)));
        assertThrows(TooLarge.class, () -> unpack(Zips.zip("a.csv", rows, "b.csv", rows)));
        assertThrows(TooLarge.class, () -> unpack(Zips.zip("a.csv.gz", gzip(rows), "b.csv.gz", gzip(rows))));
        assertThrows(TooLarge.class, () -> unpack(Zips.workbook("", "", sheet)));
    }

    /** Opens the first two tables, under a limit of 100,000 bytes. */
    private static void unpack(byte[] file) throws IOException {
        var limits = new SizeLimits(10_000, 100_000);
        try (var upload = new Upload(new ByteArrayInputStream(file), UTF_8, null, limits, new ImportWarnings())) {
            upload.first(Hints.ofRowsWith("ada"::equals));
            upload.next(Hints.ofRowsWith("ada"::equals));
        }
    }

    static byte[] gzip(String text) {
        var bytes = new ByteArrayOutputStream();
        try (var packer = new GZIPOutputStream(bytes)) {
            packer.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static String read(InputStream body) throws IOException {
        return IOUtils.toString(new SizeLimits(99, 1_000).limit(TextFile.unpacked(body)), UTF_8);
    }
}
