package io.rollcall.platform.redis;

import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.impl.VertxInternal;
import io.vertx.mutiny.redis.client.Redis;
import io.vertx.redis.client.RedisClientType;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Knows each partition's master, on a standalone server, behind Sentinel or in a Cluster.
 *
 * <p>Vert.x's own Sentinel and Cluster clients hang on a frozen first seed, and fail calls to a healthy master when
 * another node is dead. Here every guide is asked at once and the commonest answer wins, and a call touches one node.
 */
@Startup
@Singleton
public final class Topology {
    private static final int DISCOVERY_MILLIS = 500;
    private static final int STRAGGLER_MILLIS = 200;

    private final Dialler dialler;
    private final List<Node> guides = new ArrayList<>();
    private final Map<String, Node> nodes = new ConcurrentHashMap<>();
    private final AtomicLong disruptions = new AtomicLong();
    private volatile List<String> masters = Collections.nCopies(Partitions.COUNT, Discovery.NONE);
    private volatile String whyNoMaster = "no master serves it";
    private volatile String mastersId = "";
    private boolean stopped;

    @Inject
    Topology(Vertx vertx, Redis client, QuarkusOptions options, RedisSettings settings) {
        this(new Dialler(
                Loops.of((VertxInternal) vertx),
                options.of(client),
                settings.deadline().toMillis(),
                settings.sharded()));
    }

    Topology(Dialler dialler) {
        this.dialler = dialler;
    }

    @PostConstruct
    void start() {
        if (type() == RedisClientType.REPLICATION) {
            throw new ConfigurationException(
                    "quarkus.redis.client-type=replication is not supported; use standalone, sentinel or cluster");
        }
        onLoop(this::connect)
                .otherwiseEmpty()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        for (Node node : nodes.values()) {
            node.objection().ifPresent(why -> {
                throw new ConfigurationException("Redis at %s is refused: %s".formatted(node.address(), why));
            });
        }
    }

    @PreDestroy
    void stop() {
        dialler.loop().runOnContext(stop -> {
            stopped = true;
            everyNode().forEach(Node::close);
        });
    }

    /**
     * The number of lanes. A lane is a group of partitions that fail together and that one script may span: a whole
     * server, but a single partition in a Cluster or behind a sharded endpoint. Lane n includes partition n.
     */
    public int lanes() {
        return type() == RedisClientType.CLUSTER || dialler.sharded() ? Partitions.COUNT : 1;
    }

    public int laneOf(int partition) {
        return partition % lanes();
    }

    /** Rises whenever a master is lost, back or replaced, after which Redis may lack writes that it had acknowledged. */
    public long disruptions() {
        return disruptions.get();
    }

    /**
     * A digest of the run ids of the masters: the same on every instance, until one restarts or fails over. It
     * changes before any call reaches the new process, and costs one read of a field.
     */
    public String mastersId() {
        return mastersId;
    }

    /** How many keys each master has evicted since it started, by its run id. One that has evicted none is left out. */
    public Map<String, Long> evictions() {
        return nodes.values().stream()
                .map(Node::info)
                .filter(info -> info.evictedKeys() > 0)
                .collect(Collectors.toMap(ServerInfo::runId, ServerInfo::evictedKeys, Math::max));
    }

    /** Why some partition cannot be reached, if one cannot. */
    public Optional<String> outage() {
        if (masters.contains(Discovery.NONE)) {
            return Optional.of(whyNoMaster);
        }
        return masters.stream()
                .distinct()
                .flatMap(address -> Stream.ofNullable(nodes.get(address)))
                .map(node -> node.connected().cause())
                .filter(RedisDown.class::isInstance)
                .map(cause -> ((RedisDown) cause).reason())
                .findFirst();
    }

    /** One partition of each master. */
    List<Integer> onePartitionPerMaster() {
        List<String> current = masters;
        return current.stream().distinct().map(current::indexOf).toList();
    }

    Future<Node> master(int partition) {
        return reach(masters.get(partition));
    }

    Future<Node> reach(String address) {
        if (address.equals(Discovery.NONE)) {
            return Future.failedFuture(new RedisDown(whyNoMaster));
        }
        Node node = nodes.get(address);
        return node != null ? Future.succeededFuture(node) : onLoop(() -> Future.succeededFuture(open(address)));
    }

    Future<Node> moved(int partition, String address) {
        return onLoop(() -> {
            List<String> corrected = new ArrayList<>(masters);
            corrected.set(partition, address);
            adopt(corrected);
            return master(partition);
        });
    }

    private Future<?> connect() {
        every(Node.TICK_MILLIS, () -> everyNode().forEach(Node::tick));
        if (type() == RedisClientType.STANDALONE) {
            adopt(Collections.nCopies(Partitions.COUNT, dialler.seeds().get(0)));
            return mastersConnected();
        }
        dialler.seeds().forEach(seed -> guides.add(Node.guide(dialler, seed)));
        every(DISCOVERY_MILLIS, this::discover);
        return discover().compose(found -> mastersConnected());
    }

    /** A periodic timer would make up for a pause of this process with a burst of runs. */
    private void every(int millis, Runnable task) {
        dialler.loop().setTimer(millis, id -> {
            if (!stopped) {
                every(millis, task);
                task.run();
            }
        });
    }

    private Future<?> mastersConnected() {
        return Future.join(nodes.values().stream().map(Node::connected).toList());
    }

    private Future<?> discover() {
        Map<String, Future<List<String>>> byGuide = new LinkedHashMap<>();
        if (type() == RedisClientType.CLUSTER) {
            everyNode().forEach(node -> byGuide.computeIfAbsent(node.address(), key -> Discovery.askCluster(node)));
        } else {
            String name = dialler.options().getMasterName();
            guides.forEach(guide -> byGuide.put(guide.address(), Discovery.askSentinel(guide, name)));
        }
        List<Future<List<String>>> answers = List.copyOf(byGuide.values());
        return Future.any(answers)
                .onFailure(e -> whyNoMaster = RedisDown.reasonOf(e))
                .compose(first -> Future.join(answers)
                        .timeout(STRAGGLER_MILLIS, TimeUnit.MILLISECONDS)
                        .otherwiseEmpty())
                .compose(most -> onLoop(() -> {
                    adopt(commonest(answers));
                    return Future.succeededFuture();
                }));
    }

    /** A guide that is cut off from the others goes on naming a master that they have replaced. A tie changes nothing. */
    private List<String> commonest(List<Future<List<String>>> answers) {
        List<List<String>> given =
                answers.stream().filter(Future::succeeded).map(Future::result).toList();
        return Collections.max(
                given,
                Comparator.<List<String>>comparingInt(answer -> Collections.frequency(given, answer))
                        .thenComparing(masters::equals));
    }

    private void adopt(List<String> found) {
        if (found.equals(masters)) {
            return;
        }
        found.stream().filter(address -> !address.equals(Discovery.NONE)).forEach(this::open);
        // On both sides of the change, so that neither a reader nor a check can take one master for the other.
        disrupted(found);
        masters = List.copyOf(found);
        disruptions.incrementAndGet();
        whyNoMaster = "no master serves it";
        for (Node node : List.copyOf(nodes.values())) {
            if (!found.contains(node.address())) {
                nodes.remove(node.address());
                node.close();
            }
        }
    }

    private Node open(String address) {
        return nodes.computeIfAbsent(address, key -> Node.master(dialler, address, () -> disrupted(masters)));
    }

    private void disrupted(List<String> addresses) {
        disruptions.incrementAndGet();
        mastersId = DigestUtils.sha256Hex(addresses.stream()
                        .distinct()
                        .flatMap(address -> Stream.ofNullable(nodes.get(address)))
                        .map(node -> node.info().runId())
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining()))
                .substring(0, 12);
    }

    private List<Node> everyNode() {
        return Stream.concat(guides.stream(), nodes.values().stream()).toList();
    }

    private RedisClientType type() {
        return dialler.options().getType();
    }

    private <T> Future<T> onLoop(Supplier<Future<T>> step) {
        Promise<T> done = Promise.promise();
        dialler.loop()
                .runOnContext(run ->
                        Future.succeededFuture().compose(start -> step.get()).onComplete(done));
        return done.future();
    }
}
