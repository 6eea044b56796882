package io.rollcall.feature.structures.fields;

import io.rollcall.engine.query.ComputedSet;
import io.rollcall.engine.sets.Bits;
import io.rollcall.engine.sets.Union;
import io.rollcall.feature.structures.Definition;
import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.KeyScan;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;

/** Finds the users whose number in a field lies in a range, and is not 0. The terms are a name, a least and a greatest value. */
@Singleton
final class FieldSets implements ComputedSet {
    private static final int PAGES_AT_ONCE = 32;

    private final Fields fields;
    private final RedisCalls calls;
    private final KeyScan keys;
    /** The ids of the fields whose segments are known to be in the app's list of segments. */
    private final Set<String> listed = ConcurrentHashMap.newKeySet();

    FieldSets(Fields fields, RedisCalls calls, KeyScan keys) {
        this.fields = fields;
        this.calls = calls;
        this.keys = keys;
    }

    @Override
    public String kind() {
        return "field";
    }

    @Override
    public Opened open(App app, List<String> terms) {
        Definition<Packing> field = fields.get(app, terms.get(0));
        if (!listed.contains(field.id())) {
            listSegments(field);
            listed.add(field.id());
        }
        long min = Long.parseLong(terms.get(1));
        long max = Long.parseLong(terms.get(2));
        return segment -> users(field, segment, value -> value != 0 && value >= min && value <= max);
    }

    /** Versions 1 and 2 of the keys did not list a segment that had nothing but fields. */
    private void listSegments(Definition<Packing> field) {
        App app = field.app();
        keys.pages(Partitions.anyPrefix() + app.incarnation() + ":field:" + field.id() + ":*")
                .forEach(page -> page.stream()
                        .map(key -> key.split(":", -1))
                        .map(parts -> Integer.parseInt(parts[parts.length - 2]))
                        .distinct()
                        .forEach(segment -> calls.await(
                                Call.evenAtMaxmemory(Command.SADD, app.key(Position.partitionOf(segment), "segments"))
                                        .arg(segment))));
    }

    private Bits users(Definition<Packing> field, int segment, LongPredicate wanted) {
        Packing packing = field.spec();
        Union users = new Union();
        int stride = packing.usersAPage();
        for (int first = 0; first < Position.SEGMENT_BITS; first += PAGES_AT_ONCE * stride) {
            Call call = Call.to(Position.partitionOf(segment), Command.MGET).bulk();
            for (int n = 0; n < PAGES_AT_ONCE; n++) {
                call.arg(new Cell(field, new Position(segment, first + n * stride)).key());
            }
            Response pages = calls.await(call);
            for (int n = 0; n < PAGES_AT_ONCE; n++) {
                long[] values = pages.get(n) == null
                        ? new long[0]
                        : packing.values(pages.get(n).toBytes());
                for (int i = 0; i < values.length; i++) {
                    if (wanted.test(values[i])) {
                        users.add(first + n * stride + i);
                    }
                }
            }
        }
        return users.bits();
    }
}
