package io.rollcall.platform.ids;

import io.rollcall.platform.app.App;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/** Gives many ids their positions: at home while that has room, and else in the partitions that their hashes pick. */
@Singleton
public record Assignments(HomeDictionary home, HomeFilters filters) {
    /** A new id takes Redis about 10 µs. */
    private static final int IDS_A_LOOKUP = 128;

    private static final int MAX_TRIES = 4;

    /** Some ids of one dictionary, as {@code find_or_assign} in {@code platform/ids/ids.lua} takes them. */
    public record Lookup(int partition, String home, List<Address.Hashed> ids) {}

    /** Runs look-ups in Redis, and gives their replies in the same order. */
    public interface Sender {
        Future<List<Response>> send(List<Lookup> lookups);
    }

    /** The {@link Position#packed packed} positions of some ids, none of which is direct. */
    public Future<long[]> assign(App app, List<UserId> users, Sender sender) {
        Job job = new Job(app, users.stream().map(Address.Hashed::new).toList(), sender);
        return job.atHome(IntStream.range(0, users.size()).boxed().toList(), MAX_TRIES)
                .map(job.positions);
    }

    private final class Job {
        private final App app;
        private final List<Address.Hashed> ids;
        private final Sender sender;
        private final long[] positions;

        Job(App app, List<Address.Hashed> ids, Sender sender) {
            this.app = app;
            this.ids = ids;
            this.sender = sender;
            positions = new long[ids.size()];
        }

        Future<?> atHome(List<Integer> wanted, int tries) {
            return home.state(app).compose(state -> {
                if (!state.open()) {
                    return pastHome(wanted, state);
                }
                return lookUp(Map.of(app.home(), wanted), state.mastersId()).compose(missing -> {
                    if (missing.isEmpty()) {
                        return Future.succeededFuture();
                    }
                    home.doubt(app);
                    return tries > 1
                            ? atHome(missing, tries - 1).mapEmpty()
                            : Future.failedFuture(Dictionary.unsettled());
                });
            });
        }

        private Future<Object> pastHome(List<Integer> wanted, HomeDictionary.State sealed) {
            Predicate<Address.Hashed> mayBeAtHome = filters.of(app, sealed);
            Map<Boolean, List<Integer>> asking =
                    wanted.stream().collect(Collectors.partitioningBy(i -> mayBeAtHome.test(ids.get(i))));
            return lookUp(Map.of(app.home(), asking.getOrDefault(true, List.of())), sealed.mastersId())
                    .compose(missing -> lookUp(
                            Stream.concat(missing.stream(), asking.getOrDefault(false, List.of()).stream())
                                    .collect(Collectors.groupingBy(
                                            i -> ids.get(i).partition())),
                            ""))
                    .mapEmpty();
        }

        /** Gives those that were not found. */
        private Future<List<Integer>> lookUp(Map<Integer, List<Integer>> byPartition, String mastersId) {
            List<Lookup> lookups = new ArrayList<>();
            List<List<Integer>> asked = new ArrayList<>();
            byPartition.forEach((partition, all) -> {
                for (List<Integer> some : ListUtils.partition(all, IDS_A_LOOKUP)) {
                    asked.add(some);
                    lookups.add(new Lookup(
                            partition, mastersId, some.stream().map(ids::get).toList()));
                }
            });
            if (lookups.isEmpty()) {
                return Future.succeededFuture(List.of());
            }
            return sender.send(lookups).map(replies -> {
                List<Integer> missing = new ArrayList<>();
                for (int call = 0; call < lookups.size(); call++) {
                    for (int i = 0; i < asked.get(call).size(); i++) {
                        int n = replies.get(call).get(i).toInteger();
                        if (n < 0) {
                            missing.add(asked.get(call).get(i));
                        } else {
                            Position position = mastersId.isEmpty()
                                    ? Position.hashed(lookups.get(call).partition(), n)
                                    : new Position(Position.homeSegment(app), n);
                            positions[asked.get(call).get(i)] = position.packed();
                        }
                    }
                }
                return missing;
            });
        }
    }
}
