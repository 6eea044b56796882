package io.rollcall.engine.days;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Address;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.LongTable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.PositionCache;
import io.rollcall.platform.ids.UserId;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes any number of users' events past the journal. It blocks, and is for one thread. See {@link Loaders}. */
public final class Loader {
    private static final int MAX_WAITING = 32_768;

    private record Waiting(UserId user, LocalDate day, Combination combination) {}

    private final App app;
    private final Dictionary dictionary;
    private final DayBuffer buffer;
    private final LoadListener listener;
    private final List<Waiting> waiting = new ArrayList<>();

    private final Supplier<String> revision;

    /** The buffer fails after a failover, so only an erasure can end a position here, and that changes the revision. */
    private PositionCache positions = new PositionCache();

    private String cachedAt;

    private @Nullable UserId lastUser;
    private long lastPosition = LongTable.MISSING;

    Loader(App app, Dictionary dictionary, DayBuffer buffer, LoadListener listener, Supplier<String> revision) {
        this.app = app;
        this.dictionary = dictionary;
        this.buffer = buffer;
        this.listener = listener;
        this.revision = revision;
        cachedAt = revision.get();
    }

    /** Adds one event. Its names must have passed {@link Vocabulary#admit}. */
    public void add(UserId user, LocalDate day, Combination combination) {
        listener.loaded(app, combination, day, user);
        if (!cachedAt.equals(revision.get())) {
            cachedAt = revision.get();
            positions = new PositionCache();
            lastUser = null;
        }
        if (!user.equals(lastUser)) {
            Position direct = Address.direct(app, user);
            lastUser = user;
            lastPosition = direct != null ? direct.packed() : positions.get(0, user);
        }
        if (lastPosition != LongTable.MISSING) {
            buffer.add(combination, day, lastPosition);
            return;
        }
        waiting.add(new Waiting(user, day, combination));
        if (waiting.size() == MAX_WAITING) {
            lookUp();
        }
    }

    /** Adds a ready segment of direct ids. */
    public void merge(Combination combination, LocalDate day, int segment, Bits users) {
        listener.loaded(app, combination, day, segment, users);
        buffer.add(day, segment, new Crowd(combination, users), false);
    }

    /** Writes the rest, and waits until a replica, where there is one, has it all. */
    public void finish() {
        lookUp();
        buffer.flush();
        listener.settle();
        buffer.finish();
    }

    /** Writes no more. The listener is told the rest now, so that a later removal of these rows comes after them. */
    public void abandon() {
        listener.settle();
    }

    private void lookUp() {
        List<UserId> users = waiting.stream().map(Waiting::user).distinct().toList();
        List<Position> assigned = dictionary.assignAll(app, users);
        Map<UserId, Position> found = new HashMap<>();
        for (int i = 0; i < users.size(); i++) {
            found.put(users.get(i), assigned.get(i));
            positions.put(0, users.get(i), assigned.get(i).packed());
        }
        waiting.forEach(event -> buffer.add(
                event.combination(),
                event.day(),
                Objects.requireNonNull(found.get(event.user())).packed()));
        waiting.clear();
        lastUser = null;
    }
}
