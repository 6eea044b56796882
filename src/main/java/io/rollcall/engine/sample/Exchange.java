package io.rollcall.engine.sample;

import io.rollcall.platform.app.StoreVersion;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.collections4.map.LRUMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this copy of the sample in step with the log. Every method but {@link #load} needs Redis, and blocks.
 *
 * <p>An instance may add to the log only once it has read all of it, so it has made every deletion before it sends
 * anything, and nothing deleted comes back. A deletion also takes out the events that this instance took after it but
 * before reading of it; those are added again from the journal.
 *
 * <p>When entries were trimmed before this copy read them, what it had from the log is dropped and read again. When
 * the log has lost entries that it did read, the copy is the better one: it puts back the lost deletions, then itself.
 *
 * <p>While an instance of an earlier release is on the roster, this one only reads.
 */
@Singleton
final class Exchange {
    private static final long NOWHERE = Long.MAX_VALUE;
    private static final int SLACK_BYTES = 256 << 10;

    private static final int DELETIONS_REMEMBERED = 10_000;

    /** How long the other instances have to read what a rewrite replaces. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    private record Rewrite(LogPosition start, long endedNanos) {}

    private final Sample sample;
    private final SampleLog log;
    private final SampleFile file;
    private final Backfill backfill;
    private final StoreVersion version;
    private final Map<Change.Deletion, LogPosition> made = new LRUMap<>(DELETIONS_REMEMBERED, 16);

    /** Deletions that this copy has made and the log has lost. */
    private final Set<Change.Deletion> lost = new LinkedHashSet<>();

    private LogPosition cursor = LogPosition.NONE;
    private boolean complete;
    private long gaps;
    private long deletions;
    private long grown;
    private boolean ofVersion1;
    private @Nullable Rewrite untrimmed;

    // Positions in the journal: events before the first are in the log, and those before the second in the sample.
    private long shared;
    private long heard;
    private long backfillFrom = NOWHERE;

    Exchange(Sample sample, SampleLog log, SampleFile file, Backfill backfill, StoreVersion version) {
        this.sample = sample;
        this.log = log;
        this.file = file;
        this.backfill = backfill;
        this.version = version;
    }

    /** Brings back the copy as it was when this instance last ran. */
    synchronized void load() {
        SampleFile.Progress saved = file.load();
        cursor = saved.cursor();
        complete = !cursor.equals(LogPosition.NONE);
        shared = saved.journal();
        heard = shared;
        backfill.addAll(shared);
    }

    /** Reads what the others have added, and sends what this instance has. */
    synchronized void sync() {
        long end = backfill.journalEnd();
        backfill.forgetExpiredDays();
        read();
        backfill.forgetDeletedApps();
        if (version.current()) {
            long sending = heard;
            long gapsBefore = gaps;
            putBackDeletions();
            send(false);
            // An event is in the journal a moment before it is in the sample, so this stays a round behind.
            shared = gaps == gapsBefore ? sending : shared;
        }
        heard = Math.max(heard, end);
        file.save(progress());
    }

    /** Makes a change in every copy. */
    synchronized void publish(Change change) {
        version.require();
        read();
        insist(change);
        sync();
        log.awaitReplica();
    }

    /** Writes the sample to the log again when that has grown well past it, and later drops what came before. */
    synchronized void compact() {
        while (version.current() && !tryToCompact()) {
            read();
        }
    }

    /** False if another instance wrote first, as one mostly does while several are loading. */
    private boolean tryToCompact() {
        Rewrite rewrite = untrimmed;
        if (rewrite != null && System.nanoTime() - rewrite.endedNanos() > GRACE.toNanos()) {
            if (!wrote(log.trim(cursor, rewrite.start()))) {
                return false;
            }
            untrimmed = null;
        } else if (rewrite == null && complete && (ofVersion1 || grown > sample.bytes() / 2 * 3 + SLACK_BYTES)) {
            if (!wrote(log.beginRewrite(cursor))) {
                return false;
            }
            ofVersion1 = false;
            LogPosition start = cursor;
            long gapsBefore = gaps;
            send(true);
            untrimmed = gaps == gapsBefore ? new Rewrite(start, System.nanoTime()) : null;
        }
        return true;
    }

    private void read() {
        if (cursor.equals(LogPosition.NONE)) {
            startOver();
        }
        boolean atEnd = false;
        while (!atEnd) {
            // A reader who starts over takes the log from wherever it now begins.
            boolean starting = !complete && cursor.equals(LogPosition.START);
            SampleLog.Page page = log.read(cursor);
            if (starting && page.entries().isEmpty()) {
                cursor = page.last();
            } else if (starting || page.after().equals(cursor)) {
                page.entries().forEach(entry -> take(ChangeFormat.read(entry.changes()), entry.changes(), entry.id()));
            } else if (complete && (page.entries().isEmpty() || page.after().compareTo(cursor) < 0)) {
                goBackTo(page.after());
                continue;
            } else {
                startOver();
                continue;
            }
            grown = page.grown();
            ofVersion1 = page.ofVersion1();
            atEnd = cursor.equals(page.last());
        }
        if (backfillFrom != NOWHERE) {
            heard = backfill.addUndeleted(backfillFrom);
            backfillFrom = NOWHERE;
        }
        if (!complete) {
            sample.apply(List.of(), cursor);
            complete = true;
        }
    }

    private void startOver() {
        backfill.forgetAppsWithDeletions(cursor);
        sample.forgetShared();
        lost.clear();
        complete = false;
        backfillFrom = 0;
        jumpTo(LogPosition.START);
    }

    private void goBackTo(LogPosition lastKept) {
        made.forEach((deletion, id) -> {
            if (id.compareTo(lastKept) > 0) {
                lost.add(deletion);
            }
        });
        sample.doubtShared();
        jumpTo(lastKept);
    }

    private void jumpTo(LogPosition position) {
        file.outdate();
        cursor = position;
        gaps++;
        untrimmed = null;
        shared = 0;
    }

    private void putBackDeletions() {
        while (!lost.isEmpty()) {
            if (write(List.copyOf(lost))) {
                // In the other copies they also take out what was added after them, which must then come again.
                sample.doubtShared();
            }
        }
    }

    private void send(boolean whole) {
        for (List<Sample.AppDay> days : sample.days(whole)) {
            boolean sent = false;
            while (!sent) {
                // If others delete something meanwhile, it must not be sent, so the same days are read again.
                sent = writeUnlessDeleted(sample.read(days, whole));
            }
        }
        // Last, so that they cover whatever was given up meanwhile.
        for (Change horizon : sample.horizons(whole)) {
            insist(horizon);
        }
    }

    private boolean writeUnlessDeleted(List<Change> changes) {
        long before = deletions + gaps;
        for (List<Change> page :
                Change.pages(changes.stream().map(Change::shared).toList())) {
            while (!write(page)) {
                if (deletions + gaps != before) {
                    return false;
                }
            }
        }
        return true;
    }

    private void insist(Change change) {
        boolean written = false;
        while (!written) {
            written = write(List.of(change));
        }
    }

    /** Either adds the changes to the log, or reads what others added first. */
    private boolean write(List<Change> changes) {
        byte[] bytes = ChangeFormat.write(changes);
        Optional<LogPosition> id = log.append(cursor, bytes);
        id.ifPresentOrElse(written -> take(changes, bytes, written), this::read);
        return id.isPresent();
    }

    private boolean wrote(Optional<LogPosition> emptyEntry) {
        emptyEntry.ifPresent(id -> take(List.of(), new byte[0], id));
        return emptyEntry.isPresent();
    }

    private void take(List<Change> changes, byte[] bytes, LogPosition id) {
        cursor = id;
        List<Change> news = new ArrayList<>();
        for (Change change : changes) {
            if (change instanceof Change.Deletion deletion) {
                made.put(deletion, id);
                if (lost.remove(deletion)) {
                    // The file must not make it a second time either.
                    file.outdate();
                } else {
                    news.add(deletion);
                    deletions++;
                    backfillFrom = Math.min(backfillFrom, shared);
                }
            } else if (change instanceof Change.Users users && !lost.isEmpty()) {
                // They may be put back by an instance that never read of those deletions.
                news.addAll(sample.leftOf(users, lost));
            } else {
                news.add(change);
            }
        }
        sample.apply(news, complete ? id : LogPosition.NONE);
        file.append(bytes, progress());
    }

    private SampleFile.Progress progress() {
        return new SampleFile.Progress(cursor, shared);
    }
}
