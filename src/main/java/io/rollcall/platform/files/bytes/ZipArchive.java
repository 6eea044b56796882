package io.rollcall.platform.files.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.errors.Unavailable;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.input.ChecksumInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** An uploaded zip. Its table of contents comes last, so it is first copied to a temporary file. */
public final class ZipArchive implements Closeable {
    private static final int MAX_FILES = 50_000;

    private final ZipFile zip;

    private ZipArchive(ZipFile zip) {
        this.zip = zip;
    }

    public static ZipArchive receive(InputStream body, SizeLimits limits) {
        try {
            Path file = Files.createTempFile("rollcall-import", ".zip");
            try {
                copy(body, file, limits);
                // Names that are marked as UTF-8 are read as such. Any other can be read in this charset.
                return new ZipArchive(new ZipFile(file.toFile(), ISO_8859_1));
            } finally {
                Files.delete(file);
            }
        } catch (ZipException e) {
            throw damaged(e);
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    /** Refuses at once an archive that says that it is past a limit. One that says otherwise is caught as it is read. */
    public void check(SizeLimits limits) {
        if (zip.size() > MAX_FILES) {
            throw new TooLarge("the zip has over %d files; split it".formatted(MAX_FILES));
        }
        limits.check((long) zip.stream().mapToDouble(ZipEntry::getSize).sum());
    }

    /** In the archive's order, without folders. */
    public List<String> files() {
        return zip.stream()
                .filter(entry -> !entry.isDirectory())
                .map(ZipEntry::getName)
                .toList();
    }

    public boolean has(String name) {
        return zip.getEntry(name) != null;
    }

    /** Its reads fail unchecked. Closing the archive closes it. */
    public InputStream open(String name) throws IOException {
        ZipEntry entry = zip.getEntry(name);
        if (entry == null) {
            throw new BadInput("the file lacks its part %s; save it again".formatted(Refusal.quote(name)));
        }
        // ZipFile itself compares no checksum.
        InputStream checked = ChecksumInputStream.builder()
                .setInputStream(zip.getInputStream(entry))
                .setChecksum(new CRC32())
                .setExpectedChecksumValue(entry.getCrc())
                .setCountThreshold(entry.getSize())
                .get();
        return new ProxyInputStream(checked) {
            @Override
            protected void handleIOException(IOException e) {
                throw damaged(e);
            }
        };
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }

    public static Unavailable noRoom(IOException cause) {
        return new Unavailable(
                "a zip or workbook needs room in the service's temporary directory, which could not be written;"
                        + " send the rows as text, plain or gzip",
                cause);
    }

    private static void copy(InputStream body, Path file, SizeLimits limits) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            byte[] buffer = new byte[64 * 1024];
            long size = 0;
            for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
                size += count;
                limits.check(size);
                out.write(buffer, 0, count);
            }
        }
    }

    private static BadInput damaged(IOException cause) {
        return new BadInput(
                ("the zip or .xlsx workbook is cut short, damaged, encrypted or not packed with Deflate (%s);"
                                + " check it with unzip -t")
                        .formatted(Refusal.quote(String.valueOf(cause.getMessage()))));
    }
}
