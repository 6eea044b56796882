package io.rollcall.chaos;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rollcall.chaos.AcknowledgedEvents.Visit;
import io.rollcall.testing.Machine;
import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Steady writes to every instance of a fleet, and a watch on what the instances promise meanwhile. */
final class Load implements AutoCloseable {
    private static final int WRITERS_EACH = 3;
    private static final int REGULARS = 2000;
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final ObjectMapper JSON = new ObjectMapper();

    private interface Step {
        void take() throws IOException, InterruptedException;
    }

    final AcknowledgedEvents oracle = new AcknowledgedEvents();
    private final Fleet fleet;
    private final String app;
    private final List<CompletableFuture<Void>> clients = new ArrayList<>();
    private final Queue<String> complaints = new ConcurrentLinkedQueue<>();
    private final AtomicLong stored = new AtomicLong();
    private final AtomicLong journalled = new AtomicLong();
    private final AtomicLong longestNanos = new AtomicLong();
    private volatile boolean running = true;

    Load(Fleet fleet, TestApp app, SplittableRandom seeds) {
        this.fleet = fleet;
        this.app = "/v1/apps/" + app.name();
        for (Service instance : fleet.instances) {
            for (int i = 0; i < WRITERS_EACH; i++) {
                SplittableRandom random = seeds.split();
                repeat(20, () -> write(instance, visits(random, 1 + random.nextInt(12))));
            }
            repeat(100, () -> probe(instance));
            repeat(50, () -> count(instance));
        }
    }

    /** Waits for some more requests to be answered with 200. */
    void awaitStored() {
        awaitMore("200s", 40, stored::get);
    }

    /** Waits for some more requests to be answered with 202. */
    void awaitJournalled() {
        awaitMore("202s", 40, journalled::get);
    }

    /** Waits for a few more requests to be acknowledged either way. */
    void awaitAnswers() {
        awaitMore("answers", 10, () -> stored.get() + journalled.get());
    }

    /** Sends many events through one instance. */
    void burst(Service instance, SplittableRandom random, int thousands) throws InterruptedException {
        for (int i = 0; i < thousands; i++) {
            write(instance, visits(random, 1000));
        }
    }

    Duration longestWait() {
        return Duration.ofNanos(longestNanos.get());
    }

    List<String> complaints() {
        return complaints.stream().limit(10).toList();
    }

    @Override
    public String toString() {
        return "%d events, %d requests with 200 and %d with 202, longest wait %d ms"
                .formatted(
                        oracle.events(),
                        stored.get(),
                        journalled.get(),
                        longestWait().toMillis());
    }

    /** Ends when every event that was sent has been acknowledged. */
    @Override
    public void close() {
        running = false;
        clients.forEach(CompletableFuture::join);
    }

    private static void awaitMore(String what, int more, LongSupplier requests) {
        long target = requests.getAsLong() + more;
        Machine.await(what, () -> requests.getAsLong() >= target);
    }

    private void repeat(long pauseMillis, Step step) {
        Runnable loop = () -> {
            while (running) {
                try {
                    step.take();
                } catch (IOException | InterruptedException e) {
                    complaints.add(e.toString());
                }
                LockSupport.parkNanos(Duration.ofMillis(pauseMillis).toNanos());
            }
        };
        clients.add(CompletableFuture.runAsync(loop, task -> new Thread(task).start()));
    }

    /** A third are regulars, whom both instances meet on several days. The rest come once, so a loss shows. */
    private List<Visit> visits(SplittableRandom random, int count) {
        return Stream.generate(() -> new Visit(
                        user(random.nextInt(3) == 0 ? new SplittableRandom(random.nextInt(REGULARS)) : random),
                        oracle.today.minusDays(random.nextInt(AcknowledgedEvents.DAYS)),
                        random.nextInt(4) == 0,
                        random.nextLong(Long.MAX_VALUE)))
                .limit(count)
                .toList();
    }

    private static String user(SplittableRandom random) {
        return switch (random.nextInt(5)) {
            case 0, 1 -> Integer.toString(random.nextInt(1 << 26));
            case 2 -> Long.toString(random.nextLong(1L << 40, Long.MAX_VALUE));
            default -> new UUID(random.nextLong(), random.nextLong()).toString();
        };
    }

    /** Like a load balancer, it sends to the other instance what a dead one did not answer. */
    private void write(Service preferred, List<Visit> batch) throws InterruptedException {
        var body = BodyPublishers.ofString(batch.stream().map(Visit::json).collect(joining(",", "[", "]")));
        for (Service instance :
                Stream.concat(Stream.of(preferred), fleet.instances.stream()).toList()) {
            long start = System.nanoTime();
            var answer = ask(instance, request(instance, app + "/events").POST(body));
            if (answer.isPresent()) {
                longestNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
                int status = answer.get().statusCode();
                if (status == 200 || status == 202) {
                    oracle.acknowledged(batch, status == 200);
                    (status == 200 ? stored : journalled).incrementAndGet();
                } else {
                    complaints.add("a write got " + answer.get().body());
                }
                return;
            }
        }
    }

    private void probe(Service instance) throws InterruptedException {
        for (String probe : List.of("/q/health/live", "/q/health/ready")) {
            ask(instance, request(instance, probe))
                    .filter(answer -> answer.statusCode() != 200)
                    .ifPresent(answer -> complaints.add(probe + " said " + answer.body()));
        }
    }

    private void count(Service instance) throws IOException, InterruptedException {
        int least = oracle.storedUsers();
        var answer = ask(instance, request(instance, app + "/wau?date=" + oracle.today));
        if (answer.isPresent() && answer.get().statusCode() != 503) {
            JsonNode count = JSON.readTree(answer.get().body());
            if (answer.get().statusCode() != 200
                    || (count.get("exact").asBoolean() && count.get("count").asLong() < least)) {
                complaints.add(least + " users had been answered with 200, yet the count was " + count);
            }
        }
    }

    private static HttpRequest.Builder request(Service instance, String path) {
        return HttpRequest.newBuilder(instance.uri(path)).timeout(Duration.ofMinutes(1));
    }

    /** Empty if the instance did not answer, which it may only for having been killed. */
    private Optional<HttpResponse<String>> ask(Service instance, HttpRequest.Builder request)
            throws InterruptedException {
        long start = System.nanoTime();
        if (!fleet.upAllAlong(instance, start)) {
            return Optional.empty();
        }
        try {
            return Optional.of(HTTP.send(request.build(), BodyHandlers.ofString()));
        } catch (IOException e) {
            if (fleet.upAllAlong(instance, start)) {
                complaints.add(request.build() + " failed: " + e);
            }
            return Optional.empty();
        }
    }
}
