package io.rollcall.platform.http.body;

import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Problem;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Executor;
import java.util.zip.GZIPInputStream;
import org.jboss.resteasy.reactive.server.vertx.VertxResteasyReactiveRequestContext;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one body on the event loop, so that a slow sender holds no thread, and then lets its request go on. The bytes
 * go into one array, so that the size of the chunks makes no difference to the memory.
 */
final class BufferedBody {
    /** About what a parsed value takes: a node or a string, and its place in a list or a map. */
    private static final int VALUE_BYTES = 64;

    /** Netty reads a megabyte from one connection before it turns to the next, which can be 170,000 chunks. */
    private static final int CHUNKS_IN_A_TURN = 1024;

    /** Events are held more tightly, and only so many at a time that they take about this much. */
    private static final int MAX_EVENT_BYTES = 10 << 20;

    private static final byte[] EMPTY = {};

    private final Uploads uploads;
    private final VertxResteasyReactiveRequestContext context;
    private final HttpServerRequest request;
    private final BodyKind kind;
    private final long declared;
    private final @Nullable Executor threads;
    private boolean gzip;

    private Runnable cancelTimer = () -> {};
    private BodyMemory.@Nullable Claim claim;
    private byte[] bytes = EMPTY;
    private int size;
    private int chunks;
    private boolean over;

    /** {@code declared} is the length that the request gives, or -1. */
    BufferedBody(
            Uploads uploads,
            VertxResteasyReactiveRequestContext context,
            BodyKind kind,
            long declared,
            @Nullable Executor threads) {
        this.uploads = uploads;
        this.context = context;
        this.request = context.vertxServerRequest();
        this.kind = kind;
        this.declared = declared;
        this.threads = threads;
        this.gzip = kind != BodyKind.NONE && isGzip(request.getHeader(HttpHeaders.CONTENT_ENCODING));
    }

    private static boolean isGzip(@Nullable String encoding) {
        return encoding != null
                && switch (encoding.toLowerCase(Locale.ROOT)) {
                    case "gzip", "x-gzip" -> true;
                    case "br", "deflate", "zstd" ->
                        throw new Problem.Raised(
                                415, "The body is packed with %s; send it plain or as gzip".formatted(encoding));
                    default -> false;
                };
    }

    void read() {
        uploads.checkSize(kind, declared);
        context.suspend();
        if (context.isOnIoThread()) {
            listen();
        } else {
            context.getContextExecutor().execute(this::listen);
        }
    }

    private void listen() {
        if (request.isEnded()) {
            arrived();
        } else if (request.response().closed()) {
            fail(Uploads.cutShort());
        } else {
            expectProgress();
            request.exceptionHandler(closed -> fail(Uploads.cutShort()))
                    .handler(this::append)
                    .endHandler(end -> arrived());
            context.resumeRequestInput();
        }
    }

    private void expectProgress() {
        int before = size;
        cancelTimer = context.registerTimer(uploads.timeout().toMillis(), () -> {
            if (size - before < Uploads.STEP) {
                fail(uploads.tooSlow());
            } else {
                expectProgress();
            }
        });
    }

    private void append(Buffer chunk) {
        if (over) {
            return;
        }
        try {
            int length = chunk.length();
            makeRoom((long) size + length, declared < 0 ? uploads.largest() : declared, 0);
            chunk.getBytes(bytes, size);
            size += length;
            if (claim != null && size % Uploads.STEP < length) {
                claim.progressed();
            }
            if (++chunks % CHUNKS_IN_A_TURN == 0) {
                request.pause();
                context.getContextExecutor().execute(request::resume);
            }
        } catch (RuntimeException refusal) {
            fail(refusal);
        }
    }

    /** Doubles the array, though not past {@code most}. The request holds {@code beside} more bytes elsewhere. */
    private void makeRoom(long needed, long most, int beside) {
        uploads.checkSize(kind, needed);
        if (needed > bytes.length) {
            int capacity = Math.toIntExact(Math.max(needed, Math.min(most, 2L * bytes.length)));
            charge((long) capacity + beside);
            bytes = Arrays.copyOf(bytes, capacity);
        }
    }

    // Held until the answer is sent, since what was parsed from the body lives that long.
    private void charge(long held) {
        if (held > Uploads.STEP) {
            claim().growTo(held);
        }
    }

    private BodyMemory.Claim claim() {
        if (claim == null) {
            Executor eventLoop = context.getContextExecutor();
            BodyMemory.Claim opened = uploads.memory(kind).open(() -> eventLoop.execute(() -> fail(BodyMemory.full())));
            context.registerCompletionCallback(failure -> opened.release());
            claim = opened;
        }
        return claim;
    }

    private void arrived() {
        if (over) {
            return;
        }
        over = true;
        cancelTimer.run();
        // posthog-js packs its events, and has no header that says so.
        gzip |= kind.isEvents() && size > 1 && bytes[0] == (byte) 0x1f && bytes[1] == (byte) 0x8b;
        if (gzip || size > Uploads.STEP) {
            Infrastructure.getDefaultWorkerPool().execute(this::handOver);
        } else {
            handOver();
        }
    }

    private void handOver() {
        try {
            if (gzip && size > 0) {
                unpack();
            }
            if (size == 0 && kind == BodyKind.REQUIRED) {
                throw new BadInput("The request has no body; send JSON, as /q/swagger-ui shows for this route");
            }
            if (!kind.isEvents()) {
                charge(size + VALUE_BYTES * values());
            } else if (size > Uploads.STEP && size < MAX_EVENT_BYTES) {
                charge(Math.min(MAX_EVENT_BYTES, size + VALUE_BYTES / 2 * values()));
            }
            if (claim != null) {
                claim.arrived();
            }
            context.setInputStream(new Whole(size == bytes.length ? bytes : Arrays.copyOf(bytes, size)));
        } catch (RuntimeException refusal) {
            context.resume(refusal, true);
            return;
        } finally {
            bytes = EMPTY;
        }
        if (threads != null) {
            context.resume(threads);
        } else if (size > Uploads.STEP) {
            context.resume(Infrastructure.getDefaultWorkerPool());
        } else {
            context.resume();
        }
    }

    private void unpack() {
        int packed = bytes.length;
        try (InputStream unpacked = new GZIPInputStream(new ByteArrayInputStream(bytes, 0, size), 4096)) {
            bytes = EMPTY;
            size = 0;
            byte[] piece = new byte[8192];
            for (int length = unpacked.read(piece); length >= 0; length = unpacked.read(piece)) {
                makeRoom((long) size + length, uploads.largest(), packed);
                System.arraycopy(piece, 0, bytes, size, length);
                size += length;
            }
        } catch (IOException e) {
            throw new BadInput("The body is not whole gzip; pack it again, or send it plain with no Content-Encoding");
        }
    }

    /** No fewer than the JSON has, since one of these signs stands before each value and each name. */
    private long values() {
        long signs = 0;
        for (int i = 0; i < size; i++) {
            byte b = bytes[i];
            signs += b == ',' || b == ':' || b == '[' || b == '{' ? 1 : 0;
        }
        return signs;
    }

    private void fail(RuntimeException failure) {
        if (!over) {
            over = true;
            cancelTimer.run();
            bytes = EMPTY;
            context.resume(failure, true);
        }
    }

    /** Hands a route that takes raw bytes the array itself. */
    private static final class Whole extends ByteArrayInputStream {
        Whole(byte[] bytes) {
            super(bytes);
        }

        @Override
        public synchronized byte[] readAllBytes() {
            return pos == 0 ? buf : super.readAllBytes();
        }
    }
}
