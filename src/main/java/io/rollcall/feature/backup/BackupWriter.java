package io.rollcall.feature.backup;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * Writes a backup file: gzip of a first line, and then each record between its length and a checksum. A checksum covers
 * the whole file up to it, so a record that is lost, repeated or moved shows as damage too.
 */
final class BackupWriter {
    static final String MAGIC = "rollcall-backup ";
    static final int VERSION = 3;
    static final int BUFFER_BYTES = 1 << 16;

    private final CRC32C checksum = new CRC32C();
    private final ByteArrayOutputStream record = new ByteArrayOutputStream();
    private final DataOutputStream out;

    BackupWriter(OutputStream file) throws IOException {
        out = new DataOutputStream(
                new CheckedOutputStream(new BufferedOutputStream(new QuickGzip(file), BUFFER_BYTES), checksum));
        out.writeBytes(MAGIC + VERSION + "\n");
    }

    /** Fails with an {@link UncheckedIOException} if the receiver has left. */
    void write(Part part) {
        try {
            record.reset();
            PartFormat.write(part, new DataOutputStream(record));
            out.writeInt(record.size());
            record.writeTo(out);
            out.writeInt((int) checksum.getValue());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes the file whole. It is no {@code close}, since a backup that has failed must not get here. */
    void finish() throws IOException {
        write(new Part.End());
        out.close();
    }

    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream file) throws IOException {
            super(file, BUFFER_BYTES);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
