package io.rollcall.engine.journal;

import io.rollcall.engine.rows.CombinationNumbers;
import io.rollcall.platform.time.RealTime;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The journal's numbered files. A position is a file's number and an offset in it, packed in a {@code long} that only
 * ever rises. One thread writes; any may read what has been written.
 */
final class JournalFiles {
    private static final int OFFSET_BITS = 28;
    private static final String SUFFIX = ".rj1";
    private static final Pattern NAME = Pattern.compile("\\d{1,11}" + Pattern.quote(SUFFIX));

    /** More files than a killed process can have begun in memory alone. A mark in Redis may point into those. */
    private static final int SKIPPED_AT_START = 1024;

    private static final Logger LOG = Logger.getLogger(JournalFiles.class);

    private final Path directory;
    private final NavigableMap<Long, Long> sizes = new ConcurrentSkipListMap<>();
    private final Set<Long> damaged = ConcurrentHashMap.newKeySet();
    private @Nullable FileChannel open;
    private long openNumber;
    private volatile long trimmedTo;

    JournalFiles(Path directory) throws IOException {
        this.directory = Files.createDirectories(directory);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(
                directory, file -> NAME.matcher(file.getFileName().toString()).matches())) {
            for (Path file : files) {
                sizes.put(Long.parseLong(file.getFileName().toString().replace(SUFFIX, "")), Files.size(file));
            }
        }
    }

    static long offset(long position) {
        return position & ((1L << OFFSET_BITS) - 1);
    }

    /** The start of the file after a position's. */
    static long nextFile(long after) {
        return ((after >> OFFSET_BITS) + 1) << OFFSET_BITS;
    }

    /** Makes the first file of this run and returns its start, which lies past every position of an earlier run. */
    long begin(long after) throws IOException {
        long last = Math.max(after >> OFFSET_BITS, sizes.isEmpty() ? 0 : sizes.lastKey());
        // The clock stands in for files that someone has deleted.
        long start = Math.max(last + SKIPPED_AT_START, RealTime.CLOCK.instant().getEpochSecond()) << OFFSET_BITS;
        write(start, ByteBuffer.allocate(0));
        return start;
    }

    /** The end of the last record that this run has deleted, or 0. */
    long trimmedTo() {
        return trimmedTo;
    }

    /** Whether reading has met an unreadable stretch that begins between two positions. */
    boolean damaged(long from, long to) {
        return damaged.stream().anyMatch(position -> from <= position && position < to);
    }

    /** The start of the oldest file, or the greatest position if there is none. */
    long first() {
        return sizes.isEmpty() ? Long.MAX_VALUE : sizes.firstKey() << OFFSET_BITS;
    }

    /** How many unreadable stretches have been met. */
    int damage() {
        return damaged.size();
    }

    long bytes() {
        return sizes.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Writes records that begin at a position, and lie in one file. */
    void write(long position, ByteBuffer records) throws IOException {
        long number = position >> OFFSET_BITS;
        if (open == null || number != openNumber) {
            sync();
            close();
            open = FileChannel.open(file(number), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            openNumber = number;
            sizes.put(number, 0L);
            try (FileChannel entry = FileChannel.open(directory)) {
                entry.force(true);
            }
        }
        while (records.hasRemaining()) {
            open.write(records);
        }
        sizes.put(number, open.position());
    }

    void sync() throws IOException {
        if (open != null) {
            open.force(false);
        }
    }

    /** Fails unless the disk takes a write. */
    void probe() throws IOException {
        Path probe = Files.createDirectories(directory).resolve("probe");
        Files.write(
                probe, new byte[4096], StandardOpenOption.CREATE, StandardOpenOption.SYNC, StandardOpenOption.WRITE);
        Files.delete(probe);
    }

    void close() {
        IOUtils.closeQuietly(open);
        open = null;
    }

    /**
     * Deletes, oldest first, the files that end before a position, down to a total size. The newest stays, so that
     * the next run knows where this one was.
     */
    void trim(long before, long keptBytes) throws IOException {
        long total = bytes();
        for (var file :
                sizes.headMap(Math.min(before >> OFFSET_BITS, sizes.lastKey())).entrySet()) {
            if (total < keptBytes) {
                return;
            }
            if (file.getValue() > 0) {
                trimmedTo = (file.getKey() << OFFSET_BITS) + file.getValue();
            }
            sizes.remove(file.getKey());
            Files.deleteIfExists(file(file.getKey()));
            total -= file.getValue();
        }
    }

    /** Gives each sound record between two positions, with the position of its end. */
    void read(long from, long to, ObjLongConsumer<Batch> reader) throws IOException {
        if (from >= to) {
            return;
        }
        for (var file :
                sizes.subMap(from >> OFFSET_BITS, true, to >> OFFSET_BITS, true).entrySet()) {
            long base = file.getKey() << OFFSET_BITS;
            long start = Math.max(from - base, 0);
            long end = Math.min(to - base, file.getValue());
            if (start < end) {
                scan(load(base + start, end - start), base + start, reader);
            }
        }
    }

    /** As much of a stretch as its file still has. */
    private ByteBuffer load(long position, long length) throws IOException {
        long number = position >> OFFSET_BITS;
        ByteBuffer bytes = ByteBuffer.allocate(0);
        try (FileChannel channel = FileChannel.open(file(number))) {
            bytes = ByteBuffer.allocate((int) Math.min(length, Math.max(0, channel.size() - offset(position))));
            IOUtils.readFully(channel.position(offset(position)), bytes);
        } catch (NoSuchFileException e) {
            LOG.debug("A journal file is gone", e);
        }
        if (bytes.limit() < length && sizes.containsKey(number)) {
            report(position + bytes.limit(), length - bytes.limit());
        }
        return bytes.flip();
    }

    private void scan(ByteBuffer bytes, long position, ObjLongConsumer<Batch> reader) {
        CombinationNumbers known = new CombinationNumbers();
        for (int at = 0; at < bytes.limit(); ) {
            int size = RecordFormat.sizeAt(bytes, at);
            if (size > 0) {
                long start = position + at;
                RecordFormat.read(bytes, at, known)
                        .ifPresentOrElse(batch -> reader.accept(batch, start + size), () -> report(start, size));
                at += size;
                continue;
            }
            int bad = at;
            do {
                at++;
            } while (at < bytes.limit() && RecordFormat.sizeAt(bytes, at) == 0);
            // A record torn by a crash was never synced, so it was never answered with 202.
            if (at < bytes.limit() || !RecordFormat.tornAt(bytes, bad)) {
                report(position + bad, at - bad);
            }
        }
    }

    private void report(long position, long bytes) {
        if (damaged.add(position)) {
            LOG.errorf(
                    "The journal file %s is damaged: %d bytes from byte %d cannot be read. The rest is replayed",
                    file(position >> OFFSET_BITS), bytes, offset(position));
        }
    }

    private Path file(long number) {
        return directory.resolve(number + SUFFIX);
    }
}
