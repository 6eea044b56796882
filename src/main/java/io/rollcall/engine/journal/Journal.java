package io.rollcall.engine.journal;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.rollcall.platform.app.Upkeep;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.errors.Unavailable;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjLongConsumer;
import org.apache.commons.io.function.Uncheck;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The log of every event that this instance took. Appending only copies to memory; one thread writes that out every
 * few milliseconds, and syncs it soon after, or at once when someone waits for that.
 */
@Singleton
public final class Journal {
    private static final int WRITE_MILLIS = 20;
    private static final int WRITES_PER_SYNC = 10;
    private static final long MAX_UNWRITTEN_BYTES = 32L << 20;
    private static final long MAX_FILE_BYTES = 8L << 20;
    private static final Logger LOG = Logger.getLogger(Journal.class);

    /** Records that follow one another in a file. */
    private record Run(long start, List<ByteBuffer> records) {}

    private final JournalFiles files;
    private final JournalRetention retention;
    private final long mostBytes;
    private final long fileBytes;
    private final Duration fileAge;
    private final Upkeep writer = new Upkeep("journal", 1);

    private List<Run> unwritten = new ArrayList<>();
    private long unwrittenBytes;
    private @Nullable CompletableFuture<Void> nextSync;
    private long end;
    private long bytes;
    private long doubtfulUpTo;
    private long fileBegan = System.nanoTime();
    private volatile @Nullable String diskFailure;
    private int unsyncedWrites;

    Journal(Instance instance, JournalSettings settings, MeterRegistry meters) throws IOException {
        files = new JournalFiles(instance.dataDir().resolve("journal"));
        mostBytes = settings.size().asLongValue();
        fileBytes = Math.min(MAX_FILE_BYTES, mostBytes / 16);
        fileAge = settings.retention().dividedBy(10);
        retention = new JournalRetention(files, instance, settings);
        end = files.begin(retention.checkpoint());
        bytes = files.bytes();
        FunctionCounter.builder("rollcall.journal.damage", files, JournalFiles::damage)
                .description("Unreadable stretches met in the journal")
                .register(meters);
        Gauge.builder("rollcall.journal.bytes", this::bytes).register(meters);
        Gauge.builder("rollcall.journal.limit.bytes", () -> mostBytes).register(meters);
        writer.every(WRITE_MILLIS, this::write);
        writer.every(1000, this::probe);
    }

    /**
     * How far Redis was seen to have got when this instance last ran. It only tells how large the backlog is, for a start
     * in an outage; a replay goes by the marks in Redis.
     */
    public long checkpoint() {
        return retention.checkpoint();
    }

    /** Notes, for the next run, that Redis has the records before a position. Blocks. */
    public void saveCheckpoint(long stored) {
        retention.saveCheckpoint(stored);
    }

    /** The end of the last record that was deleted, in this run or an earlier one. No replay can give those before it. */
    public long trimmedTo() {
        return retention.trimmedTo();
    }

    /** Whether a {@link #read} between two positions has had to skip something. */
    public boolean damaged(long from, long to) {
        return files.damaged(from, to);
    }

    /** The position after the last record. */
    public synchronized long end() {
        return end;
    }

    public synchronized long bytes() {
        return bytes;
    }

    /** How many unreadable stretches have been met since the start. */
    public long damage() {
        return files.damage();
    }

    /** Why no event can be taken just now, if none can. */
    public synchronized Optional<String> refusal() {
        return bytes >= mostBytes
                ? Optional.of("the journal is full (%d bytes) of events that Redis has yet to take".formatted(bytes))
                : Optional.ofNullable(diskFailure);
    }

    /** Gives each batch between two positions, with the position of its end. Blocks. */
    public void read(long from, long to, ObjLongConsumer<Batch> reader) {
        // What a failed disk did not take was refused with 503, or is in Redis; the rest must still be read.
        sync().join();
        Uncheck.run(() -> files.read(from, to, reader));
    }

    /** Returns the position after the record. */
    public synchronized long append(ByteBuffer record) {
        if (bytes >= mostBytes || diskFailure != null) {
            throw refused();
        }
        if (unwrittenBytes > MAX_UNWRITTEN_BYTES) {
            throw new Busy("events are coming faster than the journal's disk takes them; send them again shortly");
        }
        if (JournalFiles.offset(end) >= fileBytes) {
            beginFile();
        }
        if (unwritten.isEmpty()) {
            unwritten.add(new Run(end, new ArrayList<>()));
        }
        unwritten.get(unwritten.size() - 1).records().add(record);
        unwrittenBytes += record.capacity();
        bytes += record.remaining();
        end += record.remaining();
        return end;
    }

    /** Ends when the record that ends at a position is on disk, and fails if it may not be. */
    public CompletableFuture<Void> keep(long position) {
        return sync().thenRun(() -> {
            if (doubtful(position)) {
                throw refused();
            }
        });
    }

    /** Call this once a second while Redis has everything. It lets go of old records before the position that Redis has. */
    public void trim(long stored) {
        writer.execute(() -> age(stored));
    }

    @PreDestroy
    void close() {
        sync().join();
        writer.execute(files::close);
        writer.shutdown();
    }

    private Unavailable refused() {
        return new Unavailable("No event can be taken: " + refusal().orElse("the journal's disk failed"));
    }

    private synchronized boolean doubtful(long position) {
        return position <= doubtfulUpTo;
    }

    /** Ends when the disk has taken all that was appended, or has failed. All who ask during a sync share the next. */
    private synchronized CompletableFuture<Void> sync() {
        if (nextSync == null) {
            nextSync = new CompletableFuture<>();
            writer.execute(this::write);
        }
        return nextSync;
    }

    private synchronized void beginFile() {
        end = JournalFiles.nextFile(end);
        fileBegan = System.nanoTime();
        unwritten.add(new Run(end, new ArrayList<>()));
    }

    private void write() {
        List<Run> runs;
        CompletableFuture<Void> waiters;
        synchronized (this) {
            runs = unwritten;
            waiters = nextSync;
            unwritten = new ArrayList<>();
            unwrittenBytes = 0;
            nextSync = null;
        }
        try {
            writeOut(runs, waiters != null);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            failed(e);
        }
        if (waiters != null) {
            waiters.complete(null);
        }
    }

    private void writeOut(List<Run> runs, boolean syncNow) throws IOException {
        for (Run run : runs) {
            ByteBuffer joined = ByteBuffer.allocate(
                    run.records().stream().mapToInt(ByteBuffer::remaining).sum());
            run.records().forEach(joined::put);
            files.write(run.start(), joined.flip());
        }
        if (!runs.isEmpty() || unsyncedWrites > 0) {
            unsyncedWrites++;
        }
        if (unsyncedWrites > (syncNow ? 0 : WRITES_PER_SYNC)) {
            files.sync();
            unsyncedWrites = 0;
        }
    }

    /** After a failed write or sync, no one knows which of the records so far the disk has. */
    private synchronized void failed(Throwable cause) {
        if (diskFailure == null) {
            LOG.error("The journal's disk failed; events are refused until it works again", cause);
        }
        diskFailure = "the journal's disk failed (" + cause + ")";
        doubtfulUpTo = end;
        unwritten.clear();
        files.close();
        bytes = files.bytes();
    }

    private void age(long stored) {
        long freed = retention.trim(stored, diskFailure);
        synchronized (this) {
            bytes -= freed;
            // A file goes as a whole, so a quiet or full journal must move on from its last one.
            boolean old = System.nanoTime() - fileBegan > fileAge.toNanos();
            if (diskFailure == null && JournalFiles.offset(end) > 0 && (old || bytes >= mostBytes)) {
                beginFile();
            }
        }
    }

    private void probe() {
        if (diskFailure == null) {
            return;
        }
        try {
            files.probe();
        } catch (IOException e) {
            failed(e);
            return;
        }
        synchronized (this) {
            beginFile();
            diskFailure = null;
        }
        LOG.info("The journal's disk works again");
    }
}
