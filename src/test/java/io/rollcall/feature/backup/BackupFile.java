package io.rollcall.feature.backup;

import static io.rollcall.testing.TestApp.ok;

import io.restassured.http.ContentType;
import io.restassured.response.Response;
import io.rollcall.platform.app.AppSettings;
import io.rollcall.testing.TestApp;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import java.util.zip.GZIPInputStream;

/** Backup files, as tests get, make and send them. */
final class BackupFile {
    static final Part.Header HEADER = new Part.Header("made-up", Instant.EPOCH, true, 0, AppSettings.DEFAULTS);

    private BackupFile() {}

    static byte[] of(TestApp app) {
        return ok(app.get("backup")).asByteArray();
    }

    static Response restore(TestApp app, byte[] file) {
        return app.request().contentType(ContentType.BINARY).body(file).put("backup");
    }

    /** A new app with the file's content. */
    static TestApp restored(byte[] file) {
        var app = TestApp.unused();
        ok(restore(app, file));
        return app;
    }

    static byte[] of(List<? extends Part> parts) {
        var bytes = new ByteArrayOutputStream();
        try {
            var file = new BackupWriter(bytes);
            parts.forEach(file::write);
            file.finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static List<Part> parts(byte[] file) {
        var reader = new BackupReader(new ByteArrayInputStream(file));
        var parts = new ArrayList<Part>(List.of(reader.header()));
        reader.forEach(parts::add);
        return parts;
    }

    static byte[] unpacked(byte[] file) throws IOException {
        return new GZIPInputStream(new ByteArrayInputStream(file)).readAllBytes();
    }

    /** An unpacked file with right checksums, whatever the records are. */
    static byte[] framed(List<byte[]> records) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var checksum = new CRC32C();
        var out = new DataOutputStream(new CheckedOutputStream(bytes, checksum));
        out.writeBytes(BackupWriter.MAGIC + BackupWriter.VERSION + "\n");
        for (var record : records) {
            out.writeInt(record.length);
            out.write(record);
            out.writeInt((int) checksum.getValue());
        }
        return bytes.toByteArray();
    }

    static byte[] record(Part part) throws IOException {
        var bytes = new ByteArrayOutputStream();
        PartFormat.write(part, new DataOutputStream(bytes));
        return bytes.toByteArray();
    }
}
