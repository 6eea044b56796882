package io.rollcall.platform.redis;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.quarkus.runtime.configuration.ConfigurationException;
import io.rollcall.testing.Certificate;
import io.rollcall.testing.Machine;
import io.rollcall.testing.RedisDeployment;
import io.rollcall.testing.RedisProxy;
import io.rollcall.testing.RedisServer;
import io.vertx.core.Vertx;
import io.vertx.core.impl.VertxInternal;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.RedisClientType;
import io.vertx.redis.client.RedisOptions;
import io.vertx.redis.client.Request;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which servers are taken, and what is said of the others. */
class TopologyTest {
    private final VertxInternal vertx = (VertxInternal) Vertx.vertx();
    private final List<AutoCloseable> servers = new ArrayList<>();
    private Topology topology;

    @AfterEach
    void stop() throws Exception {
        topology.stop();
        vertx.close().toCompletionStage().toCompletableFuture().join();
        for (var server : servers) {
            server.close();
        }
    }

    @Test
    void shardsBehindOneAddressAreRefusedWithTheSettingThatServesThem() {
        var endpoint = closing(RedisProxy.sharding(closing(RedisServer.start()), closing(RedisServer.start())));

        assertRefused(endpoint.uri(), "ROLLCALL_REDIS_SHARDED=true");
    }

    @Test
    void serverThatIsReshardedLaterCountsAsDown() {
        var first = closing(RedisServer.start());
        RedisServer[] shards = {first, first};
        start(options(closing(RedisProxy.sharding(shards)).uri()));
        assertEquals(Optional.empty(), topology.outage());

        shards[1] = closing(RedisServer.start());
        first.call("DEL", Partitions.prefix(1) + "probe");

        Machine.await("the refusal", () -> topology.outage().orElseThrow().contains("ROLLCALL_REDIS_SHARDED"));
    }

    @Test
    void clusterNodeIsRefusedAsAStandaloneServer() {
        for (var node : closing(RedisDeployment.cluster()).servers()) {
            assertRefused(node.uri(), "QUARKUS_REDIS_CLIENT_TYPE=cluster");
            topology.stop();
        }
    }

    @Test
    void everyConnectionOfAMasterLeadsToThatMaster() {
        var seed = closing(RedisDeployment.cluster()).servers().get(0).uri() + "/0";
        var options = options(seed).setType(RedisClientType.CLUSTER);

        start(options);

        assertEquals(List.of(seed), options.getEndpoints(), "what one connection writes here, another would dial");
        for (int partition : topology.onePartitionPerMaster()) {
            var master = topology.master(partition).result();
            for (var traffic : Traffic.values()) {
                var info = master.send(traffic, Request.cmd(Command.INFO, "server"))
                        .toCompletionStage()
                        .toCompletableFuture()
                        .join();
                assertThat(
                        info.toString(),
                        containsString("tcp_port:" + master.address().replaceFirst(".*:", "")));
            }
        }
    }

    @Test
    void clusterOfOneShardPassesForAStandaloneServer() {
        start(options(clusterOfOne().uri()));

        assertEquals(Optional.empty(), topology.outage());
    }

    @Test
    void serverThatTakesNoWritesIsStillRead() {
        start(options(closing(RedisServer.start("min-replicas-to-write 1")).uri()));

        assertEquals(Optional.empty(), topology.outage());
    }

    @Test
    void evictionPolicyIsRefusedWhereTheLimitIsHidden() {
        var redis = closing(RedisServer.start("maxmemory 1gb", "maxmemory-policy volatile-lru"));

        assertRefused(closing(RedisProxy.hiding(redis, "maxmemory")).uri(), "maxmemory-policy is volatile-lru");
    }

    @Test
    void nodeAnnouncedByIpAddressIsCheckedAgainstTheConfiguredName(@TempDir Path directory) {
        start(tlsCluster(directory, "dns:localhost"));

        assertEquals(Optional.empty(), topology.outage());
    }

    @Test
    void certificateForAnotherNameIsGivenAsTheCause(@TempDir Path directory) {
        start(tlsCluster(directory, "dns:elsewhere.invalid"));

        assertThat(
                topology.outage().orElseThrow(), containsString("No subject alternative DNS name matching localhost"));
    }

    /** Its one node announces itself as 127.0.0.1, and is configured as localhost. */
    private RedisOptions tlsCluster(Path directory, String names) {
        var certificate = Certificate.createIn(directory, names);
        int port = Machine.freePort();
        clusterOfOne(
                "tls-port " + port,
                "tls-cert-file " + certificate.file(),
                "tls-key-file " + certificate.keyFile(),
                "tls-ca-cert-file " + certificate.file(),
                "tls-auth-clients no",
                "tls-cluster yes",
                "cluster-announce-ip 127.0.0.1");
        var options = options("rediss://localhost:" + port).setType(RedisClientType.CLUSTER);
        options.getNetClientOptions()
                .setSsl(true)
                .setHostnameVerificationAlgorithm("HTTPS")
                .setTrustOptions(
                        new PemTrustOptions().addCertPath(certificate.file().toString()));
        return options;
    }

    private RedisServer clusterOfOne(String... more) {
        var settings = new ArrayList<>(List.of("cluster-enabled yes", "cluster-port " + Machine.freePort()));
        settings.addAll(List.of(more));
        var node = closing(RedisServer.start(settings.toArray(String[]::new)));
        node.call("CLUSTER", "ADDSLOTSRANGE", "0", "16383");
        Machine.await("the slots", () -> node.call("CLUSTER", "INFO").toString().contains("cluster_state:ok"));
        return node;
    }

    private void assertRefused(String uri, String advice) {
        var refusal = assertThrows(ConfigurationException.class, () -> start(options(uri)));
        assertThat(refusal.getMessage(), containsString(advice));
    }

    private void start(RedisOptions options) {
        topology = new Topology(new Dialler(Loops.of(vertx), options, 30_000, false));
        topology.start();
    }

    private static RedisOptions options(String uri) {
        return new RedisOptions().setConnectionString(uri);
    }

    private <T extends AutoCloseable> T closing(T server) {
        servers.add(0, server);
        return server;
    }
}
