package io.rollcall.engine.sample;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.rollcall.platform.app.Upkeep;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Runs the {@link Exchange} from start to stop. */
@Singleton
final class ExchangeJob {
    /** A user takes two rounds to reach another instance: one to be sent, and one to be read. */
    private static final long PAUSE_MILLIS = 400;

    private static final Duration STOPPING = Duration.ofSeconds(5);

    private final Exchange exchange;
    private final Upkeep thread = new Upkeep("sample", 1);

    ExchangeJob(Exchange exchange, Sample sample, MeterRegistry meters) {
        this.exchange = exchange;
        Gauge.builder("rollcall.sample.bytes", sample::bytes)
                .description("The heap that the sample for outages takes")
                .register(meters);
    }

    /** Before the journal's upkeep starts, which would let go of old events that the sample has yet to read. */
    void start(@Observes @Priority(Interceptor.Priority.APPLICATION) StartupEvent start) {
        exchange.load();
        thread.every(PAUSE_MILLIS, this::round);
    }

    /** Before the instance leaves the roster, after which no one would miss what it has not sent. */
    void stop(@Observes @Priority(Interceptor.Priority.APPLICATION) ShutdownEvent stop) throws InterruptedException {
        thread.execute(() -> thread.attempt(this::round));
        thread.shutdown();
        if (!thread.awaitTermination(STOPPING.toSeconds(), TimeUnit.SECONDS)) {
            thread.shutdownNow();
        }
    }

    private void round() {
        exchange.sync();
        exchange.compact();
    }
}
