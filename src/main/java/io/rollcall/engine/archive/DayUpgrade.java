package io.rollcall.engine.archive;

import static io.rollcall.platform.errors.Refusal.quote;

import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.scheduler.Scheduled;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.days.Leases;
import io.rollcall.engine.days.SliceId;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.sets.Union;
import io.rollcall.engine.version1.Version1Days;
import io.rollcall.engine.version1.Version1Partition;
import io.rollcall.engine.version1.Version1Removal;
import io.rollcall.engine.write.DayBuffer;
import io.rollcall.engine.write.Loaders;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.StoreVersion;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.time.Days;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/**
 * Converts the days that version 1 stored, once no instance of it is left. Each slice is written in the new form
 * before its old keys go, so it can stop anywhere and be run again. Questions about the app are refused meanwhile.
 */
@Singleton
public final class DayUpgrade {
    private static final Logger LOG = Logger.getLogger(DayUpgrade.class);

    private final Apps apps;
    private final StoreVersion version;
    private final Version1Days version1;
    private final Version1Removal removal;
    private final Bitmaps bitmaps;
    private final Loaders loaders;
    private final Vocabulary vocabulary;
    private final Archiver archiver;
    private final Leases leases;
    private final RedisCalls calls;
    /** The incarnations that were there when this instance could first write, until each is found to be converted. */
    private final Set<String> unseen = ConcurrentHashMap.newKeySet();

    private volatile boolean listed;
    private final Map<String, Long> failedAt = new ConcurrentHashMap<>();
    private volatile boolean stopping;

    DayUpgrade(
            Apps apps,
            StoreVersion version,
            Version1Days version1,
            Version1Removal removal,
            Bitmaps bitmaps,
            Loaders loaders,
            Vocabulary vocabulary,
            Archiver archiver,
            Leases leases,
            RedisCalls calls) {
        this.apps = apps;
        this.version = version;
        this.version1 = version1;
        this.removal = removal;
        this.bitmaps = bitmaps;
        this.loaders = loaders;
        this.vocabulary = vocabulary;
        this.archiver = archiver;
        this.leases = leases;
        this.calls = calls;
    }

    /** Blocks until an app has no day of version 1. Whatever changes or copies days calls this first. */
    public void finish(App app) {
        version.require();
        if (version1.any(app)) {
            try (Leases.Lease lease = leases.await(leaseOf(app))) {
                convert(app);
            }
        }
    }

    /** Lets go of what version 1 archived of some days, so that a damaged file among them holds nothing up. */
    public void dropArchived(App app, Days days) {
        if (version1.any(app)) {
            bitmaps.segments(app).stream()
                    .map(Position::partitionOf)
                    .distinct()
                    .forEach(number -> removal.dropArchived(version1.open(app, number), days));
        }
    }

    /** Whether this instance has found an app to be converted. */
    boolean isDone(App app) {
        return listed && !unseen.contains(app.incarnation());
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void convertAll() {
        try {
            if (!listed && version.current()) {
                apps.awaitReload();
                apps.all().forEach(app -> unseen.add(app.incarnation()));
                listed = true;
            }
            if (!unseen.isEmpty()) {
                convertUnseen();
            }
        } catch (RedisDown | CancellationException e) {
            LOG.debugf("Days will be converted later: %s", e.getMessage());
        }
    }

    private void convertUnseen() {
        for (App app : apps.all()) {
            Long failed = failedAt.get(app.incarnation());
            if (isDone(app) || (failed != null && System.nanoTime() - failed < TimeUnit.MINUTES.toNanos(1))) {
                continue;
            }
            try {
                convertUnlessBusy(app);
            } catch (RedisDown e) {
                throw e;
            } catch (Refusal e) {
                failedAt.put(app.incarnation(), System.nanoTime());
                LOG.warnf("Cannot convert the days of app %s yet: %s", quote(app.name()), e.detail());
            }
        }
    }

    void stop(@Observes ShutdownEvent event) {
        stopping = true;
    }

    private void convertUnlessBusy(App app) {
        if (!version1.any(app)) {
            unseen.remove(app.incarnation());
            return;
        }
        leases.tryTake(leaseOf(app)).ifPresent(lease -> {
            try (lease) {
                LOG.infof("Converting the days of app %s from version 1", quote(app.name()));
                convert(app);
                LOG.infof("The days of app %s are converted", quote(app.name()));
            }
        });
    }

    private void convert(App app) {
        // A failover may take converted slices back, and their old keys and files must then stay.
        Runnable sameRedis = calls.failoverCheck();
        Map<Integer, List<Integer>> segments =
                bitmaps.segments(app).stream().collect(Collectors.groupingBy(Position::partitionOf));
        Set<String> activities = new HashSet<>();
        segments.forEach((number, own) -> {
            Version1Partition partition = version1.open(app, number);
            activities.addAll(partition.days().keySet());
            for (int segment : own) {
                partition.lastExpired().ifPresent(last -> calls.await(new SliceId(app, last, segment).notingExpiry()));
                partition.allDays().forEach(day -> convert(partition, new SliceId(app, day, segment), sameRedis));
            }
            sameRedis.run();
            removal.removeIndex(partition, own);
        });
        // A name stays known even if all its users have been erased.
        vocabulary.add(
                app,
                activities.stream()
                        .flatMap(activity -> Combination.parse(activity).names().stream())
                        .distinct()
                        .toList());
        calls.awaitReplicas();
        sameRedis.run();
        removal.removeFiles(app, activities);
    }

    private void convert(Version1Partition partition, SliceId id, Runnable sameRedis) {
        if (stopping) {
            throw new CancellationException("the service is stopping");
        }
        DayBuffer buffer = loaders.bufferForMoving(id.app(), sameRedis);
        Union covered = new Union();
        boolean archived = version1.rows(partition, id.day(), id.segment(), row -> {
            covered.add(row.users());
            buffer.add(id.day(), id.segment(), row, !row.combination().tags().isEmpty());
        });
        // A deletion or an expiry that was cut short can leave users who are in no event's bitmap.
        for (Piece everyone : version1.activities(partition.everyoneAlone(), id.day(), id.segment())) {
            buffer.add(
                    id.day(),
                    id.segment(),
                    new Crowd(Combination.PLAIN, everyone.users().minus(covered.bits())),
                    false);
        }
        buffer.flush();
        sameRedis.run();
        removal.remove(partition, id.day(), id.segment());
        if (archived) {
            archiver.move(id, () -> {});
        }
    }

    private static String leaseOf(App app) {
        return "upgrade-" + app.incarnation();
    }
}
