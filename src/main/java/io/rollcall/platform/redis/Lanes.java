package io.rollcall.platform.redis;

import io.vertx.redis.client.Command;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Asks every partition the same thing in as few commands as the topology allows: one for each lane. */
@Singleton
public final class Lanes {
    private final Topology topology;

    Lanes(Topology topology) {
        this.topology = topology;
    }

    /** For each lane, a command whose arguments are some keys of each of its partitions. */
    public List<Call> each(Command command, IntFunction<List<String>> keys) {
        return each(lane -> Call.to(lane, command), keys);
    }

    /** The same for any call, such as a script's, which {@code start} begins for a lane. */
    public List<Call> each(IntFunction<Call> start, IntFunction<List<String>> keys) {
        List<Call> calls = IntStream.range(0, topology.lanes()).mapToObj(start).toList();
        Partitions.all()
                .forEach(partition -> calls.get(topology.laneOf(partition)).args(keys.apply(partition)));
        return calls;
    }
}
