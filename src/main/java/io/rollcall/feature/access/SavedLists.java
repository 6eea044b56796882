package io.rollcall.feature.access;

import static java.util.stream.Collectors.toCollection;

import io.rollcall.feature.access.ip.PackedRanges;
import io.rollcall.feature.access.lists.Entry;
import io.rollcall.feature.access.lists.Feed;
import io.rollcall.feature.access.lists.Lists;
import io.rollcall.platform.app.Snapshot;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;

/**
 * One app's lists on disk. The file {@code entries} holds a magic number, the format's version, the stamp, the count,
 * each entry's field and value, and a CRC-32. Each feed's ranges have a file of their own, written once, so that a new
 * rule does not rewrite megabytes.
 */
record SavedLists(Path directory) {
    private static final int MAGIC = 0x52434c53; // "RCLS"
    private static final int VERSION = 1;

    boolean exists() {
        return Files.exists(entries());
    }

    /** The lists must not change meanwhile. */
    void save(Lists lists, String stamp) throws IOException {
        Files.createDirectories(directory);
        for (Feed feed : lists.feeds()) {
            PackedRanges ranges = feed.ranges();
            if (ranges != null && !Files.exists(fileOf(feed))) {
                Snapshot.replace(fileOf(feed), out -> {
                    for (int n = 0; n < feed.shape().chunks(); n++) {
                        out.write(ranges.chunk(n));
                    }
                });
            }
        }
        Snapshot.replace(entries(), out -> writeEntries(lists, stamp, out));
        Set<Path> inUse = lists.feeds().stream().map(this::fileOf).collect(toCollection(HashSet::new));
        inUse.add(entries());
        try (Stream<Path> files = Files.list(directory)) {
            IOConsumer.forEach(files.filter(file -> !inUse.contains(file)), Files::delete);
        }
    }

    /** Fills {@code lists} and returns their stamp. */
    String load(Lists lists) throws IOException {
        Map<String, String> fields = new LinkedHashMap<>();
        String stamp = readEntries(fields);
        for (Map.Entry<String, String> field : fields.entrySet()) {
            Entry entry = Entry.decode(field.getKey(), field.getValue());
            lists.put(entry instanceof Feed feed ? withRanges(feed) : entry);
        }
        return stamp;
    }

    void delete() {
        FileUtils.deleteQuietly(directory.toFile());
    }

    private static void writeEntries(Lists lists, String stamp, OutputStream file) throws IOException {
        CRC32 checksum = new CRC32();
        DataOutputStream out = new DataOutputStream(new CheckedOutputStream(file, checksum));
        out.writeInt(MAGIC);
        out.writeInt(VERSION);
        out.writeUTF(stamp);
        out.writeInt(lists.size());
        for (Entry entry : lists.entries()) {
            out.writeUTF(entry.field());
            out.writeUTF(entry.value());
        }
        out.writeInt((int) checksum.getValue());
    }

    private String readEntries(Map<String, String> fields) throws IOException {
        CRC32 checksum = new CRC32();
        try (InputStream file = new BufferedInputStream(Files.newInputStream(entries()))) {
            DataInputStream in = new DataInputStream(new CheckedInputStream(file, checksum));
            if (in.readInt() != MAGIC || in.readInt() != VERSION) {
                throw new IOException(entries() + " is not in version " + VERSION + " of the format");
            }
            String stamp = in.readUTF();
            for (int left = in.readInt(); left > 0; left--) {
                fields.put(in.readUTF(), in.readUTF());
            }
            if ((int) checksum.getValue() != in.readInt()) {
                throw new IOException(entries() + " is damaged");
            }
            return stamp;
        }
    }

    private Feed withRanges(Feed feed) throws IOException {
        try (InputStream file = Files.newInputStream(fileOf(feed))) {
            return PackedRanges.assemble(
                            feed.shape(), n -> Uncheck.get(() -> file.readNBytes(PackedRanges.CHUNK_BYTES)))
                    .map(feed::withRanges)
                    .orElseThrow(() -> new IOException(fileOf(feed) + " is damaged"));
        }
    }

    private Path entries() {
        return directory.resolve("entries");
    }

    private Path fileOf(Feed feed) {
        return directory.resolve(feed.version() + ".feed");
    }
}
