package io.rollcall.feature.events;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.platform.errors.Rejections;
import io.rollcall.platform.http.RepeatedAnswer;
import java.util.List;

/**
 * What became of a request's events.
 *
 * @param skipped those of a crawler, and those whose id is one of the app's {@code noUser}, or a visitor's whom it does not count, if any were
 * @param errors the first hundred of the rejected ones
 * @param warnings say which new names were stored as {@code (other)}, if any were
 */
@RegisterForReflection
public record Receipt(
        long accepted,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long skipped,
        long rejected,
        List<Rejections.Line> errors,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings)
        implements RepeatedAnswer {}
