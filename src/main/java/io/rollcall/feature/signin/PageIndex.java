package io.rollcall.feature.signin;

import io.rollcall.engine.bitmap.Bitmap;
import io.rollcall.engine.bitmap.Bitmaps;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.StoreVersion;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.KeyScan;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Says which pages of calendars an app has. years.lua indexes each page that it makes. The pages of a restored or upgraded
 * app are searched for once, among all of Redis's keys. Every method blocks.
 */
@Singleton
record PageIndex(RedisCalls calls, Bitmaps bitmaps, KeyScan keys, StoreVersion version) {
    private static final Script YEARS = new Script("feature/signin/paged-years.lua");

    /** By segment, the numbers of each year's pages. */
    SortedMap<Integer, SortedMap<Integer, Bits>> pages(App app) {
        List<Response> byLane = calls.awaitEverywhere(YEARS::on, partition -> List.of(app.prefix(partition)))
                .toList();
        if (byLane.stream().anyMatch(lane -> lane.get(0).toBoolean())) {
            rebuild(app);
        }
        List<Integer> years = byLane.stream()
                .flatMap(lane -> lane.get(1).stream())
                .map(Response::toInteger)
                .distinct()
                .toList();
        SortedMap<Integer, SortedMap<Integer, Bits>> pages = new TreeMap<>();
        for (int segment : bitmaps.segments(app)) {
            bitmaps.read(app, years.stream().map(PageIndex::of).toList(), segment, (numbers, i) -> {
                if (!numbers.isEmpty()) {
                    pages.computeIfAbsent(segment, key -> new TreeMap<>()).put(years.get(i), numbers);
                }
            });
        }
        return pages;
    }

    private void rebuild(App app) {
        List<Response> years = calls.awaitAll(Partitions.all()
                .mapToObj(partition -> Call.of(Command.SMEMBERS, app.key(partition, "sign-ins", "years")))
                .toList());
        // An instance of an earlier release makes pages without indexing them.
        boolean forGood = version.current();
        Map<List<Integer>, Union> found = new HashMap<>();
        keys.pages(app.keyPattern().replace("*", "sign-ins:[0-9]*"))
                .flatMap(List::stream)
                .forEach(key -> {
                    String[] parts = key.split(":", -1);
                    int last = parts.length - 1;
                    found.computeIfAbsent(
                                    List.of(Integer.valueOf(parts[last - 2]), Integer.valueOf(parts[last - 1])),
                                    place -> new Union())
                            .add(Integer.parseInt(parts[last]));
                });
        found.forEach((place, numbers) -> bitmaps.merge(app, of(place.get(0)), place.get(1), numbers.bits())
                .await()
                .indefinitely());
        calls.awaitAll(Partitions.all()
                .filter(partition -> forGood && years.get(partition).size() > 0)
                .mapToObj(partition -> Call.of(Command.SADD, app.key(partition, "index", "sign-ins"))
                        .args(years.get(partition).stream()
                                .map(Response::toString)
                                .toList()))
                .toList());
    }

    private static Bitmap of(int year) {
        return Bitmap.of("index", "sign-ins", Integer.toString(year));
    }
}
