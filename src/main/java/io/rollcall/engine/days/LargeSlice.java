package io.rollcall.engine.days;

import io.rollcall.engine.archive.files.Archive;
import io.rollcall.engine.archive.files.DamagedFile;
import io.rollcall.engine.rows.Piece;
import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.redis.RedisCalls;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a slice that is too large to hold, a part at a time. If something moves meanwhile, it takes the slice's head again
 * and goes on with what it has not given. That may repeat rows, which pieces are free to do.
 */
final class LargeSlice implements Iterator<Slice> {
    static final int PART_BYTES = 4 << 20;

    private static final int MAX_TRIES = 100;

    private final RedisCalls calls;
    private final Archive archive;
    private final Wanted wanted;
    private final Supplier<SliceHead> heads;

    private final Set<String> givenBlocks = new HashSet<>();
    private final Set<String> damaged = new HashSet<>();
    private final Queue<List<String>> unfetched = new ArrayDeque<>();
    private SliceHead head;
    private @Nullable Iterator<List<Piece>> file;
    private @Nullable Slice next;

    LargeSlice(RedisCalls calls, Archive archive, Wanted wanted, SliceHead first, Supplier<SliceHead> heads) {
        this.calls = calls;
        this.archive = archive;
        this.wanted = new Wanted(true, wanted.crowds(), wanted.archived(), false);
        this.heads = heads;
        head = first;
        plan();
    }

    @Override
    public boolean hasNext() {
        for (int tries = 1; next == null && !fetch(); tries++) {
            if (tries == MAX_TRIES) {
                throw new Busy("the day %s keeps changing while it is read; ask again shortly"
                        .formatted(head.id().day()));
            }
            head = heads.get();
            plan();
        }
        return next != null;
    }

    @Override
    public Slice next() {
        Slice part = hasNext() ? next : null;
        if (part == null) {
            throw new NoSuchElementException();
        }
        next = null;
        return part;
    }

    /** A crowd comes again, since it may have taken in the rows of a block that has gone. */
    private void plan() {
        unfetched.clear();
        file = null;
        List<String> part = new ArrayList<>();
        int bytes = 0;
        for (String field : head.fields()) {
            if (bytes >= PART_BYTES) {
                unfetched.add(part);
                part = new ArrayList<>();
                bytes = 0;
            }
            if (!givenBlocks.contains(field)) {
                part.add(field);
                bytes += SliceHead.bytesOf(field);
            }
        }
        unfetched.add(part);
    }

    /** Gets the next part, if there is one. Returns false if it has moved. */
    private boolean fetch() {
        if (unfetched.isEmpty()) {
            return fetchFromFile();
        }
        List<String> fields = unfetched.remove();
        List<Slice> found = new SliceFetch(calls, archive, wanted, List.of(head.inRedis(fields))).await();
        if (found.isEmpty()) {
            return false;
        }
        fields.stream().filter(field -> !SliceHead.isCrowd(field)).forEach(givenBlocks::add);
        next = found.get(0);
        return true;
    }

    /** A file that has been replaced is deleted, so only one that the head names a second time is damaged. */
    private boolean fetchFromFile() {
        try {
            if (file == null) {
                file = head.archived()
                        .filter(location -> wanted.archived())
                        .map(location -> new SliceFile(head.id(), location.name()).parts(archive, location, wanted))
                        .orElse(Collections.emptyIterator());
            }
            next = file.hasNext() ? new Slice(head, Map.of(), file.next(), List.of()) : null;
            return true;
        } catch (DamagedFile e) {
            if (!damaged.add(e.path())) {
                throw e;
            }
            return false;
        }
    }
}
