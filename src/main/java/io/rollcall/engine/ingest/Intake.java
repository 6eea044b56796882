package io.rollcall.engine.ingest;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.engine.model.Warnings;
import io.rollcall.platform.app.App;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes the events of a request. A large one goes in chunks, so that its events never all wait in memory. */
@Singleton
public record Intake(Recorder recorder, Linker linker, Vocabulary vocabulary, IngestCounters counters) {
    public static final int CHUNK_EVENTS = 8192;

    /**
     * What became of a source's events.
     *
     * @param skipped those whose id means no user, and those of visitors whom the app does not count
     * @param warnings say which names were stored as {@link Vocabulary#OTHER}
     */
    public record Outcome(Durability durability, long accepted, long skipped, List<String> warnings) {}

    /** Refuses now what {@link #take} would, so that an overload is not made worse by parsing it. */
    public void requireRoom() {
        recorder.requireRoom();
    }

    /** Ends when the events are safe. */
    public Uni<Outcome> take(App app, EventSource source) {
        Request request = new Request(app, source);
        return request.recordRest().map(request::outcome);
    }

    /** Counts a source's events as skipped, and stores nothing. */
    public Uni<Outcome> skip(EventSource source) {
        long skipped = 0;
        do {
            skipped += source.read(CHUNK_EVENTS).size();
            source.links();
        } while (!source.ended());
        counters.skipped(skipped);
        return Uni.createFrom().item(new Outcome(Durability.IN_REDIS, 0, skipped, List.of()));
    }

    /** Ends when some links are safe. There may be as many as a chunk has events. */
    public Uni<Durability> link(App app, List<IdLink> links) {
        return linker.readyIfAble(app, List.of(), links)
                .chain(readied -> recorder.record(app, readied))
                .invoke(() -> linker.written(app));
    }

    private final class Request {
        private final App app;
        private final EventSource source;
        private final EqualEvents equal;
        private @Nullable Warnings warnings;
        private long accepted;
        private long skipped;

        Request(App app, EventSource source) {
            this.app = app;
            this.source = source;
            equal = new EqualEvents(app.calendar());
        }

        Uni<Durability> recordRest() {
            List<Event> chunk = source.read(CHUNK_EVENTS);
            int read = chunk.size();
            chunk.replaceAll(
                    event -> event.hasAmount() && event.user().meansNoUser(app) ? event.by(Event.GUEST) : event);
            chunk.removeIf(event -> event.user().meansNoUser(app));
            skipped += read - chunk.size();
            List<IdLink> links = source.links().stream()
                    .filter(link -> !link.meansNoUser(app))
                    .toList();
            Uni<Durability> kept = record(chunk, links);
            return source.ended()
                    ? kept
                    : kept.emitOn(Infrastructure.getDefaultWorkerPool())
                            .chain(first -> recordRest().map(first::and));
        }

        Uni<Durability> record(List<Event> chunk, List<IdLink> links) {
            if (Linker.isPlain(chunk, links)) {
                return record(new Linker.Readied(chunk, links, false));
            }
            Uni<Durability> kept = linker.readyIfAble(app, chunk, links).chain(readied -> {
                skipped += chunk.size() - readied.events().size();
                return record(readied);
            });
            return links.isEmpty() ? kept : kept.invoke(() -> linker.written(app));
        }

        private Uni<Durability> record(Linker.Readied batch) {
            List<Event> chunk = batch.events();
            accepted += chunk.size();
            Predicate<Combination> fitting = vocabulary.fitting(app);
            Set<Combination> doubtful = new HashSet<>();
            for (Event event : chunk) {
                if (!fitting.test(event.combination())) {
                    doubtful.add(event.combination());
                }
            }
            Supplier<Uni<Durability>> numbered = () -> recorder.record(
                    app, new Linker.Readied(equal.number(chunk, batch.links()), batch.links(), batch.unready()));
            return doubtful.isEmpty()
                    ? numbered.get()
                    : admit(doubtful).invoke(stored -> fit(chunk, stored)).chain(numbered::get);
        }

        Outcome outcome(Durability durability) {
            if (skipped > 0) {
                counters.skipped(skipped);
            }
            return new Outcome(durability, accepted, skipped, warnings == null ? List.of() : warnings.list());
        }

        private Uni<Map<Combination, Combination>> admit(Set<Combination> doubtful) {
            return recorder.queue().outage().isPresent()
                    ? Uni.createFrom().item(vocabulary.admitLocally(app, doubtful))
                    : vocabulary.admit(app, doubtful);
        }

        private void fit(List<Event> events, Map<Combination, Combination> stored) {
            Warnings noted = warnings == null ? vocabulary.warnings() : warnings;
            warnings = noted;
            events.replaceAll(event -> {
                Combination given = event.combination();
                Combination kept = stored.getOrDefault(given, given);
                if (kept.equals(given)) {
                    return event;
                }
                noted.note(given, kept);
                return event.with(kept);
            });
        }
    }
}
