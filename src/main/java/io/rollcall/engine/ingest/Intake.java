package io.rollcall.engine.ingest;

import io.rollcall.engine.journal.Event;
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
import org.jspecify.annotations.Nullable;

/** Takes the events of a request. A large one goes in chunks, so that its events never all wait in memory. */
@Singleton
public final class Intake {
    public static final int CHUNK_EVENTS = 8192;

    /**
     * What became of a source's events.
     *
     * @param skipped those whose id means no user
     * @param warnings say which names were stored as {@link Vocabulary#OTHER}
     */
    public record Outcome(Durability durability, long accepted, long skipped, List<String> warnings) {}

    private final Recorder recorder;
    private final Vocabulary vocabulary;
    private final IngestCounters counters;

    Intake(Recorder recorder, Vocabulary vocabulary, IngestCounters counters) {
        this.recorder = recorder;
        this.vocabulary = vocabulary;
        this.counters = counters;
    }

    /** Refuses now what {@link #take} would, so that an overload is not made worse by parsing it. */
    public void requireRoom() {
        recorder.requireRoom();
    }

    /** Ends when the events are safe. */
    public Uni<Outcome> take(App app, EventSource source) {
        Request request = new Request(app, source);
        return request.recordRest().map(request::outcome);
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
            accepted += chunk.size();
            Predicate<Combination> fitting = vocabulary.fitting(app);
            Set<Combination> doubtful = new HashSet<>();
            for (Event event : chunk) {
                if (!fitting.test(event.combination())) {
                    doubtful.add(event.combination());
                }
            }
            Uni<Durability> kept = doubtful.isEmpty()
                    ? recorder.record(app, equal.number(chunk))
                    : admit(doubtful).chain(stored -> recorder.record(app, equal.number(fit(chunk, stored))));
            return source.ended()
                    ? kept
                    : kept.emitOn(Infrastructure.getDefaultWorkerPool())
                            .chain(first -> recordRest().map(first::and));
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

        private List<Event> fit(List<Event> events, Map<Combination, Combination> stored) {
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
            return events;
        }
    }
}
