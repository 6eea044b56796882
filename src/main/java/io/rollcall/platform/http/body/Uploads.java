package io.rollcall.platform.http.body;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.errors.Problem;
import io.rollcall.platform.errors.TooLarge;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jboss.resteasy.reactive.server.vertx.VertxResteasyReactiveRequestContext;
import org.jspecify.annotations.Nullable;

/** Takes in the bodies of requests, within the size, memory and time that they are allowed. */
@Singleton
public final class Uploads {
    /** A body must arrive at this many bytes per timeout. One no longer than this is never refused for memory. */
    static final int STEP = 16 * 1024;

    private final long largest;
    private final Duration timeout;
    private final BodyMemory forEvents;
    private final BodyMemory forUnchecked;
    private final BodyMemory forOthers;

    Uploads(Limits limits, HttpSettings settings) {
        long memory = settings.bodyMemory().asLongValue();
        this.largest = limits.jsonBody().asLongValue();
        this.timeout = settings.uploadTimeout();
        this.forEvents = new BodyMemory(memory);
        this.forUnchecked = new BodyMemory(memory / 2);
        this.forOthers = new BodyMemory(memory);
    }

    /**
     * Gets a request's body ready for its route. One that is held in memory suspends the request until it is whole.
     *
     * @param threads where the request is to go on, or null for the event loop
     */
    public void receive(BodyKind kind, VertxResteasyReactiveRequestContext context, @Nullable Executor threads) {
        HttpServerRequest request = context.vertxServerRequest();
        long length = length(request);
        if (kind == BodyKind.STREAMED) {
            stream(context);
        } else if (kind == BodyKind.IGNORED) {
            if (length != 0) {
                discardRest(context.getContext());
            }
        } else if (kind != BodyKind.NONE || length != 0) {
            if (!request.headers().contains(HttpHeaders.CONTENT_TYPE)) {
                request.headers().set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON);
            }
            new BufferedBody(this, context, kind, length, threads).read();
            return;
        }
        if (threads != null) {
            context.suspend();
            context.resume(threads);
        }
    }

    private void stream(VertxResteasyReactiveRequestContext context) {
        String type = context.getRequestHeader(HttpHeaders.CONTENT_TYPE);
        if (type != null && type.startsWith("multipart/") && type.contains("boundary=")) {
            throw new Problem.Raised(
                    415, "The body is a form with a file in it; send the file alone, as curl --data-binary does");
        }
        context.setInputStream(new StreamedBody(this, context.createInputStream()));
        context.registerCompletionCallback(failure -> discardRest(context.getContext()));
    }

    /** -1 if only the body's end will tell. HTTP/2 needs no header for a body, but a GET is not made to wait for one. */
    private static long length(HttpServerRequest request) {
        String declared = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (declared != null) {
            return Long.parseLong(declared);
        }
        boolean mayFollow = request.version() == HttpVersion.HTTP_2
                ? !HttpMethod.GET.equals(request.method())
                : request.headers().contains(HttpHeaders.TRANSFER_ENCODING);
        return mayFollow ? -1 : 0;
    }

    long largest() {
        return largest;
    }

    Duration timeout() {
        return timeout;
    }

    BodyMemory memory(BodyKind kind) {
        return switch (kind) {
            case EVENTS -> forEvents;
            case UNCHECKED_EVENTS -> forUnchecked;
            default -> forOthers;
        };
    }

    void checkSize(BodyKind kind, long bytes) {
        // An unread "dryRun": true would delete. Some clients cannot help sending {} or null.
        if (kind == BodyKind.NONE && bytes > "null".length()) {
            throw new BadInput("This route takes no body; put its parameters in the URL, as ?name=value");
        }
        if (bytes > largest) {
            throw new TooLarge(("The body is over the limit of %d bytes (rollcall.limits.json-body);"
                            + " split it, or send events as a file to the imports route")
                    .formatted(largest));
        }
    }

    Problem.Raised tooSlow() {
        return new Problem.Raised(
                408,
                "The body stalled: under %d bytes came in %d ms (rollcall.http.upload-timeout); send it again"
                        .formatted(STEP, timeout.toMillis()));
    }

    static Problem.Raised cutShort() {
        return new Problem.Raised(400, "The connection ended before the body did; send it again");
    }

    /**
     * Drops the unread part of a body as it arrives. Many clients read no answer until they have sent everything, so
     * the connection is closed only if that takes longer than the timeout.
     */
    public void discardRest(RoutingContext context) {
        HttpServerRequest request = context.request();
        synchronized (request.connection()) {
            if (request.isEnded()) {
                return;
            }
            Vertx vertx = context.vertx();
            long timer = vertx.setTimer(timeout.toMillis(), id -> hangUp(request));
            request.handler(null)
                    .exceptionHandler(closed -> vertx.cancelTimer(timer))
                    .endHandler(end -> vertx.cancelTimer(timer))
                    .resume();
        }
        // A client that was never told to continue sends no body, and its next request would be taken for one.
        if (request.version() == HttpVersion.HTTP_1_1
                && request.headers().contains(HttpHeaders.EXPECT)
                && !context.response().headWritten()) {
            context.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        }
    }

    private static void hangUp(HttpServerRequest request) {
        if (request.isEnded()) {
            // Its end went to a later handler, and the connection may be serving another request by now.
            return;
        }
        if (request.version() == HttpVersion.HTTP_2) {
            request.response().reset();
        } else {
            request.connection().close();
        }
    }
}
