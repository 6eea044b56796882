package io.rollcall.deploy;

import static io.rollcall.testing.Protection.PASSWORD;
import static io.rollcall.testing.TestApp.ok;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.matchesPattern;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.restassured.http.ContentType;
import io.rollcall.testing.Machine;
import io.rollcall.testing.RedisDeployment;
import io.rollcall.testing.RedisServer;
import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("deploy")
class KubernetesIT {
    private static final Path OVERLAYS = Path.of("deploy/kubernetes/overlays");
    private static final Pattern REDIS_ADDRESS = Pattern.compile("(?<=://)[\\w.-]+:\\d+");

    private static ApiServer kubernetes;

    @BeforeAll
    static void start() throws IOException {
        kubernetes = new ApiServer();
    }

    @AfterAll
    static void stop() {
        kubernetes.close();
    }

    static List<String> overlays() throws IOException {
        try (var overlays = Files.list(OVERLAYS)) {
            return overlays.map(overlay -> overlay.getFileName().toString())
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("overlays")
    void everyPodIsAdmittedUnderTheRestrictedLevel(String overlay) throws IOException {
        apply(overlay);

        for (var workload : kubernetes.get("statefulsets").get("items")) {
            assertThat(kubernetes.admit(podOf(workload)), containsString("created"));
        }
    }

    @Test
    void theNamespaceRefusesAPodThatMayRunAsRoot() throws IOException {
        apply("trial");
        var pod = podOf(kubernetes.get("statefulset/rollcall"));
        pod.remove("securityContext");

        var refusal = assertThrows(AssertionError.class, () -> kubernetes.admit(pod));

        assertThat(refusal.getMessage(), containsString("violates PodSecurity \"restricted"));
    }

    @ParameterizedTest
    @MethodSource("overlays")
    void serviceRunsOnTheEnvironmentOfItsManifests(String overlay) throws IOException {
        apply(overlay);
        try (var redis = redisFor(overlay);
                var service = new Service()) {
            kubernetes.kubectl("delete", "secret/rollcall-secrets", "--ignore-not-found");
            kubernetes.kubectl(
                    "create",
                    "secret",
                    "generic",
                    "rollcall-secrets",
                    "--from-literal=ROLLCALL_AUTH_ADMIN_KEYS=an-admin-key",
                    "--from-literal=ROLLCALL_AUTH_PEER_KEY=a-peer-key",
                    "--from-literal=QUARKUS_REDIS_PASSWORD=a-password");
            var container = kubernetes.get("statefulset/rollcall").at("/spec/template/spec/containers/0");
            var environment = environmentOf(container);
            assertThat(container.findValuesAsText("mountPath"), hasItem(environment.get("ROLLCALL_DATA_DIR")));
            assertEquals(container.at("/ports/0/containerPort").asText(), environment.get("QUARKUS_HTTP_PORT"));

            service.env(onThisMachine(environment, redis, service)).start();

            for (var probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
                // A kubelet shows no key, and calls the pod by its address.
                ok(service.request()
                        .header("Host", "192.0.2.7:8080")
                        .get(container.get(probe).at("/httpGet/path").asText()));
            }
            var app = TestApp.named("default").on(service);
            var key = "Bearer " + environment.get("ROLLCALL_AUTH_ADMIN_KEYS");
            ok(app.request()
                    .header("Authorization", key)
                    .contentType(ContentType.JSON)
                    .body(Map.of("user", "ada"))
                    .post("events"));
            assertEquals(
                    1,
                    ok(app.request().header("Authorization", key).get("wau"))
                            .jsonPath()
                            .getInt("count"));
            assertEquals(401, app.get("wau").statusCode());
        }
    }

    @Test
    void backupJobSavesEveryAppWithABackupKey(@TempDir Path volume) throws IOException {
        var pod = applyExtra("backup.yaml", "cronjob/rollcall-backup").at("/spec/jobTemplate/spec/template/spec");
        assertThat(kubernetes.admit((ObjectNode) pod), containsString("created"));
        var old =
                Files.setLastModifiedTime(Files.createFile(volume.resolve("old.rollcall.gz")), FileTime.fromMillis(0));
        try (var redis = RedisServer.start();
                var service = withKeys(redis)) {
            service.request()
                    .header("Authorization", "Bearer an-admin-key")
                    .body("{\"tagsFrom\": {\"name\": \"a.b\"}}")
                    .put("/v1/apps/shop")
                    .then()
                    .statusCode(201);

            Machine.run(
                    "env",
                    "-C",
                    volume.toString(),
                    "ROLLCALL=" + service.uri(""),
                    "KEY=a-backup-key",
                    "sh",
                    "-euc",
                    pod.at("/containers/0/args/0").asText());
        }

        assertThat(
                List.of(volume.toFile().list()),
                containsInAnyOrder(matchesPattern("default\\..+\\.gz"), matchesPattern("shop\\..+\\.gz")));
        assertFalse(Files.exists(old));
    }

    @Test
    void ingressExposesOnlyWhatAnIngestKeyMayCall() throws IOException {
        var paths = applyExtra("ingress.yaml", "ingress/rollcall-ingest").at("/spec/rules/0/http/paths");
        try (var redis = RedisServer.start();
                var service = withKeys(redis)) {
            Map<String, Map<String, Object>> routes =
                    ok(service.request().get("/q/openapi?format=json")).path("paths");
            for (var rule : paths) {
                var exposed = rule.get("path").asText();
                boolean prefix = rule.get("pathType").asText().equals("Prefix");
                var statuses = new ArrayList<Integer>();
                routes.forEach((route, methods) -> {
                    var path = route.replace("{app}", "default").replaceAll("\\{[^}]*}", "x");
                    if (path.equals(exposed) || (prefix && path.startsWith(exposed + "/"))) {
                        methods.keySet()
                                .forEach(method -> statuses.add(service.request()
                                        .header("Authorization", "Bearer an-ingest-key")
                                        .request(method, path)
                                        .statusCode()));
                    }
                });
                assertFalse(statuses.isEmpty() || statuses.contains(403), exposed + " " + statuses);
            }
        }
    }

    private static Service withKeys(RedisServer redis) {
        return new Service()
                .redis(redis)
                .env("ROLLCALL_AUTH_ADMIN_KEYS", "an-admin-key")
                .env("ROLLCALL_AUTH_BACKUP_KEYS", "a-backup-key")
                .env("ROLLCALL_AUTH_INGEST_KEYS", "an-ingest-key")
                .start();
    }

    private static JsonNode applyExtra(String file, String object) throws IOException {
        apply("trial");
        kubernetes.kubectl("apply", "--validate=strict", "--filename=deploy/kubernetes/extras/" + file);
        return kubernetes.get(object);
    }

    private static void apply(String overlay) {
        kubernetes.kubectl("apply", "--validate=strict", "--kustomize=" + OVERLAYS.resolve(overlay));
    }

    private static RedisDeployment redisFor(String overlay) {
        return switch (overlay) {
            case "sentinel" -> RedisDeployment.sentinel(PASSWORD);
            case "cluster" -> RedisDeployment.cluster(PASSWORD);
            default -> RedisDeployment.standalone(PASSWORD);
        };
    }

    private static ObjectNode podOf(JsonNode statefulSet) {
        ObjectNode pod = statefulSet.at("/spec/template/spec").deepCopy();
        for (var claim : statefulSet.at("/spec/volumeClaimTemplates")) {
            var name = claim.at("/metadata/name").asText();
            pod.withArray("volumes")
                    .addObject()
                    .put("name", name)
                    .putObject("persistentVolumeClaim")
                    .put("claimName", name);
        }
        return pod;
    }

    private static Map<String, String> environmentOf(JsonNode container) throws IOException {
        var environment = new HashMap<String, String>();
        for (var source : container.get("envFrom")) {
            boolean secret = source.has("secretRef");
            var object = kubernetes.get((secret ? "secret/" : "configmap/")
                    + source.findValue("name").asText());
            for (var entry : object.get("data").properties()) {
                var value = entry.getValue().asText();
                environment.put(
                        entry.getKey(), secret ? new String(Base64.getDecoder().decode(value), UTF_8) : value);
            }
        }
        container
                .path("env")
                .forEach(variable -> environment.put(
                        variable.get("name").asText(), variable.get("value").asText()));
        return environment;
    }

    /** The same variables, with each address, path and password exchanged for its stand-in here. None is added. */
    private static Map<String, String> onThisMachine(
            Map<String, String> environment, RedisDeployment redis, Service service) {
        var seeds = (redis.sentinels().isEmpty() ? redis.servers() : redis.sentinels())
                .stream().map(RedisServer::port).iterator();
        var local = new HashMap<>(environment);
        local.replace(
                "QUARKUS_REDIS_HOSTS",
                REDIS_ADDRESS
                        .matcher(local.get("QUARKUS_REDIS_HOSTS"))
                        .replaceAll(address -> "127.0.0.1:" + seeds.next()));
        local.replace("QUARKUS_REDIS_PASSWORD", redis.environment().get("QUARKUS_REDIS_PASSWORD"));
        local.replace("QUARKUS_HTTP_PORT", "" + service.port());
        local.replace("ROLLCALL_PEERS", service.address());
        local.replace("ROLLCALL_DATA_DIR", service.dataDir().toString());
        return local;
    }
}
