package io.rollcall.platform.http;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.errors.Problem;
import io.rollcall.platform.errors.Refusal;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import java.util.UUID;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Says what each way for a request to fail means to its caller. */
@Singleton
record FailureMappers(Problems problems, Routes routes) {
    private static final Logger LOG = Logger.getLogger(FailureMappers.class);

    // Named apart because Quarkus has a mapper of its own for the first in dev mode.
    @ServerExceptionMapper({NotFoundException.class, WebApplicationException.class})
    Response unmatched(WebApplicationException failure, RoutingContext context) {
        HttpServerRequest request = context.request();
        int status = failure.getResponse().getStatus();
        String allowed = status == 404 || status == 405 ? routes.methods(context.normalizedPath()) : "";
        if (!allowed.isEmpty()) {
            String detail =
                    "%s does not take %s; it takes %s".formatted(quote(request.path()), request.method(), allowed);
            return Response.fromResponse(problems.response(context, new Problem(405, detail)))
                    .header("Allow", allowed)
                    .build();
        }
        String detail = switch (status) {
            case 404 -> "There is no route %s; /q/swagger-ui lists them all".formatted(route(context));
            case 406 ->
                "This route cannot answer as %s; leave out the Accept header"
                        .formatted(quote(String.valueOf(request.getHeader(HttpHeaders.ACCEPT))));
            case 415 ->
                "This route cannot read %s; send JSON, as application/json"
                        .formatted(quote(String.valueOf(request.getHeader(HttpHeaders.CONTENT_TYPE))));
            default -> String.valueOf(failure.getMessage());
        };
        return problems.response(context, new Problem(status, detail));
    }

    @ServerExceptionMapper
    Response failed(Throwable failure, RoutingContext context) {
        return problems.response(context, explain(failure, context));
    }

    private static Problem explain(Throwable failure, RoutingContext context) {
        // Futures, streams and parsers wrap what passes through them.
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Refusal refusal) {
                return Problem.of(refusal);
            }
            if (cause instanceof Problem.Raised raised) {
                return raised.problem();
            }
        }
        UUID reference = UUID.randomUUID();
        LOG.errorf(failure, "%s failed (%s)", route(context), reference);
        return new Problem(500, "Rollcall failed; its log has the cause under " + reference);
    }

    private static String route(RoutingContext context) {
        return quote(context.request().method() + " " + context.request().path());
    }
}
