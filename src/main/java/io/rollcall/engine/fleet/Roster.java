package io.rollcall.engine.fleet;

import static io.rollcall.platform.errors.Refusal.quote;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.engine.journal.Instance;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.app.Snapshot;
import io.rollcall.platform.app.StoreVersion;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Topology;
import io.rollcall.platform.time.RealTime;
import io.smallrye.common.net.HostName;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The instances that may hold events. One stays on it until it stops with nothing left, or is struck off: DNS would
 * forget a dead pod that still has a backlog. Methods that reach Redis block.
 */
@Singleton
public final class Roster {
    private static final String KEY = Partitions.prefix(Partitions.HOME) + "roster";
    private static final Script REPORT = new Script("engine/fleet/report.lua");
    private static final Script LEAVE = new Script("engine/fleet/leave.lua");
    private static final long SILENT_MILLIS = 3000;

    /** The members, and Redis's time when they were read. */
    @RegisterForReflection
    public record View(long at, List<Member> members) {
        public boolean heardFrom(Member member) {
            return at - member.reportedAt() < SILENT_MILLIS;
        }

        private List<String> ids() {
            return members.stream()
                    .map(member -> member.id() + " " + member.format())
                    .toList();
        }
    }

    private final RedisCalls calls;
    private final Topology topology;
    private final DataLoss loss;
    private final Instance self;
    private final StoreVersion version;
    private final ObjectMapper json;
    private final Snapshot<View> copy;
    private volatile View view;
    private volatile long readAt;

    Roster(RedisCalls calls, Topology topology, DataLoss loss, Instance self, StoreVersion version, ObjectMapper json) {
        this.version = version;
        this.calls = calls;
        this.topology = topology;
        this.loss = loss;
        this.self = self;
        this.json = json;
        copy = self.snapshot("roster-1.json", View.class);
        view = copy.read().orElse(new View(0, List.of()));
    }

    /** The roster as it was last read, even if that was before a restart. */
    public View view() {
        return view;
    }

    /** Whether the view was read lately enough to go by. */
    boolean fresh() {
        return System.nanoTime() - readAt < TimeUnit.MILLISECONDS.toNanos(SILENT_MILLIS);
    }

    /** Whether Redis has had a report of this instance since it started. */
    public boolean hasReported() {
        return readAt != 0;
    }

    /** Notes an instance that cannot reach Redis to say that it has started. The next report puts it on the roster. */
    public synchronized void introduce(String id, String host) {
        if (!id.equals(self.id())) {
            List<Member> members = new ArrayList<>(view.members());
            members.removeIf(member -> member.id().equals(id));
            members.add(new Member(id, host, RealTime.CLOCK.millis(), false, 0, StoreVersion.CURRENT));
            view = new View(view.at(), members);
            copy.save(view);
        }
    }

    /** Takes off an instance that is gone for good, giving up on whatever its journal held. */
    public void strikeOff(String id) {
        View current = read("");
        Member member = current.members().stream()
                .filter(listed -> listed.id().equals(id))
                .findFirst()
                .orElseThrow(() ->
                        new NotFound("there is no instance %s; GET /v1/instances lists them".formatted(quote(id))));
        if (current.heardFrom(member)) {
            throw new Conflict("instance %s is still reporting; stop it first".formatted(quote(id)));
        }
        remove(id);
        calls.awaitInEachLane(
                lane -> Call.of(Command.HDEL, Revisions.laneKey(lane)).arg(id));
        read("");
    }

    /** @param mastersId that of the servers in which this instance has checked its marks */
    View report(boolean drained, String mastersId, long backlog) {
        return read((drained ? mastersId : "behind") + " " + backlog + " " + HostName.getHostName() + " "
                + StoreVersion.CURRENT);
    }

    /** The marks stay, so that the same data directory goes on from them. */
    void leave() {
        remove(self.id());
    }

    private void remove(String id) {
        calls.awaitDurably(LEAVE.on(Partitions.HOME).arg(KEY).arg(id));
    }

    private synchronized View read(String ownState) {
        Call call = REPORT.on(Partitions.HOME)
                .arg(KEY)
                .arg(self.id())
                .arg(ownState)
                .arg(DataLoss.KEY)
                .args(version.arguments(json));
        view.members()
                .forEach(known -> call.arg(known.id())
                        .arg(known.reportedAt() + " behind " + known.backlog() + " " + known.host()
                                + (known.format() == 0 ? "" : " " + known.format())));
        long asked = System.nanoTime();
        Response reply = calls.await(call);
        // A member tells of a loss before it reports that it is drained, so this must come between.
        loss.refresh(reply.get(3));
        Response pairs = reply.get(1);
        List<Member> members = new ArrayList<>();
        for (int i = 0; i < pairs.size(); i += 2) {
            String[] words = pairs.get(i + 1).toString().split(" ", -1);
            members.add(new Member(
                    pairs.get(i).toString(),
                    words[3],
                    Long.parseLong(words[0]),
                    words[1].equals(topology.mastersId()),
                    Long.parseLong(words[2]),
                    words.length > 4 ? Integer.parseInt(words[4]) : 0));
        }
        members.sort(Comparator.comparing(Member::id));
        version.found(reply.get(2).toInteger());
        View before = view;
        view = new View(reply.get(0).toLong(), members);
        readAt = asked;
        if (!view.ids().equals(before.ids())) {
            copy.save(view);
        }
        return view;
    }
}
