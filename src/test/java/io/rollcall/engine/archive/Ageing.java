package io.rollcall.engine.archive;

import static io.rollcall.testing.TestApp.ok;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.engine.deletion.DayErasure;
import io.rollcall.engine.deletion.KeptRemovals;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.ids.Dictionary;
import io.rollcall.platform.ids.Erasable;
import io.rollcall.platform.ids.UserId;
import io.rollcall.testing.AppKeys;
import io.rollcall.testing.TestApp;
import io.rollcall.testing.TestRedis;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Archives and expires an app's days on demand, since the service of a {@code @QuarkusTest} does not by itself. */
@Singleton
public final class Ageing {
    private static final class Killed extends RuntimeException {}

    private final ArchiveJob job;
    private final List<Erasable> erasures;
    private final Dictionary dictionary;
    private final Apps apps;

    Ageing(ArchiveJob job, DayErasure rows, KeptRemovals events, Dictionary dictionary, Apps apps) {
        erasures = List.of(rows, events);
        this.dictionary = dictionary;
        this.job = job;
        this.apps = apps;
    }

    /** Does all that is due, and deletes the files that this leaves behind. */
    public void settle(TestApp app) {
        settle(app, step -> {});
    }

    /** The same, with something happening before each step. Returns the number of steps. */
    public int settle(TestApp app, IntConsumer beforeStep) {
        AtomicInteger steps = new AtomicInteger();
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        for (int before = -1; before < steps.get(); ) {
            assertTrue(System.nanoTime() - deadline < 0, "the archive job comes to no end");
            before = steps.get();
            pass(app, () -> beforeStep.accept(steps.getAndIncrement()));
        }
        return steps.get();
    }

    /** Ends abruptly after so many steps, and says whether there were more to take. */
    public boolean killedAfter(int steps, TestApp app) {
        try {
            settle(app, step -> {
                if (step == steps) {
                    throw new Killed();
                }
            });
            return false;
        } catch (Killed e) {
            return true;
        }
    }

    /** What one tick of the scheduler does. */
    public void pass(TestApp app, Runnable beforeEachStep) {
        job.run(apps.get(app.name()), Duration.ofHours(1), beforeEachStep);
    }

    /** Erases a user from the app's days. */
    public void erase(TestApp app, String id) {
        var found = apps.get(app.name());
        var user = UserId.parse(id);
        var position = dictionary.find(found, user).await().indefinitely().orElse(null);
        erasures.forEach(erasure -> erasure.erase(found, user, position));
    }

    /** The app's files in the archive. */
    public static List<Path> files(TestApp app) {
        return filesUnder(TestRedis.archive().resolve(AppKeys.of(app).incarnation()));
    }

    /** The files in and below a directory, which may not exist. */
    public static List<Path> filesUnder(Path directory) {
        if (!Files.exists(directory)) {
            return List.of();
        }
        try (var all = Files.walk(directory)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Enough users to make a bitmap. */
    static void crowd(TestApp app, LocalDate day, int first, int users) {
        ok(app.post(
                "events",
                IntStream.range(first, first + users)
                        .mapToObj(user -> Map.of("user", user, "time", "" + day))
                        .toList()));
    }

    /** Unlike a count, this is never remembered. */
    static List<String> members(TestApp app, LocalDate day) {
        return ok(app.post("query/members", Map.of("active", Map.of("from", "" + day, "to", "" + day))))
                .path("users");
    }
}
