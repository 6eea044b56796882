package io.rollcall.upgrade;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.testing.Machine;
import io.rollcall.testing.QuickClient;
import io.rollcall.testing.Service;
import io.rollcall.testing.TestApp;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Steady traffic to some instances in turn. Each visitor is new: they pass an access check, sign in, and send an event. */
final class Newcomers {
    static final String BANNED = "mallory";

    private final TestApp app;
    private final CompletableFuture<Void> running;
    private List<Service> instances;
    private volatile int count;

    Newcomers(TestApp app, Service first) {
        this.app = app;
        instances = List.of(first);
        running = CompletableFuture.runAsync(this::keepVisiting, work -> new Thread(work).start());
    }

    /** As a load balancer would: no request is under way to any other instance once this returns. */
    void sendTo(Service... some) {
        synchronized (this) {
            instances = List.of(some);
        }
        int enough = count + 10;
        Machine.await("some newcomers", () -> running.isDone() || count >= enough);
    }

    /** Gives how many came, and fails if any was not served. */
    int stop() {
        sendTo();
        running.join();
        return count;
    }

    private void keepVisiting() {
        while (visit()) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
    }

    private synchronized boolean visit() {
        if (instances.isEmpty()) {
            return false;
        }
        var client = QuickClient.of(app, instances.get(count % instances.size()));
        var other = QuickClient.of(app, instances.get((count + 1) % instances.size()));
        var user = count % 3 == 0 ? "" + count : new UUID(count, count).toString();
        assertEquals("true", field(client, "GET access?user=" + user, "allowed"));
        assertEquals("false", field(client, "GET access?user=" + BANNED, "allowed"));
        assertEquals("true", field(client, "POST sign-ins/" + user, "first"));
        assertEquals("false", field(other, "POST sign-ins/" + user, "first"));
        var answer = client.send("POST events", "{\"user\": \"%s\", \"event\": \"visit\"}".formatted(user));
        assertTrue(answer.status() == 200 || answer.status() == 202, answer::toString);
        count++;
        return true;
    }

    private static String field(QuickClient client, String request, String name) {
        return client.send(request).json().required(name).asText();
    }
}
