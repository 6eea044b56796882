package io.rollcall.engine.journal;

import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.platform.app.Snapshot;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Decides when the journal's files go. Across restarts it remembers how much has gone, and how far Redis had got. */
final class JournalRetention {
    private static final Duration WARNING_PAUSE = Duration.ofMinutes(10);
    private static final Logger LOG = Logger.getLogger(JournalRetention.class);

    @RegisterForReflection
    record Saved(long position) {}

    private final JournalFiles files;
    private final Snapshot<Saved> checkpointFile;
    private final Snapshot<Saved> trimmedFile;
    private final long checkpoint;
    private final long trimmedBefore;
    private final long retainedSeconds;
    private final long retainedBytes;

    /** How far Redis had got, in each of the last seconds in which it had everything. */
    private final Queue<Long> reached = new ArrayDeque<>();

    private long warnedAt = System.nanoTime() - WARNING_PAUSE.toNanos();

    JournalRetention(JournalFiles files, Instance instance, JournalSettings settings) {
        this.files = files;
        retainedSeconds = settings.retention().toSeconds();
        retainedBytes = settings.size().asLongValue() / 2;
        checkpointFile = instance.snapshot("checkpoint-1.json", Saved.class);
        checkpoint = checkpointFile.readOr(new Saved(0)).position();
        trimmedFile = instance.snapshot("released-1.json", Saved.class);
        // Version 1 kept no such file. A new instance has no checkpoint, and so starts from 0.
        trimmedBefore = trimmedFile.read().map(Saved::position).orElse(Math.min(files.first(), checkpoint));
        trimmedFile.save(new Saved(trimmedBefore));
    }

    long checkpoint() {
        return checkpoint;
    }

    void saveCheckpoint(long stored) {
        checkpointFile.save(new Saved(stored));
    }

    long trimmedTo() {
        return Math.max(trimmedBefore, files.trimmedTo());
    }

    /** Lets a second pass, and returns the bytes that this freed. It is for the thread that writes the files. */
    long trim(long stored, @Nullable String diskFailure) {
        long before = files.bytes();
        reached.add(stored);
        try {
            files.trim(reached.size() > retainedSeconds ? reached.remove() : 0, 0);
            long retained = files.bytes();
            // A disk that fails is most often full.
            files.trim(stored, diskFailure == null ? retainedBytes : before / 2);
            if (files.bytes() < retained) {
                warnOfEarlyTrim(diskFailure);
            }
        } catch (IOException e) {
            LOG.warnf("Cannot delete a journal file: %s", e);
        }
        // After the files have gone, since a full disk has no room before.
        trimmedFile.save(new Saved(trimmedTo()));
        return before - files.bytes();
    }

    private void warnOfEarlyTrim(@Nullable String diskFailure) {
        if (diskFailure != null || System.nanoTime() - warnedAt >= WARNING_PAUSE.toNanos()) {
            warnedAt = System.nanoTime();
            LOG.warnf(
                    "The journal drops events before their retention is over, since %s. Redis has them, but if it loses them they cannot be replayed",
                    Objects.requireNonNullElse(diskFailure, "they fill half of ROLLCALL_JOURNAL_SIZE"));
        }
    }
}
