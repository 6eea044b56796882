package io.rollcall.engine.archive;

import io.rollcall.engine.archive.files.Archive;
import io.rollcall.engine.archive.files.ArchiveSettings;
import io.rollcall.engine.days.ArchivedSlice;
import io.rollcall.engine.days.Compactor;
import io.rollcall.engine.days.SegmentDays;
import io.rollcall.engine.days.Slice;
import io.rollcall.engine.days.SliceFile;
import io.rollcall.engine.days.SliceFileWriter;
import io.rollcall.engine.days.SliceHead;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.days.SliceReader;
import io.rollcall.engine.days.Wanted;
import io.rollcall.engine.journal.Instance;
import io.rollcall.engine.rows.Block;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.rows.RowEdit;
import io.rollcall.engine.version1.Version1Removal;
import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.time.DayNumbers;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import org.apache.commons.io.FileUtils;

/**
 * Writes and deletes the archive's files. Methods block.
 *
 * <p>A file is noted as litter, then uploaded, and then its slice switches to it in one script, which notes the file that
 * it had before. Litter is deleted later. So there is nothing to undo, at whichever step the process dies. A {@code
 * checkpoint} runs before each step, and may throw to stop there.
 */
@Singleton
public final class Archiver {
    private static final Script LITTER = new Script("engine/archive/litter.lua");
    private static final Script SWITCH = new Script("engine/archive/switch.lua");

    private final SliceReader reader;
    private final Compactor compactor;
    private final Archive archive;
    private final Version1Removal version1;
    private final RedisCalls calls;
    private final long graceSeconds;
    private final Path scratch;
    private final Set<String> littered = ConcurrentHashMap.newKeySet();

    Archiver(
            SliceReader reader,
            Compactor compactor,
            Archive archive,
            Version1Removal version1,
            RedisCalls calls,
            ArchiveSettings settings,
            Instance instance) {
        this.reader = reader;
        this.compactor = compactor;
        this.archive = archive;
        this.version1 = version1;
        this.calls = calls;
        graceSeconds = settings.grace().toSeconds();
        scratch = instance.dataDir().resolve("archiving");
        FileUtils.deleteQuietly(scratch.toFile());
    }

    /**
     * Moves what Redis holds of a slice into the archive, if there is one. Returns false if the slice changed meanwhile,
     * and so stays for another time.
     */
    public boolean move(SliceId id, Runnable checkpoint) {
        if (!archive.configured()) {
            return true;
        }
        checkpoint.run();
        Slice slice = reader.read(id, Wanted.ALL_ROWS);
        if (!slice.head().has(SegmentDays.IN_REDIS)) {
            return true;
        }
        return publish(slice.head(), file -> repack(slice, file), slice.head().stamp(), checkpoint);
    }

    /** Gives a slice a file of what is left of its archived pieces, or none. Returns false if it has had another since. */
    public boolean replace(Slice slice, RowEdit edit) {
        ToIntFunction<SliceFileWriter> editing = file -> {
            slice.parts()
                    .forEach(part ->
                            part.elsewhere().forEach(piece -> edit.apply(piece).forEach(file::add)));
            return 0;
        };
        return publish(slice.head(), editing, "", () -> {});
    }

    /** Notes that an app has files which may be of no use any more. */
    public void noteLitter(App app) {
        littered.add(app.incarnation());
    }

    /** Whether that has been noted since the last call. */
    boolean takeLitterNote(App app) {
        return littered.remove(app.incarnation());
    }

    /** Deletes those of a partition's unused files that have had their grace, and says whether there are more. */
    boolean sweep(App app, int partition, Runnable checkpoint) {
        String key = litterKey(app, partition);
        Response found =
                calls.await(LITTER.on(partition).arg(key).arg(graceSeconds).bulk());
        if (found.get(0).size() > 0) {
            calls.awaitReplica(partition);
        }
        for (Response note : found.get(0)) {
            checkpoint.run();
            if (note.toString().endsWith(".rc1")) {
                // Version 1 left it in an app that had no day to convert.
                version1.removeFiles(app, List.of());
                continue;
            }
            String[] words = note.toString().split(" ", -1);
            SliceId id = new SliceId(app, DayNumbers.day(Integer.parseInt(words[1])), Integer.parseInt(words[0]));
            archive.delete(new SliceFile(id, words[2]).file());
            checkpoint.run();
            calls.await(Call.of(Command.ZREM, key).arg(note.toString()));
        }
        return found.get(1).toLong() > 0;
    }

    /** Returns the flags that the slice then needs. */
    private int repack(Slice slice, SliceFileWriter file) {
        int[] flags = {0};
        List<Piece> blocks = new ArrayList<>();
        long bytes = 0;
        for (Iterator<Piece> pieces = slice.pieces().iterator(); pieces.hasNext(); ) {
            Piece piece = pieces.next();
            if (piece instanceof Block) {
                blocks.add(piece);
                bytes += piece.bytes();
            } else {
                file.add(piece);
            }
            if (bytes >= Compactor.MAX_BYTES || !pieces.hasNext()) {
                compactor.repack(blocks, crowded -> false, (packed, needed) -> {
                    packed.forEach(file::add);
                    flags[0] |= needed;
                });
                blocks.clear();
                bytes = 0;
            }
        }
        return flags[0];
    }

    /** @param fill gives the file its pieces, and returns the flags that the slice then needs */
    private boolean publish(SliceHead head, ToIntFunction<SliceFileWriter> fill, String absorbed, Runnable checkpoint) {
        SliceId id = head.id();
        Call change =
                id.call(SWITCH).arg(head.archived().map(ArchivedSlice::text).orElse(""));
        noteLitter(id.app());
        SliceFile file = SliceFile.fresh(id);
        try (SliceFileWriter content = new SliceFileWriter(file, scratch)) {
            int flags = fill.applyAsInt(content);
            if (content.isEmpty()) {
                return calls.await(change.arg("").arg(absorbed).arg(flags)).toBoolean();
            }
            checkpoint.run();
            noteAsLitter(file);
            checkpoint.run();
            change.arg(content.upload(archive).text()).arg(absorbed).arg(flags);
        }
        checkpoint.run();
        boolean switched = calls.await(change).toBoolean();
        if (!switched) {
            // Its first note may have been swept before the upload had ended.
            noteAsLitter(file);
        }
        noteLitter(id.app());
        return switched;
    }

    private void noteAsLitter(SliceFile file) {
        SliceId id = file.id();
        calls.awaitDurably(LITTER.on(id.partition())
                .arg(litterKey(id.app(), id.partition()))
                .arg(graceSeconds)
                .arg(id.segment() + " " + DayNumbers.of(id.day()) + " " + file.name()));
    }

    private static String litterKey(App app, int partition) {
        return app.key(partition, "archive", "litter");
    }
}
