package io.rollcall.platform.http;

import io.rollcall.platform.errors.Problem;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.OutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.ProxyOutputStream;

/** Keeps a client from taking the start of a streamed answer for all of it. */
public final class WholeAnswer {
    private WholeAnswer() {}

    /** Once a 200 has gone out, only a broken connection can tell of a failure. */
    public static StreamingOutput orBrokenConnection(RoutingContext context, StreamingOutput answer) {
        return out -> {
            try {
                answer.write(new ToClient(context.response(), out));
            } catch (RuntimeException e) {
                // It must be closed before the failure goes on, or the response could still be ended properly.
                if (context.response().headWritten()) {
                    context.request()
                            .connection()
                            .close()
                            .toCompletionStage()
                            .toCompletableFuture()
                            .join();
                }
                throw e;
            }
        };
    }

    /** Ends the work of a client that has left: the server would go on taking its bytes. */
    private static final class ToClient extends ProxyOutputStream {
        private final HttpServerResponse response;

        ToClient(HttpServerResponse response, OutputStream out) {
            super(CloseShieldOutputStream.wrap(out));
            this.response = response;
        }

        @Override
        protected void beforeWrite(int bytes) {
            if (response.closed()) {
                throw new Problem.Raised(400, "The client left before the answer had ended");
            }
        }
    }
}
