package io.rollcall.engine.sample;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rollcall.platform.app.InstanceSettings;
import io.rollcall.platform.app.Snapshot;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.commons.io.FileUtils;
import org.jboss.logging.Logger;

/**
 * The copy on disk: the whole sample as it once was, then each entry of the log since. What this instance has not yet
 * shared need not be here, since its journal has that. For one thread at a time.
 */
@Singleton
final class SampleFile {
    private static final int HEADER_BYTES = 2 * Integer.BYTES + 3 * Long.BYTES;
    private static final int SLACK_BYTES = 256 << 10;
    private static final int MAX_RECORD_BYTES = 64 << 20;
    private static final Logger LOG = Logger.getLogger(SampleFile.class);

    /**
     * How far a copy has come.
     *
     * @param journal the position before which the log has all of this instance's events
     */
    record Progress(LogPosition cursor, long journal) {
        static final Progress NONE = new Progress(LogPosition.NONE, 0);
    }

    private final Path file;
    private final Sample sample;
    private Progress saved = Progress.NONE;
    private long bytes;
    private boolean failing;

    @Inject
    SampleFile(InstanceSettings settings, Sample sample) {
        this(settings.dataDir().resolve("sample-2.log"), sample);
    }

    SampleFile(Path file, Sample sample) {
        this.file = file;
        this.sample = sample;
    }

    /** Fills the sample. A file that is damaged, other than by a torn last record, counts as none. */
    Progress load() {
        try {
            // A file of version 1 has the same records, and goes on under the new name.
            Path ofVersion1 = file.resolveSibling("sample-1.log");
            if (Files.exists(ofVersion1)) {
                Files.move(ofVersion1, file, StandardCopyOption.ATOMIC_MOVE);
            }
            if (Files.exists(file)) {
                read();
            }
        } catch (IOException e) {
            LOG.errorf("Cannot read %s (%s); there are no estimates until Redis has given the sample again", file, e);
            sample.forgetApps(app -> true);
            saved = Progress.NONE;
        }
        sample.doubtHorizons();
        sample.apply(List.of(), saved.cursor());
        return saved;
    }

    /** Adds an entry that the sample has taken, unless the file is waiting to be written anew. */
    void append(byte[] changes, Progress progress) {
        if (!saved.equals(Progress.NONE)) {
            try {
                byte[] record = record(changes, progress);
                Files.write(file, record, APPEND);
                bytes += record.length;
                saved = progress;
            } catch (IOException e) {
                failed(e);
            }
        }
    }

    /** Has the next {@link #save} write the file anew. */
    void outdate() {
        saved = Progress.NONE;
    }

    void save(Progress progress) {
        if (saved.equals(Progress.NONE) || bytes > 2 * sample.bytes() + SLACK_BYTES) {
            try {
                rewrite(progress);
                saved = progress;
                failing = false;
            } catch (IOException e) {
                failed(e);
            }
        } else if (!saved.equals(progress)) {
            append(new byte[0], progress);
        }
    }

    private void read() throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            for (byte[] header; (header = in.readNBytes(HEADER_BYTES)).length == HEADER_BYTES; ) {
                ByteBuffer fields = ByteBuffer.wrap(header);
                int checksum = fields.getInt();
                int length = fields.getInt();
                if (length < 0 || length > MAX_RECORD_BYTES) {
                    throw new IOException("the record at byte " + bytes + " has an impossible length");
                }
                byte[] changes = in.readNBytes(length);
                if (changes.length < length) {
                    break;
                }
                if (checksum != checksum(header, changes)) {
                    throw new IOException("the record at byte " + bytes + " fails its checksum");
                }
                sample.apply(ChangeFormat.read(changes), LogPosition.NONE);
                saved = new Progress(new LogPosition(fields.getLong(), fields.getLong()), fields.getLong());
                bytes += HEADER_BYTES + length;
            }
        }
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            channel.truncate(bytes);
        }
    }

    private void rewrite(Progress progress) throws IOException {
        Snapshot.replace(file, out -> {
            for (List<Sample.AppDay> days : sample.days(true)) {
                for (List<Change> page : Change.pages(sample.read(days, true))) {
                    out.write(record(ChangeFormat.write(page), Progress.NONE));
                }
            }
            // Last, so that they cover whatever was given up meanwhile.
            out.write(record(ChangeFormat.write(sample.horizons(true)), Progress.NONE));
            out.write(record(new byte[0], progress));
        });
        bytes = Files.size(file);
    }

    private void failed(IOException cause) {
        if (!failing) {
            LOG.warnf("Cannot save %s: %s", file, cause);
        }
        failing = true;
        outdate();
        // After a restart, a file that has fallen behind would give figures that are too small.
        FileUtils.deleteQuietly(file.toFile());
    }

    private static byte[] record(byte[] changes, Progress progress) {
        ByteBuffer record = ByteBuffer.allocate(HEADER_BYTES + changes.length)
                .putInt(0)
                .putInt(changes.length)
                .putLong(progress.cursor().millis())
                .putLong(progress.cursor().sequence())
                .putLong(progress.journal())
                .put(changes);
        return record.putInt(0, checksum(record.array(), changes)).array();
    }

    private static int checksum(byte[] header, byte[] changes) {
        CRC32C crc = new CRC32C();
        crc.update(header, Integer.BYTES, HEADER_BYTES - Integer.BYTES);
        crc.update(changes);
        return (int) crc.getValue();
    }
}
