package io.rollcall.engine.bitmap;

import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.Position;
import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Topology;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs a script over many segments in few calls, since a call costs far more than a small command inside one. */
@Singleton
public record SegmentScripts(RedisCalls calls, Topology topology) {
    private static final int SEGMENTS_A_CALL = 128;

    /**
     * Gives what the script says of each segment, in no order. Blocks.
     *
     * @param start begins a call on a partition. The prefix and number of some segments of its lane are added, and the
     *     script answers with an item for each, or for the first few
     */
    public void each(
            App app, List<Integer> segments, IntFunction<Call> start, ObjIntConsumer<@Nullable Response> reader) {
        Collection<List<Integer>> left = segments.stream()
                .collect(Collectors.groupingBy(segment -> topology.laneOf(Position.partitionOf(segment))))
                .values();
        while (!left.isEmpty()) {
            Iterator<Response> replies = calls.awaitAll(
                            left.stream().map(lane -> call(app, lane, start)).toList())
                    .iterator();
            List<List<Integer>> rest = new ArrayList<>();
            for (List<Integer> lane : left) {
                Response reply = replies.next();
                for (int i = 0; i < reply.size(); i++) {
                    reader.accept(reply.get(i), lane.get(i));
                }
                if (reply.size() < lane.size()) {
                    rest.add(lane.subList(reply.size(), lane.size()));
                }
            }
            left = rest;
        }
    }

    private static Call call(App app, List<Integer> lane, IntFunction<Call> start) {
        Call call = start.apply(Position.partitionOf(lane.get(0)));
        for (int segment : lane.subList(0, Math.min(lane.size(), SEGMENTS_A_CALL))) {
            call.arg(app.prefix(Position.partitionOf(segment))).arg(segment);
        }
        return call.bulk();
    }
}
