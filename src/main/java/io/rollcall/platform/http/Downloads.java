package io.rollcall.platform.http;

import io.rollcall.platform.errors.Busy;
import io.rollcall.platform.http.body.HttpSettings;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.impl.ConnectionBase;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.StreamingOutput;
import java.lang.reflect.Method;
import java.util.concurrent.Semaphore;
import org.jboss.resteasy.reactive.server.vertx.VertxResteasyReactiveRequestContext;

/**
 * A streamed answer holds a thread, and perhaps a lease, for as long as its client takes. So only a few run at once, none
 * waits behind them, and a client that has stopped reading is hung up on.
 */
@Singleton
final class Downloads {
    static final int MAX_BACKUPS = 4;
    static final int MAX_OTHERS = 8;

    // Apart, so that no read key can keep a backup from starting.
    private final Semaphore backups = new Semaphore(MAX_BACKUPS);
    private final Semaphore others = new Semaphore(MAX_OTHERS);
    private final Vertx vertx;
    private final long timeoutMillis;

    Downloads(Vertx vertx, HttpSettings settings) {
        this.vertx = vertx;
        this.timeoutMillis = settings.uploadTimeout().toMillis();
    }

    static boolean isDownload(Method route) {
        return route.getGenericReturnType().getTypeName().contains(StreamingOutput.class.getName());
    }

    /** Refuses a download, or watches it until it has ended. */
    void admit(VertxResteasyReactiveRequestContext context, boolean backup) {
        Semaphore places = backup ? backups : others;
        if (!places.tryAcquire()) {
            throw new Busy("%d downloads of this kind are under way; ask again when one has ended"
                    .formatted(backup ? MAX_BACKUPS : MAX_OTHERS));
        }
        context.registerCompletionCallback(failure -> places.release());
        vertx.setPeriodic(timeoutMillis, new Watch(context.vertxServerRequest()));
    }

    private final class Watch implements Handler<Long> {
        private final HttpServerRequest request;
        private long written = -1;

        Watch(HttpServerRequest request) {
            this.request = request;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // The writer learns of the close from its stream.
        public void handle(Long timer) {
            HttpServerResponse response = request.response();
            synchronized (request.connection()) {
                if (response.ended() || response.closed()) {
                    vertx.cancelTimer(timer);
                } else if (response.bytesWritten() == written && response.writeQueueFull()) {
                    // The connection's own close would wait for the client to read what is queued.
                    ((ConnectionBase) request.connection())
                            .channelHandlerContext()
                            .close();
                }
                written = response.bytesWritten();
            }
        }
    }
}
