package io.rollcall.feature.admin;

import static java.util.stream.Collectors.groupingBy;

import io.quarkus.scheduler.Scheduled;
import io.rollcall.engine.deletion.ErasureLog;
import io.rollcall.engine.deletion.Tombstones;
import io.rollcall.engine.fleet.DataLoss;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.ids.UserId;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import org.jboss.logging.Logger;

/** After Redis has lost data, erases again the users whom that has brought back. Every instance tries, to no harm. */
@Singleton
final class ErasureRepair {
    private static final Logger LOG = Logger.getLogger(ErasureRepair.class);

    private final DataLoss loss;
    private final Exactness exactness;
    private final Apps apps;
    private final ErasureLog log;
    private final Tombstones tombstones;
    private final Dictionary dictionary;
    private final Erasure erasure;
    private long findingsSeenTo;

    ErasureRepair(
            DataLoss loss,
            Exactness exactness,
            Apps apps,
            ErasureLog log,
            Tombstones tombstones,
            Dictionary dictionary,
            Erasure erasure) {
        this.loss = loss;
        this.exactness = exactness;
        this.apps = apps;
        this.log = log;
        this.tombstones = tombstones;
        this.dictionary = dictionary;
        this.erasure = erasure;
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void repair() {
        long findings = loss.findings();
        if (findings == findingsSeenTo || exactness.outage().isPresent()) {
            return;
        }
        Map<String, List<ErasureLog.Line>> lines =
                log.since(0).stream().collect(groupingBy(ErasureLog.Line::incarnation));
        try {
            apps.all()
                    .forEach(app ->
                            lines.getOrDefault(app.incarnation(), List.of()).forEach(line -> repair(app, line)));
            findingsSeenTo = findings;
        } catch (Refusal e) {
            LOG.debugf("Erasures will be checked later: %s", e.detail());
        }
    }

    private void repair(App app, ErasureLog.Line line) {
        boolean noted = tombstones.has(app, line);
        Position position = line.user().position();
        // A direct id never leaves its position, so only a missing note shows that its erasure was lost.
        if (position != null && !(noted && Position.isDirect(position.segment()))) {
            for (UserId user : dictionary.identify(app, position.segment(), new int[] {position.offset()})) {
                if (line.user().is(user)) {
                    // A ban may have been kept on purpose. One that was lifted is lifted again by the lists' own
                    // repair.
                    erasure.remove(app, user, true);
                    LOG.warnf("Redis had brought an erased user of app %s back. They are erased again", app.name());
                }
            }
        }
        // Last, so that a repair that fails halfway is done again.
        if (!noted) {
            tombstones.leave(app, line);
        }
    }
}
