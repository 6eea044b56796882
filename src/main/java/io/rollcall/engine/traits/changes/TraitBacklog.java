package io.rollcall.engine.traits.changes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.quarkus.scheduler.Scheduled;
import io.rollcall.engine.deletion.Tombstones;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.fleet.PendingWrites;
import io.rollcall.engine.journal.Instance;
import io.rollcall.engine.traits.TraitChange;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.NotFound;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.RealTime;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The way in for changes to traits. Those that come with an SDK's events wait in a file while Redis cannot take them.
 * They stay out of the journal, whose replay would repeat a change after later ones. Methods block.
 */
@Singleton
public final class TraitBacklog implements PendingWrites {
    private static final long MAX_BYTES = 256 << 20;
    private static final int CHANGES_AT_ONCE = 1024;
    private static final Logger LOG = Logger.getLogger(TraitBacklog.class);

    /** A line of the file, as JSON. */
    @RegisterForReflection
    record Waiting(
            String app,
            String incarnation,
            long at,
            String user,
            String name,
            @Nullable String value,
            boolean once) {}

    private final TraitWriter writer;
    private final Apps apps;
    private final Tombstones tombstones;
    private final ObjectMapper json;
    private final Provider<Exactness> fleet;
    private final Path file;
    private volatile boolean waiting;

    TraitBacklog(
            TraitWriter writer,
            Apps apps,
            Tombstones tombstones,
            ObjectMapper json,
            Instance instance,
            Provider<Exactness> fleet) {
        this.fleet = fleet;
        this.writer = writer;
        this.apps = apps;
        this.tombstones = tombstones;
        this.json = json;
        file = instance.dataDir().resolve("traits-1.jsonl");
        waiting = Files.exists(file);
    }

    /** Makes some changes after all that are waiting, or fails. Gives the names of the traits that had no room. */
    public Set<String> write(App app, List<TraitChange> changes) {
        if (waiting) {
            drain();
        }
        return writeNow(app, changes);
    }

    /** For a file, whose changes are too many to note: it fails unless no instance holds one that could overwrite them. */
    public void requireNone(App app) {
        drain();
        if (!app.settings().traitsFrom().isEmpty() && !fleet.get().othersDrained()) {
            throw new Unavailable("another instance may still hold older traits from an SDK;"
                    + " send the file again when GET /v1/instances shows all as drained and reporting");
        }
    }

    /** The same, but what Redis cannot take now is safe on disk when this returns. */
    public Set<String> writeOrKeep(App app, List<TraitChange> changes) {
        if (!waiting) {
            try {
                return writeNow(app, changes);
            } catch (Unavailable e) {
                LOG.debugf("Traits of %s must wait: %s", app.name(), e.detail());
            }
        }
        keep(app, changes);
        return Set.of();
    }

    @Override
    public boolean pendingFor(App app) {
        return waiting;
    }

    @Override
    public boolean onlyHere() {
        return waiting;
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void retry() {
        try {
            if (waiting) {
                drain();
            }
        } catch (Unavailable e) {
            LOG.debugf("Traits are still waiting: %s", e.detail());
        }
    }

    private Set<String> writeNow(App app, List<TraitChange> changes) {
        long forgetBefore = fleet.get().othersDrained() ? RealTime.CLOCK.millis() - Tombstones.MARGIN_MILLIS : 0;
        return writer.write(app, changes, false, forgetBefore);
    }

    /** Each begins a line of its own, even after one that a crash cut short. */
    private synchronized void keep(App app, List<TraitChange> changes) {
        try {
            if (waiting && Files.size(file) > MAX_BYTES) {
                throw new Unavailable("Redis is down, and too many traits are waiting for it; send this again later");
            }
            StringBuilder lines = new StringBuilder();
            for (TraitChange change : changes) {
                var line = new Waiting(
                        app.name(),
                        app.incarnation(),
                        change.at(),
                        change.user().markedText(),
                        change.name(),
                        change.value(),
                        change.once());
                lines.append('\n').append(json.writeValueAsString(line));
            }
            Files.writeString(file, lines, CREATE, APPEND, SYNC);
            waiting = true;
        } catch (IOException e) {
            throw new Unavailable("Redis is down, and traits cannot be written to disk; send this again later", e);
        }
    }

    /** Makes the changes that are waiting, or fails. */
    private synchronized void drain() {
        if (!waiting) {
            return;
        }
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            List<Waiting> some = new ArrayList<>();
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                parse(line).ifPresent(some::add);
                if (some.size() == CHANGES_AT_ONCE) {
                    send(some);
                    some.clear();
                }
            }
            send(some);
            Files.delete(file);
            waiting = false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Optional<Waiting> parse(String line) {
        try {
            return line.isEmpty() ? Optional.empty() : Optional.of(json.readValue(line, Waiting.class));
        } catch (JsonProcessingException e) {
            LOG.warnf("A damaged line of %s was passed over", file);
            return Optional.empty();
        }
    }

    /** Leaves out the changes of apps that were deleted, and of users who were erased, while they waited. */
    private void send(List<Waiting> lines) {
        lines.stream().collect(Collectors.groupingBy(Waiting::app)).forEach((name, own) -> {
            App app;
            try {
                app = apps.get(name);
            } catch (NotFound gone) {
                return;
            }
            Tombstones.Deletions deleted = tombstones.since(app, own.get(0).at() - Tombstones.MARGIN_MILLIS);
            writer.write(
                    app,
                    own.stream()
                            .filter(line -> line.incarnation().equals(app.incarnation())
                                    && !deleted.erased(UserId.ofMarkedText(line.user()), line.at()))
                            .map(line -> new TraitChange(
                                    UserId.ofMarkedText(line.user()),
                                    line.name(),
                                    line.value(),
                                    line.once(),
                                    line.at()))
                            .toList(),
                    true,
                    0);
        });
    }
}
