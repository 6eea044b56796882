package io.rollcall.engine.version1;

import static io.rollcall.engine.version1.Version1Partition.ALL;
import static io.rollcall.engine.version1.Version1Partition.UNNAMED;
import static io.rollcall.engine.version1.Version1Partition.bitmap;
import static io.rollcall.engine.version1.Version1Partition.unnamed;
import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.archive.files.Archive;
import io.rollcall.engine.archive.files.ArchiveFile;
import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.Crowd;
import io.rollcall.engine.rows.Piece;
import io.rollcall.engine.sets.Bits;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.StoreVersion;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.time.DayNumbers;
import io.rollcall.platform.time.Days;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;

/**
 * Reads the days of version 1. Those who were seen on days that have expired pass for the day
 * {@link Days#BEFORE_ALL}. Every method blocks.
 */
@Singleton
public final class Version1Days {
    static final int KEYS_AT_ONCE = 256;

    private final RedisCalls calls;
    private final Bitmaps bitmaps;
    private final Archive archive;
    private final StoreVersion version;

    /** The incarnations that are known to have no such day. */
    private final Set<String> converted = ConcurrentHashMap.newKeySet();

    Version1Days(RedisCalls calls, Bitmaps bitmaps, Archive archive, StoreVersion version) {
        this.version = version;
        this.calls = calls;
        this.bitmaps = bitmaps;
        this.archive = archive;
    }

    /** Refuses a question about an app that has such days. */
    public void requireConverted(App app) {
        if (converted.contains(app.incarnation())) {
            return;
        }
        boolean noneCanCome = version.number() > 1;
        if (any(app)) {
            version.require();
            throw new Unavailable(("the days of app %s are being converted from version 1; ask again shortly."
                            + " If this lasts, the log says why")
                    .formatted(quote(app.name())));
        } else if (noneCanCome) {
            converted.add(app.incarnation());
        }
    }

    /** Whether an app has any such day. */
    public boolean any(App app) {
        return calls.awaitEverywhere(Command.EXISTS, p -> List.of(app.key(p, "activities"), app.key(p, "expired")))
                .anyMatch(found -> found.toLong() > 0);
    }

    /** The index of a partition's activities. */
    public Version1Partition open(App app, int partition) {
        Map<String, BitSet> days = new TreeMap<>();
        List<String> activities =
                calls
                        .await(Call.of(Command.SMEMBERS, app.key(partition, "activities"))
                                .bulk())
                        .stream()
                        .map(activity -> activity.toString().replaceFirst("^" + UNNAMED, ALL))
                        .distinct()
                        .toList();
        for (List<String> some : ListUtils.partition(activities, 16)) {
            List<Response> lists = calls.awaitAll(some.stream()
                    .map(activity -> Call.of(Command.ZRANGE, app.prefix(partition) + "days:" + activity)
                            .arg(0)
                            .arg(-1)
                            .bulk())
                    .toList());
            for (int i = 0; i < some.size(); i++) {
                BitSet own = days.computeIfAbsent(some.get(i), key -> new BitSet());
                lists.get(i).forEach(day -> own.set(Version1Partition.indexOf(DayNumbers.day(day.toInteger()))));
            }
        }
        SortedSet<LocalDate> expired = new TreeSet<>();
        calls.scanHash(app.key(partition, "expired"), (activity, mark) -> {
            expired.add(DayNumbers.day(Integer.parseInt(mark, 0, 8, 10)));
            days.computeIfAbsent(activity, key -> new BitSet()).set(0);
        });
        return new Version1Partition(app, partition, days, expired.stream().max(Comparator.naturalOrder()));
    }

    /** Each activity's users in a segment. Those of {@code all} pass for having no name. */
    public List<Piece> activities(Version1Partition partition, LocalDate day, int segment) {
        List<Piece> found = new ArrayList<>();
        read(partition, day, segment, false, found::add);
        return found;
    }

    /** The same as rows, which leaves those who had only named events out of {@code all}. Says whether any was archived. */
    public boolean rows(Version1Partition partition, LocalDate day, int segment, Consumer<Crowd> reader) {
        return read(partition, day, segment, true, reader);
    }

    private boolean read(
            Version1Partition partition, LocalDate day, int segment, boolean asRows, Consumer<Crowd> reader) {
        App app = partition.app();
        boolean archived = false;
        for (List<String> some : ListUtils.partition(partition.activitiesOn(day), KEYS_AT_ONCE)) {
            List<Bitmap> held = asRows
                    ? unnamedWhereSplit(app, some, day, segment)
                    : some.stream().map(a -> bitmap(a, day)).toList();
            BiConsumer<String, Bits> found = (activity, users) -> {
                if (!users.isEmpty()) {
                    reader.accept(new Crowd(Combination.parse(activity), users));
                }
            };
            bitmaps.read(app, held, segment, (users, i) -> found.accept(some.get(i), users));
            List<Response> bases = calls.awaitAll(some.stream()
                    .map(activity -> Call.of(Command.HGET, partition.key("archived", activity))
                            .arg(DayNumbers.of(day))
                            .bulk())
                    .toList());
            for (int i = 0; i < some.size(); i++) {
                if (bases.get(i) != null) {
                    archived = true;
                    found.accept(
                            some.get(i),
                            archived(
                                    app, some.get(i), day, segment, bases.get(i).toString(), asRows));
                }
            }
        }
        return archived;
    }

    /** A segment has a string key for its unnamed events from its first named event on. */
    private List<Bitmap> unnamedWhereSplit(App app, List<String> activities, LocalDate day, int segment) {
        List<Bitmap> held = new ArrayList<>(
                activities.stream().map(activity -> bitmap(activity, day)).toList());
        List<Integer> umbrellas = IntStream.range(0, activities.size())
                .filter(i -> activities.get(i).startsWith(ALL))
                .boxed()
                .toList();
        List<Bitmap> unnamed = umbrellas.stream()
                .flatMap(i -> unnamed(activities.get(i)))
                .map(a -> bitmap(a, day))
                .toList();
        List<Response> split = calls.awaitAll(unnamed.stream()
                .map(bitmap ->
                        Call.of(Command.EXISTS, bitmap.denseKey(app, segment)).bulk())
                .toList());
        for (int i = 0; i < umbrellas.size(); i++) {
            if (split.get(i).toBoolean()) {
                held.set(umbrellas.get(i), unnamed.get(i));
            }
        }
        return held;
    }

    /** A base is {@code NAME START 5:33 u5:9 69:28}: the segment and length of each entry, with a u for unnamed events. */
    private Bits archived(App app, String activity, LocalDate day, int segment, String base, boolean asRows) {
        String[] words = base.split(" ", -1);
        int start = 0;
        int length = 0;
        for (int i = 2, at = Integer.parseInt(words[1]); i < words.length; i++) {
            String[] entry = words[i].split(":", -1);
            if (entry[0].equals("" + segment) || (asRows && entry[0].equals("u" + segment))) {
                start = at;
                length = Integer.parseInt(entry[1]);
            }
            at += Integer.parseInt(entry[1]);
        }
        ArchiveFile file = ArchiveFile.of(app.incarnation(), Version1File.folder(activity), day, words[0]);
        return length == 0
                ? Bits.empty()
                : archive.request(file, start, length, Version1File::entry)
                        .get()
                        .users();
    }
}
