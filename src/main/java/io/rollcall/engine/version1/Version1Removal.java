package io.rollcall.engine.version1;

import static io.rollcall.engine.version1.Version1Days.KEYS_AT_ONCE;
import static io.rollcall.engine.version1.Version1Partition.bitmap;
import static io.rollcall.engine.version1.Version1Partition.unnamed;

import io.rollcall.engine.archive.files.Archive;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.platform.app.App;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.time.DayNumbers;
import io.rollcall.platform.time.Days;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/** Removes the keys and files of days of version 1. Every method blocks. */
@Singleton
public record Version1Removal(RedisCalls calls, Archive archive) {
    /** Removes what Redis holds of a day's segment. An activity's unnamed events go last, or it would pass for them. */
    public void remove(Version1Partition partition, LocalDate day, int segment) {
        List<String> activities = partition.activitiesOn(day);
        unlink(
                partition,
                Stream.concat(activities.stream(), activities.stream().flatMap(Version1Partition::unnamed))
                        .map(activity -> bitmap(activity, day))
                        .flatMap(bitmap -> Stream.of(
                                bitmap.denseKey(partition.app(), segment),
                                bitmap.sparseKey(partition.app(), segment))));
    }

    /** Forgets where some days lie in the archive. Their files go with all others, in {@link #removeFiles}. */
    public void dropArchived(Version1Partition partition, Days days) {
        for (LocalDate day : partition.allDays().stream().filter(days::contains).toList()) {
            ListUtils.partition(partition.activitiesOn(day), KEYS_AT_ONCE)
                    .forEach(some -> calls.awaitAll(some.stream()
                            .map(activity -> Call.of(Command.HDEL, partition.key("archived", activity))
                                    .arg(DayNumbers.of(day))
                                    .bulk())
                            .toList()));
        }
    }

    /** Removes what is left of a partition's days but for its list of activities, which leads to their files. */
    public void removeIndex(Version1Partition partition, List<Integer> segments) {
        String prefix = partition.app().prefix(partition.number());
        for (String activity : partition.days().keySet()) {
            for (int segment : activity.contains(",") ? List.<Integer>of() : segments) {
                String registry = prefix + "windows:" + activity + ":" + segment;
                unlink(
                        partition,
                        Stream.concat(
                                calls.await(Call.of(Command.HKEYS, registry)).stream()
                                        .map(range -> prefix + "window:" + activity + ":" + range + ":" + segment)
                                        .flatMap(window -> Stream.of(window, window + "~")),
                                Stream.of(registry)));
            }
        }
        unlink(
                partition,
                partition.days().keySet().stream()
                        .flatMap(activity -> Stream.concat(Stream.of(activity), unnamed(activity)))
                        .flatMap(activity ->
                                Stream.of("archived", "stamps", "days").map(kind -> partition.key(kind, activity))));
        unlink(partition, Stream.of(prefix + "oldest", prefix + "archive:bytes"));
    }

    /** Removes an app's files, and then the last of its keys. */
    public void removeFiles(App app, Collection<String> activities) {
        Set<String> owners = new HashSet<>(activities);
        List<Call> last = new ArrayList<>(List.of(Call.of(Command.UNLINK, Vocabulary.version1Key(app))));
        Partitions.all().forEach(partition -> {
            String litter = app.key(partition, "archive", "litter");
            for (Response note :
                    calls.await(Call.of(Command.ZRANGE, litter).arg(0).arg(-1))) {
                if (note.toString().endsWith(".rc1")) {
                    owners.add(note.toString().split(" ", 2)[0]);
                    last.add(Call.of(Command.ZREM, litter).arg(note.toString()));
                }
            }
            last.add(Call.of(Command.UNLINK, app.key(partition, "activities")).arg(app.key(partition, "expired")));
        });
        if (archive.configured()) {
            owners.forEach(activity -> archive.deleteUnder(app.incarnation() + "/" + Version1File.folder(activity)));
        }
        ListUtils.partition(last, KEYS_AT_ONCE).forEach(calls::awaitAll);
    }

    private void unlink(Version1Partition partition, Stream<String> keys) {
        for (List<String> some : ListUtils.partition(keys.toList(), KEYS_AT_ONCE)) {
            calls.await(Call.to(partition.number(), Command.UNLINK).args(some).bulk());
        }
    }
}
