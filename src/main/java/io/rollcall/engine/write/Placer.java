package io.rollcall.engine.write;

import io.rollcall.engine.journal.Event;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Address;
import io.rollcall.platform.ids.LongTable;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.PositionCache;
import io.rollcall.platform.ids.UserId;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives events their users' positions. An event whose user it knows goes on at once, and the others wait for one look-up
 * of all their users. It is for one thread at a time.
 */
public final class Placer {
    /** Stands for the position of a {@link Event#GUEST guest}, who has none. */
    public static final long NOWHERE = -2;

    /** Takes each event with its day and its user's {@link Position#packed packed} position. */
    public interface Target {
        void add(Event event, LocalDate day, long position);
    }

    private record Waiting(Event event, LocalDate day, int stranger) {}

    private final App app;
    private final PositionCache.OfApp known;
    private final Target target;

    /** Each user who needs a look-up, with their index among those. */
    private final Map<UserId, Integer> strangers = new LinkedHashMap<>();

    private final List<Waiting> waiting = new ArrayList<>();

    public Placer(App app, PositionCache.OfApp known, Target target) {
        this.app = app;
        this.known = known;
        this.target = target;
    }

    public void add(Event event, LocalDate day) {
        long position = event.isGuest() ? NOWHERE : positionOf(event.user());
        if (position == LongTable.MISSING) {
            waiting.add(new Waiting(event, day, strangers.computeIfAbsent(event.user(), user -> strangers.size())));
        } else {
            target.add(event, day, position);
        }
    }

    /** How many events wait for a look-up. */
    public int waiting() {
        return waiting.size();
    }

    /** The users to look up. */
    public List<UserId> strangers() {
        return List.copyOf(strangers.keySet());
    }

    /** Takes their positions, in the same order, and passes their events on. */
    public void found(long[] positions) {
        strangers.forEach((user, index) -> known.put(user, positions[index]));
        waiting.forEach(event -> target.add(event.event(), event.day(), positions[event.stranger()]));
        strangers.clear();
        waiting.clear();
    }

    private long positionOf(UserId user) {
        Position direct = Address.direct(app, user);
        return direct != null ? direct.packed() : known.get(user);
    }
}
