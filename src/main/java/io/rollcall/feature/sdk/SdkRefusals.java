package io.rollcall.feature.sdk;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.rollcall.platform.errors.Problem;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.http.Problems;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import java.util.Locale;
import java.util.Map;

/** Refuses a request with the status that its SDK expects. The problem document gains the vendor's own fields. */
@Singleton
record SdkRefusals(Problems problems, SdkMonitor monitor) {
    /** The failure is a {@link Refusal} or a {@link Problem.Raised}. */
    Response answer(Vendor vendor, RuntimeException failure, RoutingContext context) {
        Problem plain = failure instanceof Refusal refusal ? Problem.of(refusal) : ((Problem.Raised) failure).problem();
        Problem problem = vendor == Vendor.SEGMENT ? segment(plain) : postHog(plain);
        monitor.refused(vendor, context.request().path(), problem);
        return problems.response(context, problem);
    }

    private static Problem segment(Problem problem) {
        int status = switch (problem.status()) {
            case 413 -> 400; // As Segment answers.
            case 408 -> 503; // Its SDK for Java would give up after a 408.
            default -> problem.status();
        };
        return new Problem(
                status, problem.detail(), Map.of("success", false, "code", code(problem), "message", problem.detail()));
    }

    private static Problem postHog(Problem problem) {
        // posthog-js sends a batch again after a 503, but never after these.
        int status = problem.status() == 408 || problem.status() == 429 ? 503 : problem.status();
        return new Problem(
                status, problem.detail(), Map.of("error", code(problem), "error_description", problem.detail()));
    }

    private static String code(Problem problem) {
        return HttpResponseStatus.valueOf(problem.status())
                .reasonPhrase()
                .toLowerCase(Locale.ROOT)
                .replace(' ', '_');
    }
}
