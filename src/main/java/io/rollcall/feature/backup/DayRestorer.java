package io.rollcall.feature.backup;

import io.rollcall.engine.archive.Archiver;
import io.rollcall.engine.archive.files.Malformed;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.version1.Version1File;
import io.rollcall.engine.write.DayBuffer;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import java.nio.BufferUnderflowException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Writes the days of a backup, of any version, into a draft. Those that were archived go on to the archive, if there is
 * one, so that Redis never holds much of them. It blocks, and is for one restore.
 */
final class DayRestorer {
    private static final long MAX_UNARCHIVED_BYTES = 32 << 20;
    private static final int EVENT_BYTES = 16;

    private final App draft;
    private final DayBuffer buffer;
    private final Archiver archiver;
    private final KeptCopier kept;
    private final Runnable alive;
    private final Set<SliceId> unarchived = new LinkedHashSet<>();
    private final Set<SliceId> unarchivedEvents = new LinkedHashSet<>();
    private long unarchivedBytes;

    /** @param alive is run every so often, to show that the restore is still at work */
    DayRestorer(App draft, DayBuffer buffer, Archiver archiver, KeptCopier kept, Runnable alive) {
        this.draft = draft;
        this.buffer = buffer;
        this.archiver = archiver;
        this.kept = kept;
        this.alive = alive;
    }

    void add(Part.DayRows rows) {
        buffer.add(rows.day(), rows.segment(), rows.piece(), rows.singleTags());
        if (rows.archived()) {
            unarchived.add(new SliceId(draft, rows.day(), rows.segment()));
            unarchivedBytes += rows.piece().bytes();
            if (unarchivedBytes > MAX_UNARCHIVED_BYTES) {
                flush();
            }
        }
    }

    void add(Part.KeptEvents events) {
        events.groups().forEach(group -> buffer.kept().add(events.day(), events.segment(), group));
        SliceId slice = new SliceId(draft, events.day(), events.segment());
        if (events.archived()) {
            unarchivedEvents.add(slice);
            unarchivedBytes += (long) EVENT_BYTES * events.groups().size();
            if (unarchivedBytes > MAX_UNARCHIVED_BYTES) {
                flush();
            }
        }
    }

    void add(Part.KeptLoss loss) {
        buffer.kept().noteLoss(new SliceId(draft, loss.day(), loss.segment()), null);
    }

    /** Version 1 gives the users of {@code all} again under their events' names, or as {@code unnamed}. */
    void add(Part.Day day) {
        if (!day.activity().startsWith("all")) {
            add(day.day(), day.segment(), new Crowd(Combination.parse(day.activity()), day.users()), false);
        }
    }

    void add(Part.Archived archived) {
        try {
            Version1File file = Version1File.parse(archived.content());
            file.forEachRow((segment, row) -> add(file.day(), segment, row, true));
        } catch (Malformed e) {
            throw new BadInput("an archived day in the backup " + e.getMessage());
        } catch (IllegalArgumentException
                | BufferUnderflowException
                | IndexOutOfBoundsException
                | DateTimeException e) {
            throw new BadInput("an archived day in the backup holds an event, day or user that no app can have");
        }
    }

    void flush() {
        buffer.flush();
        unarchived.forEach(slice -> archiver.move(slice, alive));
        unarchived.clear();
        unarchivedEvents.forEach(slice -> kept.archive(slice, alive));
        unarchivedEvents.clear();
        unarchivedBytes = 0;
    }

    private void add(LocalDate day, int segment, Crowd row, boolean archived) {
        if (!row.users().isEmpty()) {
            add(new Part.DayRows(day, segment, !row.combination().tags().isEmpty(), archived, row));
        }
    }
}
